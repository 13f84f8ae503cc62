// A lock that is granted in the order in which it is asked for. Waiting for it and handing it on take no time.
#pragma once

#include <cstdint>

#include "smpisim/base/intrusive_list.hpp"
#include "smpisim/kernel/task.hpp"
#include "smpisim/kernel/waiter.hpp"

namespace smpisim::rma {

class FairLock {
 public:
  /// Any number hold it at once in one of the two shared modes.
  enum class Mode : std::uint8_t { exclusive, shared, other_shared };

  [[nodiscard]] bool is_held() const { return holders_ != 0; }

  bool try_acquire(Mode mode = Mode::exclusive, bool jumps_queue = false) {
    if (!(queue_.empty() || jumps_queue) || !admits(mode)) return false;
    hold(mode);
    return true;
  }

  /// Until it is granted, after `try_acquire` has failed.
  Task<> wait(Engine& engine, Mode mode = Mode::exclusive) {
    Ticket ticket;
    ticket.mode = mode;
    Waiter waiter{engine};
    queue_.push_back(ticket);
    co_await waiter.until_done(ticket);
  }

  void release() {
    --holders_;
    while (!queue_.empty() && admits(queue_.front().mode)) {
      hold(queue_.front().mode);
      queue_.pop_front().finish();
    }
  }

 private:
  struct Ticket : Operation, detail::ListLink {
    Mode mode;
  };

  [[nodiscard]] bool admits(Mode mode) const { return holders_ == 0 || (mode == mode_ && mode != Mode::exclusive); }

  void hold(Mode mode) {
    mode_ = mode;
    ++holders_;
  }

  detail::IntrusiveList<Ticket> queue_;
  std::uint32_t holders_ = 0;
  Mode mode_ = Mode::exclusive;
};

}  // namespace smpisim::rma
