// Runs a task beside its rank, behind a request.
#pragma once

#include <type_traits>
#include <utility>

#include "smpisim/kernel/task.hpp"
#include "smpisim/p2p/pending.hpp"
#include "smpisim/p2p/request.hpp"

namespace smpisim {
namespace detail {

template <class T>
Task<> run_background(Background& self, Task<T> body) {
  MessageLayer& layer = self.owner->message_layer();
  try {
    if constexpr (std::is_void_v<T>) {
      co_await std::move(body);
    } else {
      const double overhead = co_await std::move(body);
      self.overhead = self.waiter == nullptr ? overhead : overhead - self.waiter->time_blocked();
    }
    body = {};
  } catch (...) {
    layer.engine().fail(std::current_exception());
    co_return;
  }
  if (layer.listener() != nullptr) layer.listener()->on_background_end(self);
  layer.tell(*self.owner);
  self.finish();
  if (!self.is_let_go) co_return;
  // Nobody is left to free this frame, so it frees itself once it is suspended.
  struct Retire : std::suspend_always {
    void await_suspend(std::coroutine_handle<> /*self*/) const { task.retire(); }
    Background& task;
  };
  co_await Retire{{}, self};
}

}  // namespace detail

/// Runs `body` beside its rank, starting at once. An exception that leaves it ends the simulation.
/// A Task<double> gives the least time for which a wait on it blocks its rank. If there is a `receive`, the request
/// takes over the hold on it, and reports its status.
template <class T>
Request start_background(Endpoint& owner, Task<T> body, Pending* receive = nullptr) {
  MessageLayer& layer = owner.message_layer();
  auto& all = layer.shared<detail::BackgroundTasks>();
  auto& task = *new detail::Background;
  all.push_back(task);
  task.kind = Pending::Kind::background;
  task.owner = &owner;
  task.receive = receive;
  task.root = detail::run_background(task, std::move(body));
  if (layer.listener() != nullptr) layer.listener()->on_background_begin(task);
  task.root.start();
  return Request{task};
}

}  // namespace smpisim
