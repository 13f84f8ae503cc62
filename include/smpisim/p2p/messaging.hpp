// Sending, receiving and waiting, with their overheads. Each is written once, for programs and for collectives.
// Arguments are not checked here, and nothing is measured or traced as a call.
#pragma once

#include <cstddef>
#include <exception>
#include <span>
#include <utility>

#include "smpisim/kernel/task.hpp"
#include "smpisim/kernel/waiter.hpp"
#include "smpisim/p2p/pending.hpp"
#include "smpisim/p2p/request.hpp"

namespace smpisim::p2p {

/// The operation under way; null for an empty request and for a persistent one that is not started.
inline Pending* active(const Request& request) { return detail::under_way(detail::pending_of(request)); }

/// Retires an operation that is done and whose overhead has passed. Throws ReceiveError if its message did not fit or
/// was lost.
inline void complete(Request& request) {
  Pending* pending = detail::take_under_way(detail::pending_of(request));
  if (pending == nullptr) return;
  if (const MessageState* message = detail::receive_of(*pending)) {
    if (message->bytes > message->room || message->is_lost) [[unlikely]] {
      detail::reject_receive(*pending, request);
    }
  }
  detail::release(*pending);
}

/// A blocking send costs `os` unless it is a standard rendezvous.
inline double blocking_overhead(const Port& port, std::size_t bytes, int destination, SendMode mode) {
  const double overhead = port.self->send_overhead(bytes);
  if (overhead <= 0 || destination == proc_null) return 0;
  return mode == SendMode::synchronous || port.self->message_layer().is_detached(bytes, mode) ? overhead : 0;
}

inline double immediate_overhead(const Port& port, std::size_t bytes, int destination) {
  return destination == proc_null ? 0 : port.self->isend_overhead(bytes);
}

inline Request post_send(const Port& port, ConstBuffer data, int destination, int tag, SendMode mode) {
  return Request{port.self->message_layer().post_send(port, data, destination, tag, mode)};
}

inline SendSide& post_immediate(const Port& port, ConstBuffer data, int destination, int tag, SendMode mode) {
  MessageLayer& layer = port.self->message_layer();
  SendSide& send = layer.post_send(port, data, destination, tag, mode);
  layer.note_immediate(send);
  return send;
}

/// Posting a receive is free, so it needs no await.
inline Request irecv(const Port& port, Buffer room, int source, int tag) {
  return Request{port.self->message_layer().post_receive(port, room, source, tag)};
}

/// Completes a request, and gives its status.
inline Status conclude(Request& request) {
  const Status status = detail::status_of(active(request));
  complete(request);
  return status;
}

inline Task<> send(Port port, ConstBuffer data, int destination, int tag, SendMode mode) {
  Waiter waiter{port.self->engine()};
  co_await waiter.delay(blocking_overhead(port, data.bytes(), destination, mode));
  Request request = post_send(port, data, destination, tag, mode);
  co_await waiter.until_done(*active(request));
  complete(request);
}

inline Task<Request> isend(Port port, ConstBuffer data, int destination, int tag, SendMode mode) {
  Waiter waiter{port.self->engine()};
  co_await waiter.delay(immediate_overhead(port, data.bytes(), destination));
  co_return Request{post_immediate(port, data, destination, tag, mode)};
}

/// `Result` is Status or void, here and below.
template <class Result>
Task<Result> recv(Port port, Buffer room, int source, int tag) {
  Waiter waiter{port.self->engine()};
  Request request = irecv(port, room, source, tag);
  co_await waiter.until_done(*active(request));
  co_return static_cast<Result>(conclude(request));
}

/// Posts a send and then a receive, with no overhead, for `waiter` to wait for together.
inline void post_pair(Waiter& waiter, Request& sent, Request& received, const Port& port, ConstBuffer data,
                      int destination, int send_tag, Buffer room, int source, int receive_tag) {
  sent = post_send(port, data, destination, send_tag, SendMode::standard);
  received = irecv(port, room, source, receive_tag);
  waiter.watch(*active(sent));
  waiter.watch(*active(received));
}

/// An isend, then an irecv, then a wait for both.
template <class Result>
Task<Result> exchange(Port port, ConstBuffer data, int destination, int send_tag, Buffer room, int source,
                      int receive_tag) {
  Waiter waiter{port.self->engine()};
  co_await waiter.delay(source == proc_null ? blocking_overhead(port, data.bytes(), destination, SendMode::standard)
                                            : immediate_overhead(port, data.bytes(), destination));
  Request sent;
  Request received;
  post_pair(waiter, sent, received, port, data, destination, send_tag, room, source, receive_tag);
  co_await waiter.all();
  complete(sent);
  co_return static_cast<Result>(conclude(received));
}

template <class Result>
Task<Result> wait(Request& request) {
  if (active(request) != nullptr) {
    Waiter waiter{active(request)->owner->engine()};
    co_await waiter.until_done(*active(request));
  }
  co_return static_cast<Result>(conclude(request));
}

/// Completes the request of each item, then throws the first error if there was one.
template <class Items, class RequestOf>
void complete_each(Items& items, RequestOf request_of) {
  std::exception_ptr error;
  for (auto& item : items) {
    try {
      complete(request_of(item));
    } catch (const UsageError&) {
      if (!error) error = std::current_exception();
    }
  }
  if (error) std::rethrow_exception(error);
}

/// `statuses` is empty, or has room for each request. It is filled even if this throws.
inline void conclude_all(std::span<Request> requests, std::span<Status> statuses) {
  for (std::size_t i = 0; i < requests.size() && !statuses.empty(); ++i) statuses[i] = requests[i].status();
  complete_each(requests, [](Request& request) -> Request& { return request; });
}

/// Receive overheads pass one after another, as messages arrive, while the other transfers go on.
inline Task<> wait_all(Engine& engine, std::span<Request> requests, std::span<Status> statuses = {}) {
  Waiter waiter{engine};
  for (const Request& request : requests) {
    if (Pending* pending = active(request)) waiter.watch(*pending);
  }
  co_await waiter.all();
  conclude_all(requests, statuses);
}

inline bool is_detached_send(const Pending& pending) {
  return pending.kind == Pending::Kind::send && MessageState::of(pending).is_detached && pending.done;
}

/// The first detached send, else the first that is done, else `none`.
inline int first_done(std::span<const Request> requests) {
  int found = Completed::none;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const Pending* pending = active(requests[i]);
    if (pending == nullptr || !pending->done) continue;
    if (is_detached_send(*pending)) return static_cast<int>(i);
    if (found == Completed::none) found = static_cast<int>(i);
  }
  return found;
}

