// Leaves a stretch of a rank's code out of its time and its counters.
#pragma once

#include "smpisim/mpi/caller.hpp"

namespace smpisim {

/// The rank is not measured while this lives, and must make no call. It may be nested.
class [[nodiscard]] Unmeasured {
 public:
  explicit Unmeasured(Caller& rank) : rank_{rank}, was_running_{rank.pause_burst()} {}
  Unmeasured(const Unmeasured&) = delete;
  Unmeasured& operator=(const Unmeasured&) = delete;
  ~Unmeasured() noexcept(false) {
    if (was_running_) rank_.resume_burst();
  }

 private:
  Caller& rank_;
  bool was_running_;
};

}  // namespace smpisim
