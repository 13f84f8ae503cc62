// The two real clocks that bursts are timed with, both in nanoseconds.
#pragma once

#include <cstdint>
#include <ctime>

namespace smpisim::detail {

inline std::int64_t read_system_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

#ifdef __x86_64__

/// The processor's time-stamp counter, which costs half as much as the monotonic clock. Its rate is measured against
/// that clock, to about 0.05%.
class WallClock {
 public:
  [[gnu::cold]] WallClock() : origin_{read_both()} {
    constexpr std::int64_t calibration = 100'000;
    Reading later = origin_;
    while (later.nanoseconds - origin_.nanoseconds < calibration) later = read_both();
    tick_ =
        static_cast<double>(later.nanoseconds - origin_.nanoseconds) / static_cast<double>(later.ticks - origin_.ticks);
  }

  [[nodiscard]] std::int64_t now() const {
    return static_cast<std::int64_t>(static_cast<double>(ticks() - origin_.ticks) * tick_);
  }

 private:
  struct Reading {
    std::int64_t ticks;
    std::int64_t nanoseconds;
  };

  /// Without the fence the counter is read while the end of a short burst is still being executed.
  static std::int64_t ticks() {
    __builtin_ia32_lfence();
    return static_cast<std::int64_t>(__builtin_ia32_rdtsc());
  }

  /// The quickest of a few tries, as any one may be interrupted.
  static Reading read_both() {
    Reading best{};
    std::int64_t shortest = INT64_MAX;
    for (int attempt = 0; attempt < 5; ++attempt) {
      const std::int64_t before = ticks();
      const std::int64_t nanoseconds = read_system_clock(CLOCK_MONOTONIC);
      const std::int64_t length = ticks() - before;
      if (length >= shortest) continue;
      shortest = length;
      best = {before + length / 2, nanoseconds};
    }
    return best;
  }

  Reading origin_;
  double tick_ = 0;
};

#else

struct WallClock {
  static std::int64_t now() { return read_system_clock(CLOCK_MONOTONIC); }
};

#endif

struct SystemClocks {
  static std::int64_t wall() {
    static const WallClock clock;
    return clock.now();
  }
  static std::int64_t cpu() { return read_system_clock(CLOCK_THREAD_CPUTIME_ID); }
};

}  // namespace smpisim::detail
