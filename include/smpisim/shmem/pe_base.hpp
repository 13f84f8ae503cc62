// What every part of shmem::Pe shares: the state of the launch, symmetric addresses, and completion.
// Pe is built in layers: PeBase, PeAccess (put, get, atomics), PeWaiting (wait_until, locks), Pe (heap, collectives).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "smpisim/data/layout.hpp"
#include "smpisim/mpi/rank.hpp"
#include "smpisim/rma/access.hpp"
#include "smpisim/rma/fair_lock.hpp"
#include "smpisim/rma/memory_poll.hpp"
#include "smpisim/shmem/symmetric_heap.hpp"

namespace smpisim::shmem {

/// Where PE `pe` has the global variable that PE `own` has at `address`; null if that is no global variable.
using GlobalFinder = void* (*)(const void* address, int own, int pe);

struct PeState {
  detail::IntrusiveList<rma::OutboxLink> unfinished;  // since the last quiet
  double deferred_overhead = 0;                       // the `or` of those that have been taken off that list
  std::vector<SharedType> retained;
  Signal changed;  // its symmetric memory
  rma::Spin spin;
};

struct Lock {
  rma::FairLock queue;
  int holder = -1;
};

/// What the PEs of one launch share.
struct SharedState {
  SharedState(MessageLayer& layer, const Group& ranks)
      : context{layer.add_context(ranks)}, pes(static_cast<std::size_t>(ranks.size())) {}

  Context& context;
  std::vector<PeState> pes;
  SymmetricHeap heap;
  std::map<const void*, Lock> locks;  // those in use, by their address on PE 0
  std::map<std::array<int, 3>, Context*> active_sets;
  GlobalFinder find_global = nullptr;
};

/// The calls of OpenSHMEM have the other PE as their peer, and the bytes that they move.
using PeCall = Call<NoDetails>;

class PeBase {
 public:
  /// Takes no time, and can be repeated. The PEs are the ranks of the world.
  explicit PeBase(Rank& self) {
    const Port world = detail::port_of(self.world());
    shared_ = &world.context->attachments.get<SharedState>(world.self->message_layer(), world.context->group);
    port_ = Port::of(*world.self, shared_->context, world.rank);
  }

  [[nodiscard]] int my_pe() const { return port_.rank; }
  [[nodiscard]] int n_pes() const { return port_.context->group.size(); }

  /// Makes global variables symmetric, where each rank has its own.
  void set_global_finder(GlobalFinder finder) const { shared_->find_global = finder; }

  [[nodiscard]] bool is_symmetric(const void* address) const {
    const auto at = reinterpret_cast<std::uintptr_t>(address);
    const SymmetricHeap::Block* block = shared_->heap.find(at);
    if (block != nullptr) return at - block->piece(my_pe()) < block->bytes;
    return shared_->find_global != nullptr && shared_->find_global(address, my_pe(), my_pe()) != nullptr;
  }

  /// Until all of this PE's puts, atomics and non-blocking gets are complete.
  Task<> quiet(Location where = Location::current()) const {
    return boundary().call(begin(calls::shmem_quiet, where), finish(port_, state()));
  }

  /// Orders earlier puts before later ones, by completing them as `quiet` does.
  Task<> fence(Location where = Location::current()) const {
    return boundary().call(begin(calls::shmem_fence, where), finish(port_, state()));
  }

 protected:
  [[nodiscard]] Endpoint& endpoint() const { return *port_.self; }
  [[nodiscard]] detail::CallBoundary& boundary() const { return port_.boundary(); }
  [[nodiscard]] const Port& port() const { return port_; }
  [[nodiscard]] SharedState& shared() const { return *shared_; }
  [[nodiscard]] PeState& state(int pe) const { return shared_->pes[static_cast<std::size_t>(pe)]; }
  [[nodiscard]] PeState& state() const { return state(my_pe()); }

  [[nodiscard]] PeCall begin(const CallTypeWith<NoDetails>& type, Location where, int pe = CallSummary::unused,
                             std::size_t bytes = 0) const {
    return {type, where, port_.context, pe, CallSummary::unused, bytes};
  }

  /// The memory of the call's peer that corresponds to `own`. A phantom is not checked.
  [[nodiscard]] rma::Memory counterpart(const PeCall& call, ConstBuffer own) const {
    const int pe = call.peer;
    if (pe < 0 || pe >= n_pes()) boundary().reject(call, Misuse::rank, "there is no PE ", pe, " among ", n_pes());
    const Endpoint& owner = endpoint().message_layer().endpoint(port_.context->group[pe]);
    if (own.is_phantom() || own.bytes() == 0) return {owner, own.with_data(nullptr)};
    if (const SymmetricHeap::Block* block = shared_->heap.find(own.origin())) {
      const auto offset = static_cast<std::ptrdiff_t>(own.origin() - block->piece(my_pe()));
      const ByteSpan span = byte_span(own);
      if (offset + span.begin < 0 || offset + span.end > static_cast<std::ptrdiff_t>(block->bytes)) {
        boundary().reject(call, Misuse::rma_range, "bytes ", offset + span.begin, " to ", offset + span.end,
                          " are outside a symmetric allocation of ", block->bytes);
      }
      return {owner, own.with_data(detail::to_pointer(block->piece(pe) + static_cast<std::size_t>(offset)))};
    }
    void* global = shared_->find_global != nullptr ? shared_->find_global(own.data(), my_pe(), pe) : nullptr;
    if (global == nullptr) boundary().reject(call, Misuse::rma_range, "the address is not symmetric");
    return {owner, own.with_data(global)};
  }

  /// Makes a call of `body`, which reads this PE's own memory.
  template <class T>
  Task<T> poll(const PeCall& call, const void* address, Task<T> body) const {
    return boundary().call(
        call, rma::poll_memory(endpoint(), state().spin, reinterpret_cast<std::intptr_t>(address), std::move(body)));
  }

  static Task<> finish(Port port, PeState& own) {
    Waiter waiter{port.self->engine()};
    co_await waiter.delay(std::exchange(own.deferred_overhead, 0));
    rma::watch_all(waiter, *port.self, own.unfinished);
    co_await waiter.all();
    rma::retire_all(own.unfinished);
    own.retained.clear();
  }

 private:
  SharedState* shared_;
  Port port_;
};

}  // namespace smpisim::shmem
