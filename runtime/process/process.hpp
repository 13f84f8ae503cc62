// What the C interfaces (mpi.h, shmem.h, papi.h) need from the runtime: whose call this is, a way to wait for a task,
// and ways to end the run. Globals need no translation: each rank has its own copy, at an address that never changes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/process/metering.hpp"
#include "runtime/session/exit_status.hpp"
#include "smpisim/base/location.hpp"
#include "smpisim/fiber/blocking.hpp"

namespace smpisim {
class Rank;
}

namespace smpisim::runtime {

/// One kind of per-rank state each.
enum class Slot : std::uint8_t { mpi, shmem, papi, smpi, libc, streams, exit, count };

/// The bindings keep it up to date. It decides what `exit` means, and whether reading a clock takes time.
enum class Phase : std::uint8_t { before_init, initialised, finalised };

class Process;
namespace detail {
[[gnu::cold]] const void* stored_thread_local(Process& process, const void* address);
}

/// One rank of the program.
class Process {
 public:
  [[nodiscard]] Rank& rank() const { return *rank_; }
  /// Its rank in the world.
  [[nodiscard]] int index() const { return index_; }

  /// Made on first use, as `State{*this}` or `State{}`, and never destroyed. `State::slot` says where it is kept.
  template <class State>
  State& state() {
    State* existing = find<State>();
    return existing != nullptr ? *existing : make_state<State>();
  }
  template <class State>
  [[nodiscard]] State* find() const {
    return slots_ == nullptr ? nullptr : static_cast<State*>((*slots_)[static_cast<std::size_t>(State::slot)]);
  }

  /// The address above all its frames.
  [[nodiscard]] std::uintptr_t stack_top() const { return reinterpret_cast<std::uintptr_t>(fiber_); }

  [[nodiscard]] Phase phase() const { return phase_; }
  /// Also starts the measuring of the rank's code, at `Phase::initialised`.
  void set_phase(Phase phase);

  /// False while the simulator is calling back into the program, as for a reduction.
  [[nodiscard]] bool may_block() const { return may_block_; }

 private:
  friend class Job;
  friend class CallScope;
  friend class ProgramCallback;
  friend const void* detail::stored_thread_local(Process& process, const void* address);
  template <class T>
  friend T block_on(Task<T> task);

  using Slots = std::array<void*, static_cast<std::size_t>(Slot::count)>;

  template <class State>
  [[gnu::cold, gnu::noinline]] State& make_state() {
    State* made = nullptr;
    if constexpr (std::is_constructible_v<State, Process&> && !std::is_aggregate_v<State>) {
      made = new State{*this};
    } else {
      made = new State{};
    }
    if (slots_ == nullptr) slots_ = new Slots{};
    (*slots_)[static_cast<std::size_t>(State::slot)] = made;
    return *made;
  }

  Rank* rank_ = nullptr;
  int index_ = 0;
  Phase phase_ = Phase::before_init;
  bool may_block_ = true;
  bool lends_thread_locals_ = false;
  Slots* slots_ = nullptr;
  const std::byte* blocked_at_ = nullptr;  ///< its stack pointer, until the memory there has been prefetched
  BlockingFiber* fiber_ = nullptr;         ///< at the top of its stack, whose first page has room to spare
};

namespace detail {

[[gnu::tls_model("initial-exec")]] inline constinit thread_local Process* running = nullptr;
/// Holds every thread-local variable of the program.
inline constinit std::span<std::byte> thread_locals;
/// Holds the program of every rank that does not run the original.
inline constinit std::span<std::byte> copies;

inline bool lies_in(std::span<std::byte> bytes, const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(bytes.data()) < bytes.size();
}
const void* in_original(const void* address);

[[noreturn, gnu::cold]] void refuse_call_outside_rank();
[[noreturn, gnu::cold]] void refuse_blocking_in_callback();
[[gnu::cold]] void store_thread_locals(Process& process);
[[gnu::cold]] void load_thread_locals(Process& process);

}  // namespace detail

/// The rank whose own code is running. Null within a task, and on any thread that the program started.
inline Process* running_process() { return detail::running; }

/// Like `running_process`, but ends the run with an explanation if there is none.
inline Process& current_process() {
  if (detail::running == nullptr) [[unlikely]] {
    detail::refuse_call_outside_rank();
  }
  return *detail::running;
}

/// Lives for the length of each function of a C interface that takes or completes a buffer.
class CallScope {
 public:
  CallScope() : process_{current_process()} {
    if (process_.lends_thread_locals_) [[unlikely]] {
      detail::store_thread_locals(process_);
    }
  }
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope() {
    if (process_.lends_thread_locals_) [[unlikely]] {
      detail::load_thread_locals(process_);
    }
  }

