// What every part of Window shares: one rank's place in it, the queries, and the way into a call.
// Window is built in layers: WindowBase, WindowAccess (put, get, ...), WindowEpochs (fence, lock, ...), Window.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "smpisim/mpi/comm_base.hpp"
#include "smpisim/mpi/looking.hpp"
#include "smpisim/rma/operations.hpp"

namespace smpisim {

/// A place in a rank's part of a window. Without a type, the data there is shaped like the origin's buffer.
struct Target {
  int rank = 0;
  std::ptrdiff_t displacement = 0;  ///< in the target's units; in a dynamic window, an address
  std::size_t count = 0;
  const Datatype* type = nullptr;
};

/// MPI's assertions, to be combined with |. Only `no_precede` changes a time.
namespace assertions {
inline constexpr unsigned no_check = 1;
inline constexpr unsigned no_store = 2;
inline constexpr unsigned no_put = 4;
inline constexpr unsigned no_precede = 8;
inline constexpr unsigned no_succeed = 16;
}  // namespace assertions

/// The details of every one-sided call. Each sets the fields that it has an argument for. CallInfo has the window's own
/// context, the target as its peer, and the bytes that move.
struct WindowCall {
  void note_result(bool result) { succeeded = result; }

  Target target{};  ///< with the count and the type filled in
  Op op{};
  unsigned assertions = 0;
  LockType lock = LockType::shared;
  Group group{};
  bool succeeded = false;  ///< set when a test or a compare_and_swap ends
};

/// One rank's part of a window.
struct WindowMemory {
  void* base = nullptr;
  std::size_t bytes = 0;
  int unit = 1;

  template <class T>
  [[nodiscard]] std::span<T> as() const {
    return {static_cast<T*>(base), bytes / sizeof(T)};
  }
};

class WindowBase {
 public:
  /// The null window.
  WindowBase() = default;
  explicit WindowBase(const rma::Place& place) : place_{place} {}

  [[nodiscard]] bool is_null() const { return place_.window == nullptr; }
  [[nodiscard]] int rank() const { return place_.port.rank; }
  [[nodiscard]] int size() const { return group().size(); }
  [[nodiscard]] const Group& group() const { return context().group; }
  [[nodiscard]] WindowFlavor flavor() const { return place().window->flavor; }
  [[nodiscard]] WindowMemory memory() const { return memory_of(rank()); }

  /// Any rank's part of a shared window; for proc_null, the first that is not empty.
  [[nodiscard]] WindowMemory shared_query(int rank) const {
    if (flavor() != WindowFlavor::shared) throw_usage_error(Misuse::window, "the window's memory is not shared");
    if (rank == proc_null) {
      for (rank = 0; rank + 1 < size() && memory_of(rank).bytes == 0;) ++rank;
    }
    if (rank < 0 || rank >= size())
      throw_usage_error(Misuse::rank, "rank ", rank, " is not in this window of ", size());
    return memory_of(rank);
  }

  [[nodiscard]] Context& context() const { return *place().port.context; }
  [[nodiscard]] Caller& caller() const { return static_cast<Caller&>(*place_.port.self); }

 protected:
  [[nodiscard]] const rma::Place& place() const {
    const Port& port = place_.port;
    if (is_null() || port.context->id != port.channel / 2 || !place_.window->members || place_.own().is_freed)
        [[unlikely]] {
      throw_usage_error(Misuse::window, is_null() ? "the window is null" : "the window was freed");
    }
    return place_;
  }

  [[nodiscard]] rma::Member& own() const { return place_.own(); }
  [[nodiscard]] rma::Member& member(int rank) const { return place_.at(rank); }

  [[nodiscard]] CallInfo begin(const CallType& type, Location where, int target = CallInfo::unused) const {
    return {&type, where, &context(), target};
  }

  void require(bool holds, const CallInfo& info, Misuse rule, const char* complaint) const {
    if (!holds) [[unlikely]] {
      caller().reject(info, rule, complaint);
    }
  }

  void require_target(const CallInfo& info) const {
    if (info.peer < 0 || info.peer >= info.context->group.size()) [[unlikely]] {
      caller().reject(info, Misuse::rank, "target ", info.peer, " is not a rank of this window of ", size());
    }
  }

  template <class T>
  Task<T> look(const CallInfo& info, std::int64_t where, Task<T> body, const WindowCall& details = {}) const {
    return caller().call(info, detail::looking(caller(), own().epochs().spin, where, std::move(body)), details);
  }

 private:
  [[nodiscard]] WindowMemory memory_of(int rank) const {
    const rma::Member& one = place().at(rank);
    return {one.base, one.bytes, one.unit};
  }

  rma::Place place_;
};

}  // namespace smpisim
