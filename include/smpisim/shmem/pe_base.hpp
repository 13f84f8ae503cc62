// What every part of shmem::Pe shares: the state of the job, symmetric addresses, and completion.
// Pe is built in layers: PeBase, PeAccess (put, get, atomics), PeWaiting (wait_until, locks), Pe (heap, collectives).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "smpisim/data/layout.hpp"
#include "smpisim/mpi/looking.hpp"
#include "smpisim/mpi/rank.hpp"
#include "smpisim/rma/access.hpp"
#include "smpisim/rma/fair_lock.hpp"
#include "smpisim/shmem/symmetric_heap.hpp"

namespace smpisim {

/// The calls of OpenSHMEM have the other PE as their peer, the bytes that they move, and no details.
namespace calls {
inline constexpr CallType shmem_quiet{"shmem_quiet", CallFamily::one_sided};
inline constexpr CallType shmem_fence{"shmem_fence", CallFamily::one_sided};
}  // namespace calls

namespace shmem {

/// Where PE `pe` has the global variable that PE `own` has at `address`; null if that is no global variable.
using GlobalFinder = void* (*)(const void* address, int own, int pe);

struct PeState {
  detail::IntrusiveList<rma::OutboxLink> unfinished;  // since the last quiet
  double owed = 0;                                    // the `or` of those that have been taken off that list
  std::vector<SharedType> retained;
  Signal changed;  // its symmetric memory
  rma::Spin spin;
};

struct Lock {
  rma::FairLock turns;
  int holder = -1;
};

/// What the PEs of one launch share.
struct Job {
  Job(PostOffice& post, const Group& ranks)
      : context{post.add_context(ranks)}, pes(static_cast<std::size_t>(ranks.size())) {}

  Context& context;
  std::vector<PeState> pes;
  SymmetricHeap heap;
  std::map<const void*, Lock> locks;  // those in use, by their address on PE 0
  std::map<std::array<int, 3>, Context*> active_sets;
  GlobalFinder find_global = nullptr;
};

class PeBase {
 public:
  /// Takes no time, and can be repeated. The PEs are the ranks of the world.
  explicit PeBase(Rank& self) {
    const Comm world = self.world();
    job_ = &world.context().attachments.get<Job>(self.post_office(), world.group());
    port_ = Port::of(self, job_->context, world.rank());
  }

  [[nodiscard]] int my_pe() const { return port_.rank; }
  [[nodiscard]] int n_pes() const { return port_.context->group.size(); }

  /// Makes global variables symmetric, where each rank has its own.
  void set_global_finder(GlobalFinder finder) const { job_->find_global = finder; }

  [[nodiscard]] bool is_symmetric(const void* address) const {
    const auto at = reinterpret_cast<std::uintptr_t>(address);
    const SymmetricHeap::Block* block = job_->heap.find(at);
    if (block != nullptr) return at - block->piece(my_pe()) < block->bytes;
    return job_->find_global != nullptr && job_->find_global(address, my_pe(), my_pe()) != nullptr;
  }

  /// Until all of this PE's puts, atomics and non-blocking gets are complete.
  Task<> quiet(Location where = Location::current()) const {
    return caller().call(begin(calls::shmem_quiet, where), finish(port_, state()));
  }

  /// Orders earlier puts before later ones, by completing them as `quiet` does.
  Task<> fence(Location where = Location::current()) const {
    return caller().call(begin(calls::shmem_fence, where), finish(port_, state()));
  }

 protected:
  [[nodiscard]] Caller& caller() const { return static_cast<Caller&>(*port_.self); }
  [[nodiscard]] const Port& port() const { return port_; }
  [[nodiscard]] Job& job() const { return *job_; }
  [[nodiscard]] PeState& state(int pe) const { return job_->pes[static_cast<std::size_t>(pe)]; }
  [[nodiscard]] PeState& state() const { return state(my_pe()); }

  [[nodiscard]] CallInfo begin(const CallType& type, Location where, int pe = CallInfo::unused,
                               std::size_t bytes = 0) const {
    return {&type, where, port_.context, pe, CallInfo::unused, bytes};
  }

  /// The memory of the call's peer that corresponds to `own`. A phantom is not checked.
  [[nodiscard]] rma::Memory counterpart(const CallInfo& info, ConstBuffer own) const {
    const int pe = info.peer;
    if (pe < 0 || pe >= n_pes()) caller().reject(info, Misuse::rank, "there is no PE ", pe, " among ", n_pes());
    const Endpoint& owner = caller().post_office().endpoint(port_.context->group[pe]);
    if (own.is_phantom() || own.bytes() == 0) return {owner, own.with_data(nullptr)};
    if (const SymmetricHeap::Block* block = job_->heap.find(own.origin())) {
      const auto offset = static_cast<std::ptrdiff_t>(own.origin() - block->piece(my_pe()));
      const ByteSpan span = byte_span(own);
      if (offset + span.begin < 0 || offset + span.end > static_cast<std::ptrdiff_t>(block->bytes)) {
        caller().reject(info, Misuse::rma_range, "bytes ", offset + span.begin, " to ", offset + span.end,
                        " are outside a symmetric allocation of ", block->bytes);
      }
      return {owner, own.with_data(detail::to_pointer(block->piece(pe) + static_cast<std::size_t>(offset)))};
    }
    void* global = job_->find_global != nullptr ? job_->find_global(own.data(), my_pe(), pe) : nullptr;
    if (global == nullptr) caller().reject(info, Misuse::rma_range, "the address is not symmetric");
    return {owner, own.with_data(global)};
  }

  /// Makes a call of `body`, which reads this PE's own memory.
  template <class T>
  Task<T> look(const CallInfo& info, const void* address, Task<T> body) const {
    return caller().call(
        info, detail::looking(caller(), state().spin, reinterpret_cast<std::intptr_t>(address), std::move(body)));
  }

  static Task<> finish(Port port, PeState& own) {
    Waiter waiter{port.self->engine()};
    co_await waiter.delay(std::exchange(own.owed, 0));
    rma::watch_all(waiter, *port.self, own.unfinished);
    co_await waiter.all();
    rma::retire_all(own.unfinished);
    own.retained.clear();
  }

 private:
  Job* job_;
  Port port_;
};

}  // namespace shmem
}  // namespace smpisim
