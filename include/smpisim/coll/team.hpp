// What a collective algorithm sees: point-to-point among the members of a communicator, on a private channel.
// It lies below the call boundary, so nothing that it does is measured or traced as a call of its own.
#pragma once

#include <span>

#include "smpisim/p2p/messaging.hpp"

namespace smpisim {

class Team {
 public:
  /// Operations that may be under way at once on one communicator need different tags.
  Team(const Port& port, int tag) : self_{port.self}, context_{port.context}, rank_{port.rank}, tag_{tag} {}

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return context_->group.size(); }
  [[nodiscard]] int tag() const { return tag_; }
  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] PostOffice& post_office() const { return self_->post_office(); }
  [[nodiscard]] Port port() const { return Port::of(*self_, *context_, rank_).internal(); }
  [[nodiscard]] const Host& host_of(int member) const { return post_office().endpoint(context_->group[member]).host(); }

  Task<> send(ConstBuffer data, int peer) const { return p2p::send(port(), data, peer, tag_, SendMode::standard); }
  Task<> recv(Buffer data, int peer) const { return p2p::recv<void>(port(), data, peer, tag_); }

  /// An isend to `to` and an irecv from `from`, then a wait for both. With itself on both sides it is a free copy.
  Task<> exchange(ConstBuffer out, int to, Buffer in, int from) const {
    return p2p::sendrecv<void>(port(), out, to, tag_, in, from, tag_);
  }

  Task<Request> isend(ConstBuffer data, int peer) const {
    return p2p::isend(port(), data, peer, tag_, SendMode::standard);
  }
  [[nodiscard]] Request irecv(Buffer data, int peer) const { return p2p::irecv(port(), data, peer, tag_); }

  static Task<> wait(Request& request) { return p2p::wait<void>(request); }
  Task<> wait_all(std::span<Request> requests) const { return p2p::wait_all(self_->engine(), requests); }

 private:
  Endpoint* self_;
  Context* context_;
  int rank_;
  int tag_;
};

}  // namespace smpisim
