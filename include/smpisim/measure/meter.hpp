// What the call boundary knows of measurement. A burst is the code that a rank runs between two calls.
#pragma once

#include <cstdint>

#include "smpisim/base/location.hpp"

namespace smpisim {

/// Bursts never overlap: each `start` is followed by a `pause` or the `stop` of the same rank.
class Meter {
 public:
  virtual void start(std::uint32_t rank) = 0;

  /// Leaves out what follows, until the next `start`, without ending the burst.
  virtual void pause(std::uint32_t rank) = 0;

  /// Returns the flops that the burst is worth. `after` is the call that it followed, and `before` the one that ends
  /// it.
  virtual double stop(std::uint32_t rank, Location after, Location before) = 0;

  // While paused, these remove and replace the work of the burst so far: seconds if timed, flops if counted.
  virtual double take_work() = 0;
  virtual void set_work(double work) = 0;

  // A caller that knows where the rank's own code really ends and begins says so with these two. Nothing between them
  // is measured, whichever bursts stop and start meanwhile.

  /// Returns the seconds that were timed since the meter last began to run.
  virtual double hold() = 0;
  virtual void release() = 0;
  [[nodiscard]] bool is_held() const { return is_held_; }

  /// `call` only holds and releases, as that caller does. What a loop of it measures is taken off every burst.
  virtual void set_empty_call(void (*call)()) = 0;

 protected:
  ~Meter() = default;

  bool is_held_ = false;
};

}  // namespace smpisim
