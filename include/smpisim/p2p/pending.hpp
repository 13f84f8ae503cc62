// What a request holds, beside the two sides of a message, and how each kind is reported and retired.
#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include "smpisim/base/intrusive_list.hpp"
#include "smpisim/kernel/task.hpp"
#include "smpisim/p2p/message_layer.hpp"
#include "smpisim/p2p/receive_error.hpp"

namespace smpisim::detail {

/// A task that runs beside its rank: a non-blocking collective, for one.
struct Background : Pending, ListLink {
  /// Once it is done and no request refers to it.
  void retire() {
    if (receive != nullptr) owner->message_layer().release(*receive);
    unlink();
    delete this;
  }

  Task<> root;
  Pending* receive = nullptr;  ///< whose status and errors are the task's own, if there is one
  bool is_let_go = false;
};

/// Owns those of a simulation, the oldest first.
struct BackgroundTasks : IntrusiveList<Background> {
  BackgroundTasks() = default;
  BackgroundTasks(const BackgroundTasks&) = delete;
  BackgroundTasks& operator=(const BackgroundTasks&) = delete;
  ~BackgroundTasks() { tear_down(); }

  /// The engine must be halted. Their frames may hold one another's requests, so all frames go before any record.
  void tear_down() {
    for_each([](Background& task) { task.root = {}; });
    while (!empty()) delete &pop_front();
  }
};

/// The arguments of a send or a receive that is started again and again.
struct Persistent : Pending {
  Port port;
  Buffer buffer;
  int peer = 0;
  int tag = 0;
  SendMode mode = SendMode::standard;
  bool is_send = false;
  Pending* started = nullptr;
};

inline bool is_persistent(const Pending* held) { return held != nullptr && held->kind == Pending::Kind::persistent; }

/// Of what a request holds. Null for nothing, and for a persistent request that is not started.
inline Pending* under_way(Pending* held) {
  if (is_persistent(held)) [[unlikely]] {
    return static_cast<Persistent*>(held)->started;
  }
  return held;
}

inline Pending* take_under_way(Pending*& held) {
  return std::exchange(is_persistent(held) ? static_cast<Persistent*>(held)->started : held, nullptr);
}

/// The receive that an operation is or ends with, or null.
inline const MessageState* receive_of(const Pending& pending) {
  if (pending.kind == Pending::Kind::receive) return &MessageState::of(pending);
  if (pending.kind != Pending::Kind::background) return nullptr;
  const Pending* receive = static_cast<const Background&>(pending).receive;
  return receive != nullptr ? &MessageState::of(*receive) : nullptr;
}

inline Status status_of(const Pending* pending) {
  if (pending == nullptr) return {};
  if (pending->kind == Pending::Kind::send) return {.cancelled = MessageState::of(*pending).is_cancelled};
  const MessageState* message = receive_of(*pending);
  if (message == nullptr || message->is_cancelled) return {.cancelled = message != nullptr};
  return {.source = message->envelope.source,
          .tag = message->envelope.tag,
          .bytes = std::min(message->bytes, message->room),
          .truncated = message->bytes > message->room};
}

[[gnu::cold, gnu::noinline]] inline std::string describe(const Pending& pending) {
  if (pending.kind == Pending::Kind::background) return "a non-blocking operation";
  const MessageState& message = MessageState::of(pending);
  if (message.destination == nullptr) return "an operation on proc_null";
  const Envelope& envelope = message.envelope;
  const std::string tag = envelope.is_internal()    ? concat(" in a collective")
                          : envelope.tag == any_tag ? concat(" with any tag")
                                                    : concat(" with tag ", envelope.tag);
  if (pending.kind == Pending::Kind::send) {
    return concat("a send of ", message.bytes, " bytes to rank ", message.destination->id(), tag);
  }
  if (envelope.source == any_source) return concat("a receive of ", message.room, " bytes from any source", tag);
  const RankId source = message.is_matched ? message.send().owner->id() : message.context->peers[envelope.source];
  return concat("a receive of ", message.room, " bytes from rank ", source, tag);
}

[[gnu::noinline]] inline void release_background(Background& task) {
  if (MessageListener* listener = task.owner->message_layer().listener()) listener->on_release(task);
  if (task.done) return task.retire();
  task.is_let_go = true;
}

/// Ends a request's hold on an operation, which goes on if it is not done.
inline void release(Pending& pending) {
  if (pending.kind == Pending::Kind::background) [[unlikely]] {
    return release_background(static_cast<Background&>(pending));
  }
  pending.owner->message_layer().release(pending);
}

[[noreturn, gnu::cold, gnu::noinline]] inline void reject_receive(Pending& pending, const Request& request) {
  const MessageState& message = *receive_of(pending);
  const Misuse rule = message.is_lost ? Misuse::request : Misuse::truncation;
  const std::string why =
      message.is_lost
          ? concat(describe(message.receive()), " met a message whose request the sender destroyed")
          : concat(describe(message.receive()), " met a message of ", message.bytes, " bytes, which is truncated");
  const Endpoint& owner = *pending.owner;
  const Status status = status_of(&pending);
  release(pending);
  throw ReceiveError{owner.describe(), why, rule, status, request};
}

}  // namespace smpisim::detail
