// The point-to-point calls of Comm.
#pragma once

#include "smpisim/mpi/comm.hpp"
#include "smpisim/mpi/comm/message_call.hpp"
#include "smpisim/p2p/polling.hpp"

namespace smpisim {

namespace detail {

inline Task<Request> post_receive(Port port, Buffer data, int source, int tag) {
  co_return p2p::irecv(port, data, source, tag);
}

inline Task<Status> replace(Port port, p2p::Halves halves) {
  const Scratch out{halves.in};
  port.self->message_layer().note_temporary(*port.self, out);
  copy(port.self->message_layer().locate(*port.self, halves.in), out);
  halves.out = out;
  co_return co_await p2p::sendrecv<Status>(port, halves);
}

/// `Result` is Message for a probe that blocks, and an optional one otherwise.
template <class Result>
Task<Result> matched_probe(Port port, int source, int tag) {
  if (source == proc_null) co_return Message{port, nullptr};
  MessageState* found = co_await find_message(port, source, tag, std::is_same_v<Result, Message>, true);
  if (found == nullptr) co_return Result{};
  co_return Message{port, found};
}

}  // namespace detail

template <class V>
Task<> BasicComm<V>::send(ConstBuffer data, int destination, int tag, Location where) const {
  return detail::send<void>(port(), calls::send, data, destination, tag, where);
}

template <class V>
Task<> BasicComm<V>::ssend(ConstBuffer data, int destination, int tag, Location where) const {
  return detail::send<void>(port(), calls::ssend, data, destination, tag, where);
}

template <class V>
Task<> BasicComm<V>::bsend(ConstBuffer data, int destination, int tag, Location where) const {
  return detail::send<void>(port(), calls::bsend, data, destination, tag, where);
}

template <class V>
Task<> BasicComm<V>::rsend(ConstBuffer data, int destination, int tag, Location where) const {
  return detail::send<void>(port(), calls::rsend, data, destination, tag, where);
}

template <class V>
Task<Request> BasicComm<V>::isend(Outgoing data, int destination, int tag, Location where) const {
  return detail::send<Request>(port(), calls::isend, data, destination, tag, where);
}

template <class V>
Task<Request> BasicComm<V>::issend(Outgoing data, int destination, int tag, Location where) const {
  return detail::send<Request>(port(), calls::issend, data, destination, tag, where);
}

template <class V>
Task<Request> BasicComm<V>::ibsend(Outgoing data, int destination, int tag, Location where) const {
  return detail::send<Request>(port(), calls::ibsend, data, destination, tag, where);
}

template <class V>
Task<Request> BasicComm<V>::irsend(Outgoing data, int destination, int tag, Location where) const {
  return detail::send<Request>(port(), calls::irsend, data, destination, tag, where);
}

template <class V>
Task<Status> BasicComm<V>::recv(Buffer data, int source, int tag, Location where) const {
  const auto call = detail::checked_receive(port(), calls::recv, data.bytes(), source, tag, where);
  return port_.boundary().call(call, p2p::recv<Status>(port_, data, source, tag));
}

template <class V>
Task<Request> BasicComm<V>::irecv(Borrowed<Buffer> data, int source, int tag, Location where) const {
  const auto call = detail::checked_receive(port(), calls::irecv, data.bytes(), source, tag, where);
  return port_.boundary().call(call, detail::post_receive(port_, data, source, tag));
}

template <class V>
Task<Status> BasicComm<V>::sendrecv(ConstBuffer out, int destination, int send_tag, Buffer in, int source,
                                    int receive_tag, Location where) const {
  return detail::sendrecv<Status>(port(), calls::sendrecv, {out, destination, send_tag, in, source, receive_tag},
                                  where);
}

template <class V>
Task<Status> BasicComm<V>::sendrecv_replace(Buffer data, int destination, int send_tag, int source, int receive_tag,
                                            Location where) const {
  const p2p::Halves halves{data, destination, send_tag, data, source, receive_tag};
  const auto call = detail::checked_pair(port(), calls::sendrecv_replace, halves, where);
  return port_.boundary().call(call, detail::replace(port_, halves), detail::receive_half(port_, halves));
}

template <class V>
Task<Request> BasicComm<V>::isendrecv(Outgoing out, int destination, int send_tag, Borrowed<Buffer> in, int source,
                                      int receive_tag, Location where) const {
  return detail::sendrecv<Request>(port(), calls::isendrecv, {out, destination, send_tag, in, source, receive_tag},
                                   where);
}

template <class V>
Task<Status> BasicComm<V>::probe(int source, int tag, Location where) const {
  const auto call = detail::checked_receive(port(), calls::probe, 0, source, tag, where);
  return port_.boundary().call(call, detail::probe<Status>(port_, source, tag));
}

template <class V>
Task<std::optional<Status>> BasicComm<V>::iprobe(int source, int tag, Location where) const {
  const auto call = detail::checked_receive(port(), calls::iprobe, 0, source, tag, where);
  return port_.boundary().call(call, detail::probe<std::optional<Status>>(port_, source, tag));
}

template <class V>
Task<Message> BasicComm<V>::mprobe(int source, int tag, Location where) const {
  const auto call = detail::checked_receive(port(), calls::mprobe, 0, source, tag, where);
  return port_.boundary().call(call, detail::matched_probe<Message>(port_, source, tag));
}

template <class V>
Task<std::optional<Message>> BasicComm<V>::improbe(int source, int tag, Location where) const {
  const auto call = detail::checked_receive(port(), calls::improbe, 0, source, tag, where);
  return port_.boundary().call(call, detail::matched_probe<std::optional<Message>>(port_, source, tag));
}

template <class V>
Request BasicComm<V>::send_init(Outgoing data, int destination, int tag, SendMode mode, Location where) const {
  detail::checked_send(port(), calls::send_init, data.bytes(), destination, tag, where);
  return p2p::make_persistent(port_, detail::writable(data), destination, tag, mode, true);
}

template <class V>
Request BasicComm<V>::recv_init(Borrowed<Buffer> data, int source, int tag, Location where) const {
  detail::checked_receive(port(), calls::recv_init, data.bytes(), source, tag, where);
  return p2p::make_persistent(port_, data, source, tag, SendMode::standard, false);
}

}  // namespace smpisim
