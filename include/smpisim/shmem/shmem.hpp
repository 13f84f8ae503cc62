// OpenSHMEM for C++ ranks: `const shmem::Pe pe{self};` is a small value, to be copied freely.
// docs/one-sided.md gives what each call costs. Misuse throws UsageError.
#pragma once

#include <bit>
#include <climits>
#include <cstddef>
#include <span>
#include <vector>

#include "smpisim/coll/barrier.hpp"
#include "smpisim/coll/collective_check.hpp"
#include "smpisim/mpi/comm/shared_creation.hpp"
#include "smpisim/shmem/pe_waiting.hpp"

namespace smpisim::shmem {

/// The PEs `first`, `first + stride` and so on. The default stands for all.
struct ActiveSet {
  static constexpr int all = INT_MIN;

  int first = 0;
  int stride = 1;
  int size = all;
};

class Pe : public PeWaiting {
 public:
  using PeWaiting::PeWaiting;

  /// Collective, and ends with a barrier. Gives zeros; null for no bytes, or if there is no room.
  Task<void*> malloc(std::size_t bytes, std::size_t alignment = 1, Location where = Location::current()) const {
    const PeCall call = begin(calls::shmem_malloc, where, CallSummary::unused, bytes);
    if (!std::has_single_bit(alignment)) {
      boundary().reject(call, Misuse::argument, "an alignment of ", alignment, " is not a power of two");
    }
    return boundary().call(call, obtain(port(), shared(), join_collective(port(), call, {bytes}), bytes, alignment));
  }

  /// Throws where `malloc` gives null for want of room.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  Task<std::span<T>> allocate(std::size_t count, Location where = Location::current()) const {
    return as_span<T>(malloc(count > SIZE_MAX / sizeof(T) ? SIZE_MAX : count * sizeof(T), alignof(T), where), count);
  }

  /// Collective, and begins with a barrier.
  Task<> free(const void* allocation, Location where = Location::current()) const {
    const PeCall call = begin(calls::shmem_free, where);
    const SymmetricHeap::Block* block = allocation != nullptr ? &block_at(call, allocation) : nullptr;
    return boundary().call(call, give_back(port(), shared(), join_collective(port(), call), block));
  }

  /// The bytes that `malloc` was asked for.
  [[nodiscard]] std::size_t size_of(const void* allocation, Location where = Location::current()) const {
    return block_at(begin(calls::shmem_malloc, where), allocation).bytes;
  }

  /// A quiet, then a barrier.
  Task<> barrier(ActiveSet set = {}, Location where = Location::current()) const {
    const Comm members = team(set);
    const Call call{calls::shmem_barrier, where, &members.context()};
    return boundary().call(call, finish_and_meet(port(), shared(), join_collective(detail::port_of(members), call)));
  }

  // The following are MPI's collectives on `team(set)`, and use the configured algorithms.

  /// `root` counts within the set, and its `destination` is left as it is.
  Task<> broadcast(Buffer destination, ConstBuffer source, int root, ActiveSet set = {},
                   Location where = Location::current()) const {
    const Comm members = team(set);
    return members.bcast(members.rank() == root ? detail::writable(source) : destination, root, where);
  }

  /// The two buffers may be the same.
  Task<> reduce(Buffer destination, ConstBuffer source, Op op, ActiveSet set = {},
                Location where = Location::current()) const {
    const bool is_same = source.data() == destination.data() && !source.is_phantom();
    return team(set).allreduce(is_same ? ConstBuffer{in_place} : source, destination, op, where);
  }

  /// Each PE gives any number of elements, and all get them one after another. Two collectives: counts, then data.
  Task<> collect(Buffer destination, ConstBuffer source, ActiveSet set = {},
                 Location where = Location::current()) const {
    return concatenate(team(set), destination, source, where);
  }

