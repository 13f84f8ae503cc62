// Times bursts in CPU seconds, at nearly the cost of a wall clock.
//
// The thread's CPU clock leaves out preemption, but takes a system call. Being preempted, however, always shows as a
// long interval between two readings of the wall clock, and only after such an interval is the CPU clock consulted.
#pragma once

#include <algorithm>
#include <cstdint>

#include "smpisim/measure/system_clocks.hpp"

namespace smpisim {

template <class Clocks = detail::SystemClocks>
class BurstClock {
 public:
  /// In nanoseconds: too short for an interrupt, a switch to another process and the switch back.
  static constexpr std::int64_t uninterrupted = 3'000;
  /// The two clocks drift apart, so their difference is trusted for no longer than this.
  static constexpr std::int64_t longest_anchor = 1'000'000;

  void start() {
    const std::int64_t now = clocks.wall();
    if (now - latest_ >= uninterrupted || now - wall_anchor_ >= longest_anchor) [[unlikely]] {
      anchor();
    } else {
      latest_ = now;
    }
  }

  /// The seconds since `start` during which this thread was running.
  double stop() {
    const std::int64_t begin = latest_;
    latest_ = clocks.wall();
    std::int64_t length = std::max(latest_ - begin, std::int64_t{0});
    if (length >= uninterrupted) [[unlikely]] {
      length -= std::clamp(absence(), std::int64_t{0}, length);
    }
    return static_cast<double>(length) * 1e-9;
  }

  [[no_unique_address]] Clocks clocks;

 private:
  // The CPU clock is read first, because its system call is a likely place to be preempted.
  [[gnu::noinline]] void anchor() {
    cpu_anchor_ = clocks.cpu();
    latest_ = wall_anchor_ = clocks.wall();
  }

  /// How long the thread did not run between the anchor and the latest reading. Sets a new anchor.
  [[gnu::noinline]] std::int64_t absence() {
    const std::int64_t elapsed = latest_ - wall_anchor_;
    const std::int64_t cpu_before = cpu_anchor_;
    anchor();
    return elapsed - (cpu_anchor_ - cpu_before);
  }

  std::int64_t latest_ = -longest_anchor;
  std::int64_t wall_anchor_ = -longest_anchor;
  std::int64_t cpu_anchor_ = 0;
};

}  // namespace smpisim
