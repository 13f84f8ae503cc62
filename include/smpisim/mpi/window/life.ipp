// The calls of Window that create, query and free it.
#pragma once

#include <algorithm>
#include <memory>

#include "smpisim/coll/allgather.hpp"
#include "smpisim/mpi/comm/shared_creation.hpp"
#include "smpisim/mpi/window.hpp"
#include "smpisim/mpi/window/epoch_call.hpp"
#include "smpisim/p2p/contexts.hpp"
#include "smpisim/rma/epochs.hpp"

namespace smpisim {

namespace detail {

inline WindowMemory memory_of(const rma::Member& member) { return {member.base, member.bytes, member.unit}; }

struct WindowLife {
  struct Opening {
    rma::Place place;  // but for its rank
    int arrived = 0;
    HostId host = 0;
  };

  static Task<Window> open_as(const CallTypeWith<NoDetails>& type, const Comm& comm, WindowFlavor flavor,
                              WindowMemory memory, Location where) {
    const Port& port = port_of(comm);
    const Call call{type, where, port.context, CallSummary::unused, CallSummary::unused, memory.bytes};
    CallBoundary& self = port.boundary();
    if (comm.context().is_inter()) self.reject(call, Misuse::comm, "it is not defined on an inter-communicator");
    if (memory.unit < 1) self.reject(call, Misuse::argument, "the displacement unit is ", memory.unit);
    if (memory.bytes > PTRDIFF_MAX) self.reject(call, Misuse::argument, "the size is negative");
    join_collective(port, call);
    return self.call(call, open(port, flavor, memory));
  }

  static rma::Place expose(const Port& parent, WindowFlavor flavor, WindowMemory memory) {
    const auto opening = shared_state<Opening>(parent);
    Endpoint& self = *parent.self;
    const int size = parent.context->group.size();
    rma::Place place = opening->place;
    if (opening->arrived++ == 0) {
      place.port.context = &contexts_of(self).make(self.message_layer(), parent.context->group);
      place.window = &place.port.context->attachments.get<rma::WindowState>();
      place.window->members = std::make_unique<rma::Member[]>(static_cast<std::size_t>(size));  // NOLINT(*-c-arrays)
      place.window->flavor = flavor;
      place.window->locked_inboxes = rma::RankSet{size};
      opening->place = place;
      opening->host = self.host().id();
    }
    if (flavor == WindowFlavor::shared && opening->host != self.host().id()) {
      self.reject(Misuse::comm, "the ranks are on different hosts: split the communicator by host");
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

  static rma::Storage allocate_for(const Endpoint& self, std::size_t bytes) {
    rma::Storage storage = rma::allocate_zeros(bytes);
    if (!storage) self.reject(Misuse::other, "there is no memory for ", bytes, " bytes");
    return storage;
  }

  static void share_out(const rma::Place& place, int size) {
    std::size_t total = 0;
    for (int rank = 0; rank < size; ++rank) total = std::min<std::size_t>(total + place.at(rank).bytes, PTRDIFF_MAX);
    place.window->shared_storage = allocate_for(place.self(), total);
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
    const AllgatherAlgorithm& configured = coll::configured_allgather(team);
    const bool is_too_flat = configured.is_named("default") && team.size() > Window::most_ranks_for_flat_allgather;
    co_await (is_too_flat ? coll::allgathers::bruck : configured)(team, address, Blocks::equal(address));
    co_return Window{place.port, *place.window};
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
    contexts_of(place.self()).release(*place.port.context, place.port.rank);
  }
};

}  // namespace detail

rma::Place Window::place() const {
  if (is_null() || port_.is_stale() || !state_->members || (*state_)[rank()].is_freed) [[unlikely]] {
    throw_usage_error(Misuse::window, is_null() ? "the window is null" : "the window was freed");
  }
  return {port_, state_};
}

Task<Window> Window::create(const Comm& comm, Borrowed<Buffer> memory, Location where) {
  const Datatype& type = memory.type();
  if (!type.is_contiguous() || type.true_lower_bound() != 0) {
    detail::port_of(comm).boundary().reject({&calls::win_create, where}, Misuse::type, "the memory is not contiguous");
  }
  return create(comm, WindowMemory{memory.data(), memory.bytes(), std::max(static_cast<int>(type.size()), 1)}, where);
}

Task<Window> Window::create(const Comm& comm, WindowMemory memory, Location where) {
  return detail::WindowLife::open_as(calls::win_create, comm, WindowFlavor::created, memory, where);
}

Task<Window> Window::allocate(const Comm& comm, std::size_t bytes, int unit, Location where) {
  return detail::WindowLife::open_as(calls::win_allocate, comm, WindowFlavor::allocated, {nullptr, bytes, unit}, where);
}

Task<Window> Window::allocate_shared(const Comm& comm, std::size_t bytes, int unit, Location where) {
  return detail::WindowLife::open_as(calls::win_allocate_shared, comm, WindowFlavor::shared, {nullptr, bytes, unit},
                                     where);
}

Task<Window> Window::create_dynamic(const Comm& comm, Location where) {
  return detail::WindowLife::open_as(calls::win_create_dynamic, comm, WindowFlavor::dynamic, {}, where);
}

Task<> Window::free(Location where) const {
  const detail::EpochCall call{place(), calls::win_free, where};
  call.require_no_epoch();
  call.agree();
  return call.start(detail::WindowLife::close(place()));
}

void Window::attach(Borrowed<Buffer> memory) const {
  if (flavor() != WindowFlavor::dynamic) throw_usage_error(Misuse::window, "the window is not dynamic");
  rma::Epochs& epochs = place().own().epochs();
  const std::uintptr_t begin = memory.origin();
  const std::uintptr_t end = begin + memory.bytes();
  const auto next = epochs.region_from(begin);
  if (next != epochs.regions.end() && next->begin < end) {
    throw_usage_error(port_.self->name() + ": win_attach", Misuse::rma_range, "the memory is already attached");
  }
  epochs.regions.insert(next, {begin, end});
}

void Window::detach(const void* base) const {
  if (flavor() != WindowFlavor::dynamic) throw_usage_error(Misuse::window, "the window is not dynamic");
  rma::Epochs& epochs = place().own().epochs();
  const auto begin = reinterpret_cast<std::uintptr_t>(base);
  auto found = epochs.region_from(begin);
  const bool is_attached = found != epochs.regions.end() && found->begin == begin;
  const bool is_empty_region = !is_attached && found != epochs.regions.begin() && (--found)->begin == begin;
  if (!is_attached && !is_empty_region) {
    throw_usage_error(port_.self->name() + ": win_detach", Misuse::rma_range, "the memory is not attached");
  }
  epochs.regions.erase(found);
}

const Context& Window::context() const { return *place().port.context; }

WindowFlavor Window::flavor() const { return place().window->flavor; }

WindowMemory Window::memory() const { return detail::memory_of(place().own()); }

WindowMemory Window::shared_query(int rank) const {
  if (flavor() != WindowFlavor::shared) throw_usage_error(Misuse::window, "the window's memory is not shared");
  if (rank == proc_null) {
    for (rank = 0; rank + 1 < size() && place().at(rank).bytes == 0;) ++rank;
  }
  if (rank < 0 || rank >= size()) throw_usage_error(Misuse::rank, "rank ", rank, " is not in this window of ", size());
  return detail::memory_of(place().at(rank));
}

}  // namespace smpisim