  /// The communicator of a set that this PE is in, for any other collective: an allgather is OpenSHMEM's fcollect, and
  /// a barrier its sync.
  [[nodiscard]] Comm team(ActiveSet set = {}) const {
    if (set.size == ActiveSet::all || (set.size == n_pes() && set.first == 0 && set.stride == 1))
      return detail::comm_at(port());
    const std::int64_t last = set.first + (set.size - std::int64_t{1}) * set.stride;
    const int offset = my_pe() - set.first;
    if (set.first < 0 || set.stride < 1 || last >= n_pes() || offset < 0 || my_pe() > last ||
        offset % set.stride != 0) {
      throw_usage_error(endpoint().name(), Misuse::group, "the active set of ", set.size, " PEs from ", set.first,
                        " in steps of ", set.stride, " does not hold this PE, or goes beyond the ", n_pes(), " PEs");
    }
    Context*& context = shared().active_sets[{set.first, set.size > 1 ? set.stride : 1, set.size}];
    if (context == nullptr) {
      context = &endpoint().message_layer().add_context(shared().context.group.slice(set.first, set.size, set.stride));
    }
    return detail::comm_at(Port::of(endpoint(), *context, offset / set.stride));
  }

 private:
  struct Agreed {
    const SymmetricHeap::Block* block = nullptr;
    bool is_known = false;
    bool is_freed = false;
  };

  const SymmetricHeap::Block& block_at(const PeCall& call, const void* allocation) const {
    const auto address = reinterpret_cast<std::uintptr_t>(allocation);
    const SymmetricHeap::Block* block = shared().heap.find(address);
    if (block == nullptr || block->piece(my_pe()) != address) {
      boundary().reject(call, Misuse::argument, "the address is not that of a symmetric allocation");
    }
    return *block;
  }

  static Task<> finish_and_meet(Port port, SharedState& shared, Team team) {
    co_await finish(port, shared.pes[static_cast<std::size_t>(port.rank)]);
    co_await coll::barrier(team);
  }

  static Task<void*> obtain(Port port, SharedState& shared, Team team, std::size_t bytes, std::size_t alignment) {
    const auto agreed = detail::shared_state<Agreed>(port);
    if (!std::exchange(agreed->is_known, true) && bytes > 0)
      agreed->block = shared.heap.allocate(team.size(), bytes, alignment);
    void* piece = agreed->block != nullptr ? detail::to_pointer(agreed->block->piece(port.rank)) : nullptr;
    co_await finish_and_meet(port, shared, team);
    co_return piece;
  }

  static Task<> give_back(Port port, SharedState& shared, Team team, const SymmetricHeap::Block* block) {
    const auto agreed = detail::shared_state<Agreed>(port);
    if (!std::exchange(agreed->is_known, true)) agreed->block = block;
    if (agreed->block != block) port.self->reject(Misuse::argument, "the PEs free different allocations");
    co_await finish_and_meet(port, shared, team);
    if (!std::exchange(agreed->is_freed, true) && block != nullptr) shared.heap.free(*block);
  }

  template <class T>
  static Task<std::span<T>> as_span(Task<void*> allocation, std::size_t count) {
    void* const memory = co_await std::move(allocation);
    if (memory == nullptr && count > 0) throw_usage_error(Misuse::other, "there is no room for ", count, " elements");
    co_return std::span{static_cast<T*>(memory), count};
  }

  static Task<> concatenate(Comm members, Buffer destination, ConstBuffer source, Location where) {
    const auto own = static_cast<int>(std::min<std::size_t>(source.count(), INT_MAX));
    std::vector<int> counts(static_cast<std::size_t>(members.size()));
    std::vector<int> starts(counts.size());
    co_await members.allgather(own, counts, where);
    for (std::size_t pe = 1; pe < counts.size(); ++pe) {
      if (__builtin_add_overflow(starts[pe - 1], counts[pe - 1], &starts[pe])) {
        throw_usage_error(Misuse::count, "a collect is limited to ", INT_MAX, " elements");
      }
    }
    const Blocks all{destination, counts, starts};
    co_await members.allgatherv(source, all, where);
  }
};

}  // namespace smpisim::shmem
