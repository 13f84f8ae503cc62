// A place where any number of coroutines wait for something to change. Waiting and waking take no simulated time.
#pragma once

#include "smpisim/base/intrusive_list.hpp"
#include "smpisim/kernel/task.hpp"
#include "smpisim/kernel/waiter.hpp"

namespace smpisim {

class Signal {
 public:
  /// Until the next notification that reaches this coroutine. The signal must outlive the wait.
  Task<> wait(Engine& engine) {
    Ticket ticket;
    Waiter waiter{engine};
    tickets_.push_back(ticket);
    co_await waiter.until_done(ticket);
  }

  [[nodiscard]] bool has_waiters() const { return !tickets_.empty(); }

  /// Wakes the one that has waited longest.
  void notify_one() {
    if (has_waiters()) tickets_.pop_front().finish();
  }

  void notify_all() {
    while (has_waiters()) notify_one();
  }

 private:
  struct Ticket : Operation, detail::ListLink {};

  detail::IntrusiveList<Ticket> tickets_;
};

}  // namespace smpisim