  [[nodiscard]] Process& process() const { return process_; }

 private:
  Process& process_;
};

/// Within a `CallScope`: the address to give the kernel for a buffer of the program. Only a thread-local variable,
/// which makes way for another rank's when ranks switch, gets a different one.
inline const void* stable_address(const void* address) {
  if (!detail::lies_in(detail::thread_locals, address)) [[likely]] {
    return address;
  }
  return detail::stored_thread_local(current_process(), address);
}
inline void* stable_address(void* address) {
  return const_cast<void*>(stable_address(static_cast<const void*>(address)));  // NOLINT(*-const-cast)
}

/// What co_await is to a coroutine: gives the task's value, or throws its exception. There must be a running process.
template <class T>
[[gnu::always_inline]] inline T block_on(Task<T> task) {
  Process* const process = detail::running;
  if (!process->may_block_) [[unlikely]] {
    detail::refuse_blocking_in_callback();
  }
  // The rank that runs next may be inside an OffTheMeter or not, so each way back to a program must release the meter.
  const bool holds_meter = detail::meter == nullptr || !detail::meter->is_held();
  if (holds_meter && detail::meter != nullptr) detail::hold_meter();
  detail::running = nullptr;
  process->fiber_->finish_task(task);
  detail::running = process;
  if (holds_meter && detail::meter != nullptr) detail::release_meter();
  return task.result();
}

/// Lives while a binding does work of the simulator's outside a task, such as reading the meter. No rank is running
/// meanwhile, so libc's clocks are the real ones.
class OutsideRank {
 public:
  OutsideRank() = default;
  OutsideRank(const OutsideRank&) = delete;
  OutsideRank& operator=(const OutsideRank&) = delete;
  ~OutsideRank() { detail::running = interrupted_; }

 private:
  Process* interrupted_ = std::exchange(detail::running, nullptr);
};

/// Lives while a task calls a function of the program, such as a reduction operator, and makes `process` the running
/// one. That function may make local calls but not block. A function that a binding calls itself needs none of this.
class ProgramCallback {
 public:
  explicit ProgramCallback(Process& process);
  ProgramCallback(const ProgramCallback&) = delete;
  ProgramCallback& operator=(const ProgramCallback&) = delete;
  ~ProgramCallback();

 private:
  Process& process_;
  Process* interrupted_;
  Process* displaced_;
  bool could_block_;
};

/// All ranks, in the order of the world. One that has not started yet has no `rank()`.
std::span<Process> processes();

/// Whether `address` lies in the globals and statics of `process`.
bool is_global(const Process& process, const void* address);
/// The same variable in the globals of `target`, given the address of any rank's copy of it.
void* global_in(const Process& target, const void* address);

/// The call that returns to `address`, from __builtin_return_address(0). It is the same in every rank.
inline Location call_site(const void* address) {
  return Location::of_code(detail::lies_in(detail::copies, address) ? detail::in_original(address) : address);
}
/// "app.c:12", or "" if the program has no line tables there. Reads debug information, so it is slow.
std::string source_line(Location location);

/// Has `handler` run on the rank's own stack, with its status, when it exits. libc's on_exit is for the program's code.
void at_rank_exit(Process& process, void (*handler)(int status, void* unused));

/// Ends the whole run with `status`, after writing "smpisim: " and `message` to standard error.
[[noreturn]] void stop_run(int status, std::string message);
/// "rank 3: shmem_int_put (app.c:12)". `caller` is a return address, or null.
std::string describe_call(const char* function, const void* caller);
/// Ends the whole run, for a call of a C interface that was made wrongly.
[[noreturn, gnu::cold]] void refuse_call(const char* function, const void* caller, std::string_view why);
/// Adds a line to the summary of the run, once however often it is given.
void add_note(std::string note);

}  // namespace smpisim::runtime
