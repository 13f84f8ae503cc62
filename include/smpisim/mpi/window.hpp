// One rank's handle on a window for one-sided communication: a small value, to be copied freely.
// Creating and freeing one are collective.
#pragma once

#include <cstddef>
#include <memory>

#include "smpisim/coll/allgather.hpp"
#include "smpisim/mpi/agreement.hpp"
#include "smpisim/mpi/contexts.hpp"
#include "smpisim/mpi/meetings.hpp"
#include "smpisim/mpi/window_epochs.hpp"

namespace smpisim {

/// The details of the calls that create a window. CallInfo has the communicator and this rank's bytes.
struct WindowCreation {
  void note_result(const WindowBase& window) { created = &window.context(); }

  int unit = 1;
  const Context* created = nullptr;  ///< set when the call ends: the context of all later calls on the window
};

namespace calls {
inline constexpr CallType win_create{"win_create", CallFamily::one_sided};
inline constexpr CallType win_allocate{"win_allocate", CallFamily::one_sided};
inline constexpr CallType win_allocate_shared{"win_allocate_shared", CallFamily::one_sided};
inline constexpr CallType win_create_dynamic{"win_create_dynamic", CallFamily::one_sided};
inline constexpr CallType win_free{"win_free", CallFamily::one_sided};
}  // namespace calls

class Window : public WindowEpochs {
 public:
  using WindowEpochs::WindowEpochs;

  /// Above this many ranks, creation does not use the default allgather, with its P * P messages, but Bruck's.
  static constexpr int most_ranks_for_flat_allgather = 1024;

  /// Over `memory`, which must be contiguous and live until the window is freed. It may be a phantom. Displacements
  /// count its elements.
  static Task<Window> create(const CommBase& comm, Borrowed<Buffer> memory, Location where = Location::current()) {
    const Datatype& type = memory.type();
    if (!type.is_contiguous() || type.true_lower_bound() != 0) {
      comm.caller().reject({&calls::win_create, where, &comm.context()}, Misuse::type, "the memory is not contiguous");
    }
    return create(comm, WindowMemory{memory.data(), memory.bytes(), std::max(static_cast<int>(type.size()), 1)}, where);
  }
  static Task<Window> create(const CommBase& comm, WindowMemory memory, Location where = Location::current()) {
    return open_as(calls::win_create, comm, WindowFlavor::created, memory, where);
  }

  /// Over zeros, which `memory()` gives and `free` releases.
  static Task<Window> allocate(const CommBase& comm, std::size_t bytes, int unit = 1,
                               Location where = Location::current()) {
    return open_as(calls::win_allocate, comm, WindowFlavor::allocated, {nullptr, bytes, unit}, where);
  }

  /// The ranks, which must be on one host, get consecutive parts of one block; see `shared_query`.
  static Task<Window> allocate_shared(const CommBase& comm, std::size_t bytes, int unit = 1,
                                      Location where = Location::current()) {
    return open_as(calls::win_allocate_shared, comm, WindowFlavor::shared, {nullptr, bytes, unit}, where);
  }

  /// Over what each rank attaches later. Displacements are addresses.
  static Task<Window> create_dynamic(const CommBase& comm, Location where = Location::current()) {
    return open_as(calls::win_create_dynamic, comm, WindowFlavor::dynamic, {}, where);
  }

  /// Local, and takes no time, as does `detach`. Regions may not overlap.
  void attach(Borrowed<Buffer> memory) const {
    rma::Epochs& epochs = dynamic_part();
    const std::uintptr_t begin = memory.origin();
    const std::uintptr_t end = begin + memory.bytes();
    const auto next = epochs.region_from(begin);
    if (next != epochs.regions.end() && next->begin < end) {
      throw_usage_error(Misuse::rma_range, caller().name(), ": win_attach: the memory is already attached");
    }
    epochs.regions.insert(next, {begin, end});
  }

  void detach(const void* base) const {
    rma::Epochs& epochs = dynamic_part();
    const auto begin = reinterpret_cast<std::uintptr_t>(base);
    auto found = epochs.region_from(begin);
    const bool is_attached = found != epochs.regions.end() && found->begin == begin;
    const bool is_empty_region = !is_attached && found != epochs.regions.begin() && (--found)->begin == begin;
    if (!is_attached && !is_empty_region) {
      throw_usage_error(Misuse::rma_range, caller().name(), ": win_detach: the memory is not attached");
    }
    epochs.regions.erase(found);
  }

  /// Costs two barriers.
  Task<> free(Location where = Location::current()) const {
    const CallInfo info = begin(calls::win_free, where);
    require_no_epoch(info);
    agree_on(info, "win_free");
    return caller().call(info, close(place()), WindowCall{});
  }

