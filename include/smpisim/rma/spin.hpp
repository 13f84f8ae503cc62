// Tells a loop that waits for memory to change from ordinary use. Looking at one's own memory is free, so such a loop
// would otherwise keep the clock, and with it every other rank, standing still.
#pragma once

#include <algorithm>
#include <cstdint>

#include "smpisim/kernel/task.hpp"
#include "smpisim/kernel/waiter.hpp"

namespace smpisim::rma {

class Spin {
 public:
  static constexpr std::uint32_t free_polls = 64;
  static constexpr std::uint32_t timed_polls = 10'000;
  static constexpr double seconds_per_poll = 1e-8;

  /// Counts a call that may take no time. A sweep through new `place`s is not a spin. Returns whether to `pause`.
  bool note_poll(double now, std::int64_t place) {
    if (now != time_) {
      time_ = now;
      lowest_ = highest_ = place;
      polls_ = 0;
    } else if (place < lowest_ || place > highest_) {
      lowest_ = std::min(lowest_, place);
      highest_ = std::max(highest_, place);
      polls_ = 0;
    }
    if (!is_stuck()) ++polls_;
    return polls_ > free_polls;
  }

  /// The rank has written or sent something.
  void note_progress() { polls_ = 0; }

  /// Whether a pause now lasts until anything else happens.
  [[nodiscard]] bool is_stuck() const { return polls_ > timed_polls; }

  Task<> pause(Engine& engine) {
    Waiter waiter{engine};
    if (is_stuck()) {
      co_await waiter.next_instant();
    } else {
      co_await waiter.delay(seconds_per_poll);
    }
    time_ = engine.now();
  }

 private:
  double time_ = -1;
  std::int64_t lowest_ = 0;
  std::int64_t highest_ = 0;
  std::uint32_t polls_ = 0;
};

}  // namespace smpisim::rma
