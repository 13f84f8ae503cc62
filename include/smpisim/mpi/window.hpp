// One rank's handle on a window for one-sided communication: a small value, to be copied freely.
// docs/one-sided.md gives what each call costs. Misuse throws UsageError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "smpisim/base/linkage.hpp"
#include "smpisim/mpi/comm.hpp"

namespace smpisim {

/// MPI's assertions, to be combined with |. Only `no_precede` changes a time.
namespace assertions {
inline constexpr unsigned no_check = 1;
inline constexpr unsigned no_store = 2;
inline constexpr unsigned no_put = 4;
inline constexpr unsigned no_precede = 8;
inline constexpr unsigned no_succeed = 16;
}  // namespace assertions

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

namespace rma {
struct Place;
struct WindowState;
}  // namespace rma

namespace detail {
struct WindowLife;
}

class Window {
 public:
  /// Above this many ranks, creation does not use the default allgather, with its P * P messages, but Bruck's.
  static constexpr int most_ranks_for_flat_allgather = 1024;

  /// The null window.
  Window() = default;

  // Creating and freeing a window are collective.

  /// Over `memory`, which must be contiguous and live until the window is freed. It may be a phantom. Displacements
  /// count its elements.
  SMPISIM_INLINE static Task<Window> create(const Comm& comm, Borrowed<Buffer> memory,
                                            Location where = Location::current());
  SMPISIM_INLINE static Task<Window> create(const Comm& comm, WindowMemory memory,
                                            Location where = Location::current());
  /// Over zeros, which `memory()` gives and `free` releases.
  SMPISIM_INLINE static Task<Window> allocate(const Comm& comm, std::size_t bytes, int unit = 1,
                                              Location where = Location::current());
  /// The ranks, which must be on one host, get consecutive parts of one block; see `shared_query`.
  SMPISIM_INLINE static Task<Window> allocate_shared(const Comm& comm, std::size_t bytes, int unit = 1,
                                                     Location where = Location::current());
  /// Over what each rank attaches later. Displacements are addresses.
  SMPISIM_INLINE static Task<Window> create_dynamic(const Comm& comm, Location where = Location::current());
  /// Costs two barriers.
  SMPISIM_INLINE Task<> free(Location where = Location::current()) const;

  /// Local, and takes no time, as does `detach`. Regions may not overlap.
  SMPISIM_INLINE void attach(Borrowed<Buffer> memory) const;
  SMPISIM_INLINE void detach(const void* base) const;

  [[nodiscard]] bool is_null() const { return state_ == nullptr; }
  [[nodiscard]] int rank() const { return port_.rank; }
  [[nodiscard]] int size() const { return group().size(); }
  [[nodiscard]] const Group& group() const { return context().group; }
  /// How calls and messages name it to an observer.
  [[nodiscard]] SMPISIM_INLINE const Context& context() const;
  [[nodiscard]] SMPISIM_INLINE WindowFlavor flavor() const;
  [[nodiscard]] SMPISIM_INLINE WindowMemory memory() const;
  /// Any rank's part of a shared window; for proc_null, the first that is not empty.
  [[nodiscard]] SMPISIM_INLINE WindowMemory shared_query(int rank) const;

  // Accesses. A buffer must live until the call's await ends. An access to proc_null does nothing.

  /// Starts the transfer and returns.
  SMPISIM_INLINE Task<> put(ConstBuffer data, Target to, Location where = Location::current()) const;
  /// Starts the transfer and returns. The data may be used after a flush, or when the epoch has ended.
  SMPISIM_INLINE Task<> get(Buffer room, Target from, Location where = Location::current()) const;
  /// `target = data op target`, atomically. Returns when it is done. The operation is a predefined one or ops::replace.
  SMPISIM_INLINE Task<> accumulate(ConstBuffer data, Target to, Op op, Location where = Location::current()) const;
  /// Also fetches what was there before. With ops::no_op it only does that, and `data` is ignored.
  SMPISIM_INLINE Task<> get_accumulate(ConstBuffer data, Buffer result, Target at, Op op,
                                       Location where = Location::current()) const;
  SMPISIM_INLINE Task<> fetch_and_op(ConstBuffer value, Buffer result, Target at, Op op,
                                     Location where = Location::current()) const;
  /// Fetches one integer, and replaces it with `desired` if it equals `expected`. Gives whether it did.
  SMPISIM_INLINE Task<bool> compare_and_swap(ConstBuffer desired, ConstBuffer expected, Buffer result, Target at,
                                             Location where = Location::current()) const;

