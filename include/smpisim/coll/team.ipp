// The definitions of team.hpp.
#pragma once

#include "smpisim/coll/team.hpp"
#include "smpisim/p2p/messaging.hpp"

namespace smpisim {

const Host& Team::host_of(int rank) const {
  return self_->message_layer().endpoint(roster_->context().group[roster_->in_communicator(rank)]).host();
}

Scratch Team::noted(Scratch scratch, int copies) const {
  for (int copy = 0; copy < copies && !scratch.buffer().is_phantom(); ++copy) {
    self_->message_layer().note_temporary(*self_, scratch[static_cast<std::size_t>(copy)]);
  }
  return scratch;
}

bool Team::follows_simgrid() const { return self_->message_layer().config().simgrid_collectives; }

Task<> Team::send(ConstBuffer data, int peer) const {
  return p2p::send(port(), data, roster_->in_communicator(peer), tag_, SendMode::standard);
}

Task<> Team::recv(Buffer room, int peer) const {
  return p2p::recv<void>(port(), room, roster_->in_communicator(peer), tag_);
}

Task<Request> Team::isend(ConstBuffer data, int peer) const {
  return p2p::isend(port(), data, roster_->in_communicator(peer), tag_, SendMode::standard);
}

Request Team::irecv(Buffer room, int peer) const {
  return p2p::irecv(port(), room, roster_->in_communicator(peer), tag_);
}

Request Team::post(ConstBuffer data, int peer) const {
  return p2p::post_send(port(), data, roster_->in_communicator(peer), tag_, SendMode::standard);
}

Task<> Team::wait(Request& request) { return p2p::wait<void>(request); }

Task<> Team::wait_all(std::span<Request> requests) const { return p2p::wait_all(self_->engine(), requests); }

void Team::copy(ConstBuffer from, Buffer to) const {
  if (from.data() != to.data() || &from.type() != &to.type()) smpisim::copy(locate(from), locate(to));
}

void Team::apply(Op op, ConstBuffer in, Buffer inout) const { op.apply(locate(in), locate(inout)); }

void Team::absorb(Op op, Buffer contribution, bool is_lower, Buffer total) const {
  if (is_lower || op.is_commutative()) return apply(op, contribution, total);
  apply(op, total, contribution);
  copy(contribution, total);
}

Buffer Team::locate(ConstBuffer buffer) const {
  return self_->message_layer().locate(*self_, smpisim::detail::writable(buffer));
}

}  // namespace smpisim
