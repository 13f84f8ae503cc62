// The definitions of exchange.hpp.
#pragma once

#include "smpisim/coll/exchange.hpp"
#include "smpisim/p2p/messaging.hpp"

namespace smpisim::coll {

Exchange::Exchange(const Port& port, ConstBuffer data, int destination, Buffer room, int source, int tag)
    : waiter_{port.self->engine()} {
  if (p2p::immediate_overhead(port, data.bytes(), destination) > 0) {
    delayed_ = p2p::exchange<void>(port, data, destination, tag, room, source, tag);
  } else {
    p2p::post_pair(waiter_, sent_, received_, port, data, destination, tag, room, source, tag);
  }
}

void Exchange::await_suspend(std::coroutine_handle<> parent) {
  delayed_ ? delayed_.finished().await_suspend(parent) : waiter_.all().await_suspend(parent);
}

void Exchange::await_resume() {
  if (delayed_) delayed_.result();
  p2p::complete(sent_);
  p2p::complete(received_);
}

}  // namespace smpisim::coll