 private:
  struct Opening {
    rma::Place place;  // but for its rank
    int arrived = 0;
    HostId host = 0;
  };

  [[nodiscard]] rma::Epochs& dynamic_part() const {
    if (flavor() != WindowFlavor::dynamic) throw_usage_error(Misuse::window, "the window is not dynamic");
    return own().epochs();
  }

  static Task<Window> open_as(const CallType& type, const CommBase& comm, WindowFlavor flavor, WindowMemory memory,
                              Location where) {
    const CallInfo info{.type = &type, .where = where, .context = &comm.context(), .bytes = memory.bytes};
    Caller& self = comm.caller();
    if (comm.context().is_inter()) self.reject(info, Misuse::comm, "it is not defined on an inter-communicator");
    if (memory.unit < 1) self.reject(info, Misuse::argument, "the displacement unit is ", memory.unit);
    if (memory.bytes > PTRDIFF_MAX) self.reject(info, Misuse::argument, "the size is negative");
    join_collective(comm.port(), info);
    return self.call(info, open(comm.port(), flavor, memory), WindowCreation{memory.unit});
  }

  static rma::Place expose(const Port& parent, WindowFlavor flavor, WindowMemory memory) {
    const auto opening = detail::meet<Opening>(parent);
    auto& self = static_cast<Caller&>(*parent.self);
    const int size = parent.context->group.size();
    rma::Place place = opening->place;
    if (opening->arrived++ == 0) {
      place.port.context = &detail::contexts_of(self).make(self.post_office(), parent.context->group);
      place.window = &place.port.context->attachments.get<rma::WindowState>();
      place.window->members = std::make_unique<rma::Member[]>(static_cast<std::size_t>(size));  // NOLINT(*-c-arrays)
      place.window->flavor = flavor;
      place.window->held_gates = rma::RankSet{size};
      opening->place = place;
      opening->host = self.host().id();
    }
    if (flavor == WindowFlavor::shared && opening->host != self.host().id()) {
      self.reject(self.last_call(), Misuse::comm, "the ranks are on different hosts: split the communicator by host");
    }
    place.port = Port::of(self, *place.port.context, parent.rank);
    rma::Member& own = place.own();
    if (flavor == WindowFlavor::allocated) own.storage = allocate_for(self, memory.bytes);
    own.base = own.storage ? own.storage.get() : memory.base;
    own.bytes = memory.bytes;
    own.unit = memory.unit;
    if (flavor == WindowFlavor::shared && opening->arrived == size) share_out(place, size);
    return place;
  }

  static rma::Storage allocate_for(const Caller& self, std::size_t bytes) {
    rma::Storage storage = rma::allocate_zeros(bytes);
    if (!storage) self.reject(self.last_call(), Misuse::other, "there is no memory for ", bytes, " bytes");
    return storage;
  }

  static void share_out(const rma::Place& place, int size) {
    std::size_t total = 0;
    for (int rank = 0; rank < size; ++rank) total = std::min<std::size_t>(total + place.at(rank).bytes, PTRDIFF_MAX);
    place.window->shared_storage = allocate_for(static_cast<Caller&>(place.self()), total);
    auto* next = static_cast<std::byte*>(place.window->shared_storage.get());
    for (int rank = 0; rank < size; next += place.at(rank++).bytes) place.at(rank).base = next;
  }

  static Task<Window> open(Port parent, WindowFlavor flavor, WindowMemory memory) {
    const rma::Place place = expose(parent, flavor, memory);
    const Buffer address = phantom<std::uint64_t>(1);
    if (flavor == WindowFlavor::shared) {
      co_await setup::bcast(place.port, address.bytes(), 0);
      co_await setup::barrier(place.port);
    }
    const Roster roster = setup::roster_of(place.port);
    const Team team{place.self(), roster, place.port.rank, setup::tag};
    const bool is_large = team.size() > most_ranks_for_flat_allgather;
    const AllgatherAlgorithm fallback = is_large ? coll::bruck_allgather : coll::allgather;
    co_await team.algorithms().allgather.or_else(fallback)(team, address, Blocks::equal(address));
    co_return Window{place};
  }

  static Task<> close(rma::Place place) {
    co_await rma::fence(place, true);
    place.own().is_freed = true;
    place.own().storage = nullptr;
    rma::WindowState& window = *place.window;
    if (++window.freed == place.port.context->group.size()) {
      window.members = nullptr;
      window.shared_storage = nullptr;
    }
    detail::contexts_of(place.self()).release(*place.port.context, place.port.rank);
  }
};

}  // namespace smpisim
