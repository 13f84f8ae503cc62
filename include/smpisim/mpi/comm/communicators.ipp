// The calls of Comm that create, compare and free communicators.
#pragma once

#include <algorithm>

#include "smpisim/mpi/comm.hpp"
#include "smpisim/mpi/comm/creation.ipp"

namespace smpisim {

template <class V>
Task<Comm> BasicComm<V>::dup(Location where) const {
  return detail::Creation{port(), calls::comm_dup, where}.collectively(detail::dup<Comm>(port_));
}

template <class V>
Task<Request> BasicComm<V>::idup(Comm& result, Location where) const {
  return detail::Creation{port(), calls::comm_idup, where}.collectively(detail::idup(port_, result),
                                                                        {.duplicate = &result.port_.context});
}

template <class V>
Task<Comm> BasicComm<V>::split(int color, int key, Location where) const {
  const detail::Creation call{port(), calls::comm_split, where};
  if (color < 0 && color != no_color) call.reject(Misuse::argument, "colour ", color, " is negative");
  return call.collectively(detail::split<Comm>(port_, color, key, nullptr), {.color = color, .key = key});
}

template <class V>
Task<Comm> BasicComm<V>::split_as_by_host(int color, int key, Location where) const {
  return detail::Creation{port(), calls::comm_split_type, where}.collectively(
      detail::split_by_host<Comm>(port_, color, key), {.color = color, .key = key});
}

template <class V>
Task<Comm> BasicComm<V>::create(const Group& members, Location where) const {
  const detail::Creation call{port(), calls::comm_create, where};
  return call.collectively(is_inter() ? detail::create_within_sides<Comm>(port_, members)
                                      : detail::create<Comm>(port_, members, detail::Participant::in(port_)),
                           {.group = members});
}

template <class V>
Task<Comm> BasicComm<V>::create_group(const Group& members, int tag, Location where) const {
  const detail::Creation call{port(), calls::comm_create_group, where, CallSummary::unused, tag};
  call.require_intra();
  detail::require_tag(port_, call.summary());
  return port_.boundary().call(
      call.summary(),
      members.contains(port_.self->id())
          ? detail::create<Comm>(port_, members, detail::Participant::among(port_, members, tag))
          : detail::enter<Comm>(*port_.self, nullptr),
      {.group = members});
}

template <class V>
Task<Comm> BasicComm<V>::create_inter(int leader, const Comm& peer, int remote_leader, int tag, Location where) const {
  const detail::Creation call{port(), calls::intercomm_create, where, leader, tag};
  call.require_intra();
  call.require_peer(leader, "local leader");
  if (rank() == leader) {
    detail::require_tag(port_, call.summary());
    detail::require_peer(port_, {&calls::intercomm_create, where, &peer.context()}, remote_leader, "remote leader");
    if (group().contains(peer.remote_group()[remote_leader]))
      call.reject(Misuse::rank, "the remote leader is in the local group");
  }
  return call.collectively(detail::create_inter<Comm>(port_, leader, peer.port_, remote_leader, tag),
                           {.peer = peer.port_.context, .remote_leader = remote_leader});
}

template <class V>
Task<Comm> BasicComm<V>::merge(bool high, Location where) const {
  const detail::Creation call{port(), calls::intercomm_merge, where};
  if (!is_inter()) call.reject(Misuse::comm, "this is not an inter-communicator");
  return call.collectively(detail::merge<Comm>(port_, high), {.color = high ? 1 : 0});
}

template <class V>
Task<> BasicComm<V>::free(Location where) const {
  const Call call{calls::comm_free, where, port().context};
  if (!detail::Contexts::can_be_freed(*port_.context))
    port_.boundary().reject(call, Misuse::comm, "a predefined communicator cannot be freed");
  return port_.boundary().call(call, detail::release_context(port_));
}

template <class V>
Similarity BasicComm<V>::compare(const Comm& other) const {
  if (&context() == &other.context()) return Similarity::identical;
  if (is_inter() != other.is_inter()) return Similarity::unequal;
  return std::max({Similarity::congruent, groups::compare(group(), other.group()),
                   groups::compare(remote_group(), other.remote_group())});
}

}  // namespace smpisim