  // The request forms need a lock on the target. Only the request of a get has anything left to wait for.

  SMPISIM_INLINE Task<Request> rput(ConstBuffer data, Target to, Location where = Location::current()) const;
  SMPISIM_INLINE Task<Request> rget(Borrowed<Buffer> room, Target from, Location where = Location::current()) const;
  SMPISIM_INLINE Task<Request> raccumulate(ConstBuffer data, Target to, Op op,
                                           Location where = Location::current()) const;
  SMPISIM_INLINE Task<Request> rget_accumulate(ConstBuffer data, Borrowed<Buffer> result, Target at, Op op,
                                               Location where = Location::current()) const;

  // Epochs.

  /// Collective. Completes the accesses since the last fence, and opens an epoch for all ranks.
  SMPISIM_INLINE Task<> fence(unsigned asserted = 0, Location where = Location::current()) const;

  /// Lets `origins` access this rank's memory, until `wait` returns or `test` succeeds.
  SMPISIM_INLINE Task<> post(const Group& origins, unsigned asserted = 0, Location where = Location::current()) const;

  /// Returns when all `targets` have posted.
  SMPISIM_INLINE Task<> start(const Group& targets, unsigned asserted = 0, Location where = Location::current()) const;

  SMPISIM_INLINE Task<> complete(Location where = Location::current()) const;

  SMPISIM_INLINE Task<> wait(Location where = Location::current()) const;

  /// Costs a test of each origin's message. Once all have come, it is a `wait`.
  SMPISIM_INLINE Task<bool> test(Location where = Location::current()) const;

  /// Returns when the lock is held. Locks are granted in the order in which they are asked for.
  SMPISIM_INLINE Task<> lock(LockType type, int target, unsigned asserted = 0,
                             Location where = Location::current()) const;

  SMPISIM_INLINE Task<> unlock(int target, Location where = Location::current()) const;

  /// A shared lock on every rank, in O(1) time.
  SMPISIM_INLINE Task<> lock_all(unsigned asserted = 0, Location where = Location::current()) const;

  SMPISIM_INLINE Task<> unlock_all(Location where = Location::current()) const;

  /// Completes this rank's accesses to `target`.
  SMPISIM_INLINE Task<> flush(int target, Location where = Location::current()) const;
  SMPISIM_INLINE Task<> flush_all(Location where = Location::current()) const;

  /// Completes the gets; the buffer of a put is free as soon as the call has returned.
  SMPISIM_INLINE Task<> flush_local(int target, Location where = Location::current()) const;
  SMPISIM_INLINE Task<> flush_local_all(Location where = Location::current()) const;

  /// There is one copy of the memory, so all that this does is let a loop around it make progress.
  SMPISIM_INLINE Task<> sync(Location where = Location::current()) const;

 private:
  friend struct detail::WindowLife;
  friend void note_result(CallResult& result, const Window& window) { result.created = window.port_.context; }

  Window(const Port& port, rma::WindowState& state) : port_{port}, state_{&state} {}

  /// Throws UsageError if the window is null or freed.
  [[nodiscard]] SMPISIM_INLINE rma::Place place() const;

  Port port_;
  rma::WindowState* state_ = nullptr;
};

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/mpi/window/accesses.ipp"
#include "smpisim/mpi/window/epochs.ipp"
#include "smpisim/mpi/window/life.ipp"
#endif
