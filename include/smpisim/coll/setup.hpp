// The collectives inside the calls that create communicators and synchronise windows. They run the configured
// algorithms, carry sizes only, and have a tag that none of the program's collectives has.
#pragma once

#include <cstddef>

#include "smpisim/coll/barrier.hpp"
#include "smpisim/coll/bcast.hpp"
#include "smpisim/p2p/messaging.hpp"

namespace smpisim::setup {

inline constexpr int tag = -2;

inline Roster roster_of(const Port& port) { return {*port.context, port.self->message_layer().shared<Algorithms>()}; }

/// The caller's place among its own side, if the communicator has two.
inline Port local_port(const Port& port) {
  return port.context->local == nullptr ? port : Port::of(*port.self, *port.context->local, port.rank);
}

inline Task<> barrier(Port port) {
  const Roster roster = roster_of(port);
  co_await coll::barrier({*port.self, roster, port.rank, tag});
}

inline Task<> bcast(Port port, std::size_t bytes, int root) {
  const Roster roster = roster_of(port);
  co_await coll::bcast({*port.self, roster, port.rank, tag}, phantom<std::byte>(bytes), root);
}

/// Rank 0 hears from all the others.
inline Task<> fan_in(Port port, std::size_t bytes) {
  const Roster roster = roster_of(port);
  const Buffer block = phantom<std::byte>(bytes);
  co_await coll::complete(coll::post_fan_in({*port.self, roster, port.rank, tag}, block, Blocks::equal(block), 0));
}

inline Task<> exchange(const Port& port, std::size_t bytes, int peer) {
  const Buffer message = phantom<std::byte>(bytes);
  return p2p::exchange<void>(port.internal(), message, peer, tag, message, peer, tag);
}

/// No rank of an inter-communicator leaves this before all of both sides have entered it.
inline Task<> join_sides(Port port, std::size_t bytes) {
  co_await fan_in(local_port(port), bytes);
  if (port.rank == 0) co_await exchange(port, bytes, 0);
  co_await bcast(local_port(port), bytes, 0);
}

}  // namespace smpisim::setup