inline bool any_active(std::span<const Request> requests) {
  for (const Request& request : requests) {
    if (active(request) != nullptr) return true;
  }
  return false;
}

/// Until one request is done and its overhead has passed; gives its index without completing it, or `none` if none is
/// active.
inline Task<int> await_any(Engine& engine, std::span<Request> requests) {
  if (!any_active(requests)) co_return Completed::none;
  Waiter waiter{engine};
  int index = first_done(requests);
  if (index != Completed::none) {
    co_await waiter.until_done(*active(requests[static_cast<std::size_t>(index)]));
    co_return index;
  }
  for (const Request& request : requests) {
    if (Pending* pending = active(request)) waiter.watch(*pending);
  }
  co_await waiter.any();
  for (std::size_t i = 0; i < requests.size(); ++i) {
    Pending* pending = active(requests[i]);
    if (pending == nullptr) continue;
    pending->waiter = nullptr;
    if (pending->ended_wait) index = static_cast<int>(i);
  }
  co_return index;
}

inline Task<Completed> wait_any(Engine& engine, std::span<Request> requests) {
  const int index = co_await await_any(engine, requests);
  if (index == Completed::none) co_return Completed{};
  co_return Completed{index, conclude(requests[static_cast<std::size_t>(index)])};
}

/// Starting a persistent send costs what the blocking form costs.
inline Task<> start_all(Engine& engine, std::span<Request> requests) {
  Waiter waiter{engine};
  for (const Request& request : requests) {
    auto& plan = static_cast<detail::Persistent&>(*detail::pending_of(request));
    MessageLayer& layer = plan.owner->message_layer();
    if (plan.is_send) {
      co_await waiter.delay(blocking_overhead(plan.port, plan.buffer.bytes(), plan.peer, plan.mode));
      plan.started = &post_immediate(plan.port, plan.buffer, plan.peer, plan.tag, plan.mode);
    } else {
      plan.started = &layer.post_receive(plan.port, plan.buffer, plan.peer, plan.tag);
    }
  }
}

inline Request make_persistent(const Port& port, Buffer buffer, int peer, int tag, SendMode mode, bool is_send) {
  auto& plan = port.self->engine().pool().make<detail::Persistent>();
  plan.kind = Pending::Kind::persistent;
  plan.owner = port.self;
  plan.port = port;
  ++port.context->holds;
  plan.buffer = buffer;
  plan.peer = peer;
  plan.tag = tag;
  plan.mode = mode;
  plan.is_send = is_send;
  return Request{plan};
}

}  // namespace smpisim::p2p
