// Sending, receiving and waiting, with their overheads. Each is written once, for programs and for collectives.
// Arguments are not checked here, and nothing is measured or traced as a call.
#pragma once

#include <cstddef>
#include <exception>
#include <span>
#include <utility>

#include "smpisim/kernel/task.hpp"
#include "smpisim/kernel/waiter.hpp"
#include "smpisim/p2p/request.hpp"

namespace smpisim::p2p {

/// A blocking send pays `os` unless it is a standard rendezvous.
inline double blocking_overhead(const Port& port, std::size_t bytes, int destination, SendMode mode) {
  const double overhead = port.self->send_overhead(bytes);
  if (overhead <= 0 || destination == proc_null) return 0;
  return mode == SendMode::synchronous || port.self->post_office().is_detached(bytes, mode) ? overhead : 0;
}

inline double immediate_overhead(const Port& port, std::size_t bytes, int destination) {
  return destination == proc_null ? 0 : port.self->isend_overhead(bytes);
}

inline Request post_send(const Port& port, ConstBuffer data, int destination, int tag, SendMode mode) {
  return Request{port.self->post_office().post_send(port, data, destination, tag, mode)};
}

/// Posting a receive is free, so it needs no await.
inline Request irecv(const Port& port, Buffer room, int source, int tag) {
  return Request{port.self->post_office().post_receive(port, room, source, tag)};
}

/// Completes a request that is done and paid for.
inline Status conclude(Request& request) {
  const Status status = request.status();
  request.complete();
  return status;
}

inline Task<> send(Port port, ConstBuffer data, int destination, int tag, SendMode mode) {
  Waiter waiter{port.self->engine()};
  co_await waiter.delay(blocking_overhead(port, data.bytes(), destination, mode));
  Request request = post_send(port, data, destination, tag, mode);
  co_await waiter.until_done(*request.active());
  request.complete();
}

inline Task<Request> isend(Port port, ConstBuffer data, int destination, int tag, SendMode mode) {
  Waiter waiter{port.self->engine()};
  co_await waiter.delay(immediate_overhead(port, data.bytes(), destination));
  co_return post_send(port, data, destination, tag, mode);
}

/// `Result` is Status or void, here and below.
template <class Result>
Task<Result> recv(Port port, Buffer room, int source, int tag) {
  Waiter waiter{port.self->engine()};
  Request request = irecv(port, room, source, tag);
  co_await waiter.until_done(*request.active());
  co_return static_cast<Result>(conclude(request));
}

/// A send and then a receive, posted with no overhead, to be waited for together.
struct PostedPair {
  void post(Waiter& waiter, const Port& port, ConstBuffer data, int destination, int send_tag, Buffer room, int source,
            int receive_tag) {
    sent = post_send(port, data, destination, send_tag, SendMode::standard);
    received = irecv(port, room, source, receive_tag);
    waiter.watch(*sent.active());
    waiter.watch(*received.active());
  }

  Request sent;
  Request received;
};

/// An isend, then an irecv, then a wait for both.
template <class Result>
Task<Result> exchange(Port port, ConstBuffer data, int destination, int send_tag, Buffer room, int source,
                      int receive_tag) {
  Waiter waiter{port.self->engine()};
  co_await waiter.delay(source == proc_null ? blocking_overhead(port, data.bytes(), destination, SendMode::standard)
                                            : immediate_overhead(port, data.bytes(), destination));
  PostedPair pair;
  pair.post(waiter, port, data, destination, send_tag, room, source, receive_tag);
  co_await waiter.all();
  pair.sent.complete();
  co_return static_cast<Result>(conclude(pair.received));
}

/// The same as an awaitable that starts when it is made. Without an overhead to pay first it needs no frame, which
/// counts when a million ranks are in a collective.
class [[nodiscard]] Exchange {
 public:
  /// One that is already done.
  explicit Exchange(Engine& engine) : waiter_{engine} {}

  [[gnu::noinline]] Exchange(const Port& port, ConstBuffer data, int destination, Buffer room, int source, int tag)
      : waiter_{port.self->engine()} {
    if (immediate_overhead(port, data.bytes(), destination) > 0) {
      delayed_ = exchange<void>(port, data, destination, tag, room, source, tag);
    } else {
      pair_.post(waiter_, port, data, destination, tag, room, source, tag);
    }
  }

  bool await_ready() { return delayed_ ? delayed_.start() : waiter_.all().await_ready(); }
  [[gnu::noinline]] void await_suspend(std::coroutine_handle<> parent) {
    delayed_ ? delayed_.finished().await_suspend(parent) : waiter_.all().await_suspend(parent);
  }
  [[gnu::noinline]] void await_resume() {
    if (delayed_) delayed_.result();
    pair_.sent.complete();
    pair_.received.complete();
  }

