// A send and a receive in one call.
#pragma once

#include <type_traits>
#include <utility>

#include "smpisim/data/scratch.hpp"
#include "smpisim/p2p/background.hpp"
#include "smpisim/p2p/messaging.hpp"

namespace smpisim::p2p {

struct Halves {
  ConstBuffer out;
  int destination;
  int send_tag;
  Buffer in;
  int source;
  int receive_tag;
};

/// Whether the rank would only receive its own message, so that none need be sent.
inline bool is_local_copy(const Port& port, const Halves& halves) {
  return halves.destination == port.rank && halves.source == port.rank &&
         (halves.receive_tag == halves.send_tag || halves.receive_tag == any_tag) &&
         port.context->peers[halves.source] == port.self->id() &&
         port.self->message_layer().peek(port, halves.source, halves.receive_tag) == nullptr;
}

inline Task<Status> copy_to_self(Port port, ConstBuffer data, int tag, Buffer room) {
  if (data.bytes() > room.bytes()) {
    port.self->reject(Misuse::truncation, "a message to itself of ", data.bytes(),
                      " bytes is truncated by a buffer of ", room.bytes());
  }
  const MessageLayer& layer = port.self->message_layer();
  copy(layer.locate(*port.self, smpisim::detail::writable(data)), layer.locate(*port.self, room));
  co_return Status{.source = port.rank, .tag = tag, .bytes = data.bytes()};
}

/// Gives the receive's overhead, which belongs to the call that completes the request.
inline Task<double> finish_pair(Request sent, Pending& receive) {
  Waiter waiter{receive.owner->engine()};
  waiter.watch(*active(sent));
  waiter.watch(receive);
  co_await waiter.all();
  complete(sent);
  co_return receive.overhead;
}

inline Task<Request> start_pair(Port port, Halves halves) {
  Request sent = co_await isend(port, halves.out, halves.destination, halves.send_tag, SendMode::standard);
  Pending& receive = port.self->message_layer().post_receive(port, halves.in, halves.source, halves.receive_tag);
  active(sent)->is_internal = receive.is_internal = true;
  co_return start_background(*port.self, finish_pair(std::move(sent), receive), &receive);
}

/// `Result` is Status for the blocking form. The immediate form gives a Request, and always sends its message.
template <class Result>
Task<Result> sendrecv(const Port& port, const Halves& halves) {
  if constexpr (std::is_same_v<Result, Request>) {
    return start_pair(port, halves);
  } else {
    if (is_local_copy(port, halves)) [[unlikely]] {
      return copy_to_self(port, halves.out, halves.send_tag, halves.in);
    }
    return exchange<Status>(port, halves.out, halves.destination, halves.send_tag, halves.in, halves.source,
                            halves.receive_tag);
  }
}

}  // namespace smpisim::p2p
