#include "runtime/process/job.hpp"

#include <getopt.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iostream>

#include "runtime/process/cache_warming.hpp"
#include "runtime/process/environment.hpp"
#include "runtime/process/exit.hpp"
#include "runtime/process/kernel_calls.hpp"
#include "runtime/process/streams.hpp"
#include "smpisim/mpi/rank.hpp"

namespace smpisim::runtime {
namespace {

/// After one rank has failed, each of the others gets about this many turns, in which to say why or to end as well.
constexpr std::size_t turns_after_failure = 16;

/// The stacks of fewer ranks stay in the cache by themselves.
constexpr std::size_t ranks_beyond_cache = 64;

/// Half of what the system allows and the stacks leave; the rest is for the program's own allocations.
std::size_t spare_mappings(const Stacks& stacks) {
  std::size_t limit = 0;
  std::ifstream{"/proc/sys/vm/max_map_count"} >> limit;
  return (limit - std::min(limit, stacks.mappings())) / 2;
}

template <class T>
Extent extent_of(const T& variable) {
  return {address_of(&variable), sizeof variable};
}

void* take_from_top(std::span<std::byte>& stack, std::size_t bytes) {
  if (bytes > stack.size() / 2) throw InputError{"the program's arguments do not fit its stack"};
  stack = stack.first((stack.size() - bytes) / alignof(std::max_align_t) * alignof(std::max_align_t));
  return stack.data() + stack.size();
}

/// Lays the arguments on `stack`, as the kernel does for a process.
char** push_arguments(std::span<char*> arguments, std::span<std::byte>& stack) {
  std::size_t bytes = (arguments.size() + 1) * sizeof(char*);
  for (const char* argument : arguments) bytes += std::strlen(argument) + 1;
  auto** const copies = static_cast<char**>(take_from_top(stack, bytes));
  auto* text = reinterpret_cast<char*>(copies + arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    copies[i] = text;
    text = stpcpy(text, arguments[i]) + 1;
  }
  copies[arguments.size()] = nullptr;
  return copies;
}

}  // namespace

Job::Job(const Program& program, Entry entry, std::size_t ranks, std::size_t stack_bytes)
    : program_{program}, entry_{entry}, processes_(ranks), stacks_{ranks, stack_bytes} {
  for (std::size_t index = 0; index < ranks; ++index) processes_[index].index_ = static_cast<int>(index);
  const bool has_copies = ranks > 1 && program.may_have_variables();
  if (has_copies) images_ = Images{program, ranks, spare_mappings(stacks_)};
  detail::copies = {images_.extent().data(), images_.extent().size};
  if (ranks > 1) choose_swapped_state(has_copies);
  switches_state_ = !swapped_.empty() || stacks_.shares_a_guard();
  instance_ = this;
}

void Job::choose_swapped_state(bool has_copies) {
  const auto swap_if_used = [&](std::initializer_list<std::string_view> symbols, Extent variable) {
    const bool is_in_each_copy = has_copies && program_.contains(variable.data());
    if (program_.imports_any(symbols) && !is_in_each_copy) swapped_.add(variable);
  };
  swap_if_used({"_ZSt4cout"}, extent_of(std::cout));
  swap_if_used({"_ZSt4cerr"}, extent_of(std::cerr));
  swap_if_used({"_ZSt4clog"}, extent_of(std::clog));
  swap_if_used({"_ZSt3cin"}, extent_of(std::cin));
  for (const Extent variable : {extent_of(optind), extent_of(opterr), extent_of(optopt), extent_of(optarg)}) {
    swap_if_used({"getopt", "__posix_getopt", "getopt_long", "getopt_long_only"}, variable);
  }
  if (const Extent position = input_position(); position.size != 0) swapped_.add(position);

  std::uintptr_t lowest = UINTPTR_MAX;
  std::uintptr_t highest = 0;
  for (const Module& module : program_.modules_with_thread_locals()) {
    swapped_.add(module.thread_locals());
    lowest = std::min(lowest, module.thread_locals().begin);
    highest = std::max(highest, module.thread_locals().end());
  }
  if (highest != 0) detail::thread_locals = {pointer_at<std::byte>(lowest), highest - lowest};

  swapped_.replicate(processes_.size());
  // A thread-local pointer that starts at a global must start at the rank's own.
  for (const Module& module : program_.modules_with_thread_locals()) {
    const Extent values = module.thread_local_values();
    for (std::size_t rank = 1; rank < processes_.size() && program_.contains(values.data()); ++rank) {
      std::memcpy(swapped_.stored_at(rank, module.thread_locals().begin), images_.in_rank(values.data(), rank),
                  values.size);
    }
  }
}

Task<> Job::run(Rank& rank, std::size_t index) {
  Process& process = processes_[index];
  process.rank_ = &rank;
  process.set_phase(Phase::before_init);
  std::span<std::byte> stack = stacks_.take(index);
  process.fiber_ = new (take_from_top(stack, sizeof(BlockingFiber))) BlockingFiber;
  char** const arguments = push_arguments(entry_.arguments, stack);
  process.fiber_->prepare(stack, &Job::start_program, static_cast<void*>(arguments));
  return drive(process);
}

Task<> Job::drive(Process& process) {
  co_await process.fiber_->adopt();
  while (instance_->resume(process)) co_await BlockingFiber::unblocked();
}

[[gnu::always_inline]] inline bool Job::resume(Process& process) {
  if (switches_state_ && latest_ != &process) [[unlikely]] {
    switch_state(process);
    forget_burst(process);
  }
  latest_ = on_stack_ = &process;
  if (processes_.size() >= ranks_beyond_cache) prefetch_next_stacks(process.rank().engine());
  process.fiber_->resume();
  process.blocked_at_ = process.fiber_->stack_pointer();
  on_stack_ = nullptr;
  if (has_buffered_output()) [[unlikely]] {
    drain_output(process);
  }
  if (turns_before_stop_) [[unlikely]] {
    check_for_stop();
  }
  return !process.fiber_->finished();
}

/// With thousands of fibers, each switch misses the TLB and the cache. Asked for together, those misses overlap.
void Job::prefetch_next_stacks(Engine& engine) {
  constexpr std::size_t stacks = 16;
  constexpr std::size_t lines = 16;
  constexpr std::size_t line_bytes = 64;
  // The ranks are the only strands, so each has the number of its process.
  const auto next = engine.ready().first(std::min(engine.ready().size(), stacks));
  if (next.empty() || processes_[next.front().strand].blocked_at_ == nullptr) return;
  for (const ReadyQueue::Entry& entry : next) __builtin_prefetch(processes_[entry.strand].blocked_at_, 1);
  for (const ReadyQueue::Entry& entry : next) {
    const std::byte* const stack = std::exchange(processes_[entry.strand].blocked_at_, nullptr);
    for (std::size_t line = 1; stack != nullptr && line < lines; ++line)
      __builtin_prefetch(stack + line_bytes * line, 1);
  }
}

void Job::switch_to(Process& process) {
  if (switches_state_ && latest_ != &process) switch_state(process);
  latest_ = &process;
}

void Job::switch_state(Process& process) {
  const auto index = static_cast<std::size_t>(process.index());
  // While a rank that lends its thread-local variables is blocked, messages arrive in the stored ones.
  if (latest_ != nullptr && !latest_->lends_thread_locals_) swapped_.store(static_cast<std::size_t>(latest_->index()));
  swapped_.load(index);
  if (on_stack_ == nullptr) stacks_.enter(index);
  if (switches_environments_) enter_environment(process);
}

void Job::check_for_stop() {
  if ((*turns_before_stop_)-- == 0) throw RunStopped{*failure_};  // NOLINT(bugprone-unchecked-optional-access)
}

void Job::start_program(void* arguments) noexcept {
  Job& job = *instance_;
  Process& process = *job.on_stack_;
  if (CacheWarmer* warmer = CacheWarmer::instance()) warmer->add_rank(process);
  detail::running = &process;
  const auto index = static_cast<std::size_t>(process.index());
  const auto count = static_cast<int>(job.entry_.arguments.size());
  using Constructor = void (*)(int, char**, char**);
  for (const Module& module : job.program_.modules()) {
    const Extent table = module.constructors();
    const auto* first = pointer_at<const Constructor>(job.images_.in_rank(table.begin, index));
    for (const Constructor construct : std::span{first, table.size / sizeof(Constructor)}) {
      construct(count, static_cast<char**>(arguments), environ);
    }
  }
  exit_rank(process, job.images_.in_rank(job.entry_.main, index)(count, static_cast<char**>(arguments), environ));
}

void Job::end(Process& process, int status) {
  constexpr int status_mask = 0xff;
  const bool finalised = process.phase() == Phase::finalised;
  if (!process.may_block()) stop(status, concat("rank ", process.index(), " exited inside a callback"));
  if ((status & status_mask) != 0 && !failure_) {
    failure_.emplace(status & status_mask,
                     concat("rank ", process.index(), " exited with status ", status & status_mask));
    if (!finalised) turns_before_stop_ = turns_after_failure * processes_.size();
  } else if (status == 0 && process.phase() == Phase::initialised) {
    static bool told = false;
    if (!std::exchange(told, true)) add_note(concat("rank ", process.index(), " ended without calling MPI_Finalize"));
  }
  finish_output(process);
  ++ended_ranks_;
  detail::running = nullptr;
  process.fiber_->finish();
}

void Job::stop(int status, std::string message) {
  if (on_stack_ == nullptr || !is_main_thread()) leave_at_once(status, message);
  failure_.emplace(status, message);
  turns_before_stop_ = 0;
  detail::running = nullptr;
  on_stack_->fiber_->finish();
}

bool Job::is_variable(const Process& process, const void* address) const {
  const std::uintptr_t frame = address_of(__builtin_frame_address(0));
  return is_in_program(address) || Extent{frame, address_of(process.fiber_) - frame}.contains(address_of(address));
}

void Job::rebind(std::string_view name, const void* replacement) const {
  for (const Module& module : program_.modules()) {
    for (const std::uintptr_t slot : module.slots_of(name)) {
      for (std::size_t rank = 0; rank < (images_.extent().size == 0 ? 1 : processes_.size()); ++rank) {
        module.overwrite(images_.in_rank(slot, rank), address_of(replacement));
      }
    }
  }
}

void Job::add_note(std::string note) {
  if (std::ranges::find(notes_, note) == notes_.end()) notes_.push_back(std::move(note));
}

}  // namespace smpisim::runtime
