// The definitions of request.hpp.
#pragma once

#include "smpisim/p2p/pending.hpp"
#include "smpisim/p2p/request.hpp"

namespace smpisim {

bool Request::is_persistent() const { return detail::is_persistent(pending_); }

bool Request::is_active() const { return detail::under_way(pending_) != nullptr; }

Status Request::status() const { return detail::status_of(detail::under_way(pending_)); }

void Request::cancel() {
  Pending* pending = detail::under_way(pending_);
  if (pending != nullptr && pending->kind != Pending::Kind::background)
    pending->owner->message_layer().cancel(*pending);
}

void Request::detach() {
  if (Pending* pending = detail::take_under_way(pending_)) detail::release(*pending);
  *this = {};
}

RequestInfo Request::info() const {
  Pending* pending = detail::under_way(pending_);
  MessageListener* listener = pending != nullptr ? pending->owner->message_layer().listener() : nullptr;
  return listener != nullptr ? listener->info_of(*pending) : RequestInfo{};
}

PersistentInfo Request::arguments() const {
  if (!is_persistent()) throw_usage_error(Misuse::request, "the request is not persistent");
  const auto& plan = static_cast<const detail::Persistent&>(*pending_);
  return {plan.port.context, plan.peer, plan.tag, plan.buffer.bytes(), plan.mode, plan.is_send};
}

void Request::drop(Pending& pending) {
  MessageLayer& layer = pending.owner->message_layer();
  if (layer.engine().is_halted()) return;
  if (pending.kind == Pending::Kind::persistent) {
    auto& persistent = static_cast<detail::Persistent&>(pending);
    if (persistent.started != nullptr) drop(*persistent.started);
    --persistent.port.context->holds;
    return layer.pool().destroy(persistent);
  }
  // A background task cannot be cut off from its buffers, so it ends the run even during unwinding.
  const bool is_background = pending.kind == Pending::Kind::background;
  if (std::uncaught_exceptions() == 0 || (is_background && !pending.done)) {
    layer.engine().fail_unless_explained(
        std::make_exception_ptr(UsageError{concat(pending.owner->name(), " dropped the request of ",
                                                  detail::describe(pending), ": wait for it, or call detach()"),
                                           Misuse::request}));
  }
  if (is_background) return detail::release(pending);
  layer.abandon(pending);
}

}  // namespace smpisim