 private:
  Waiter waiter_;
  PostedPair pair_;
  Task<> delayed_;
};

template <class Result>
Task<Result> copy_to_self(Port port, ConstBuffer data, int tag, Buffer room) {
  if (data.bytes() > room.bytes()) {
    throw_usage_error(Misuse::truncation, port.self->post_office().whereabouts(*port.self), ": a message to itself of ",
                      data.bytes(), " bytes is truncated by a buffer of ", room.bytes());
  }
  const PostOffice& post = port.self->post_office();
  copy(post.locate(*port.self, data.with_data(const_cast<void*>(data.data()))), post.locate(*port.self, room));
  co_return static_cast<Result>(Status{.source = port.rank, .tag = tag, .bytes = data.bytes()});
}

/// Whether a sendrecv would only receive its own message.
inline bool is_local_copy(const Port& port, int destination, int send_tag, int source, int receive_tag) {
  return destination == port.rank && source == port.rank && (receive_tag == send_tag || receive_tag == any_tag) &&
         port.context->peers[source] == port.self->id() &&
         port.self->post_office().peek(port, source, receive_tag) == nullptr;
}

/// An exchange, or a free copy if a rank is both its own source and its own destination.
template <class Result>
Task<Result> sendrecv(const Port& port, ConstBuffer data, int destination, int send_tag, Buffer room, int source,
                      int receive_tag) {
  if (is_local_copy(port, destination, send_tag, source, receive_tag)) [[unlikely]] {
    return copy_to_self<Result>(port, data, send_tag, room);
  }
  return exchange<Result>(port, data, destination, send_tag, room, source, receive_tag);
}

template <class Result>
Task<Result> wait(Request& request) {
  if (request.active() != nullptr) {
    Waiter waiter{request.active()->owner->engine()};
    co_await waiter.until_done(*request.active());
  }
  co_return static_cast<Result>(conclude(request));
}

/// Completes the request of each item, then throws the first error if there was one.
template <class Items, class RequestOf>
void complete_each(Items& items, RequestOf request_of) {
  std::exception_ptr error;
  for (auto& item : items) {
    try {
      request_of(item).complete();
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

/// Receive overheads are paid one after another, as messages arrive, while the other transfers go on.
inline Task<> wait_all(Engine& engine, std::span<Request> requests, std::span<Status> statuses = {}) {
  Waiter waiter{engine};
  for (const Request& request : requests) {
    if (Pending* pending = request.active()) waiter.watch(*pending);
  }
  co_await waiter.all();
  conclude_all(requests, statuses);
}

/// Which request of several was completed.
struct Completed {
  static constexpr int none = -1;

  int index = none;
  Status status;
};

inline bool is_detached_send(const Pending& pending) {
  return pending.kind == Pending::Kind::send && Transfer::of(pending).is_detached;
}

/// The first detached send, else the first that is done, else `none`.
inline int first_done(std::span<const Request> requests) {
  int found = Completed::none;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const Pending* pending = requests[i].active();
    if (pending == nullptr || !pending->done) continue;
    if (is_detached_send(*pending)) return static_cast<int>(i);
    if (found == Completed::none) found = static_cast<int>(i);
  }
  return found;
}

inline bool any_active(std::span<const Request> requests) {
  for (const Request& request : requests) {
    if (request.active() != nullptr) return true;
  }
  return false;
}

/// Until one request is done and paid for; gives its index without completing it, or `none` if none is active.
inline Task<int> await_any(Engine& engine, std::span<Request> requests) {
  if (!any_active(requests)) co_return Completed::none;
  Waiter waiter{engine};
  int index = first_done(requests);
  if (index != Completed::none) {
    co_await waiter.until_done(*requests[static_cast<std::size_t>(index)].active());
    co_return index;
  }
  for (const Request& request : requests) {
    if (Pending* pending = request.active()) waiter.watch(*pending);
  }
  co_await waiter.any();
  for (std::size_t i = 0; i < requests.size(); ++i) {
    Pending* pending = requests[i].active();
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
    detail::Persistent& plan = request.persistent();
    PostOffice& post = plan.owner->post_office();
    if (plan.is_send) {
      co_await waiter.delay(blocking_overhead(plan.port, plan.buffer.bytes(), plan.peer, plan.mode));
      plan.started = &post.post_send(plan.port, plan.buffer, plan.peer, plan.tag, plan.mode);
    } else {
      plan.started = &post.post_receive(plan.port, plan.buffer, plan.peer, plan.tag);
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
