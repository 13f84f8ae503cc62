// The definitions of message.hpp.
#pragma once

#include <type_traits>

#include "smpisim/mpi/message.hpp"
#include "smpisim/p2p/polling.hpp"

namespace smpisim {

namespace detail {

template <class Result>
Task<Result> take_probed(Port port, MessageState* message, Buffer data) {
  MessageLayer& layer = port.self->message_layer();
  Request request{message != nullptr ? layer.receive_message(*message, data, message->envelope)
                                     : layer.post_receive(port, data, proc_null, any_tag)};
  if constexpr (std::is_same_v<Result, Request>) {
    co_return request;
  } else {
    co_return co_await p2p::wait<Status>(request);
  }
}

template <class Result>
Task<Result> receive_probed(const Port& port, const CallTypeWith<ProbedMessage>& type, MessageState* message,
                            const Status& found, Buffer data, Location where) {
  const Call call{type, where, port.context, found.source, found.tag, data.bytes()};
  return port.boundary().call(call, take_probed<Result>(port, message, data), {found.bytes});
}

}  // namespace detail

Status Message::status() const {
  if (is_null()) throw_usage_error(Misuse::request, "the message is null, or was received before");
  return state_ == nullptr ? Status{.source = proc_null} : detail::status_of_message(*state_);
}

Task<Status> Message::recv(Buffer data, Location where) {
  const Status found = status();
  return detail::receive_probed<Status>(std::exchange(port_, {}), calls::mrecv, state_, found, data, where);
}

Task<Request> Message::irecv(Borrowed<Buffer> data, Location where) {
  const Status found = status();
  return detail::receive_probed<Request>(std::exchange(port_, {}), calls::imrecv, state_, found, data, where);
}

}  // namespace smpisim
