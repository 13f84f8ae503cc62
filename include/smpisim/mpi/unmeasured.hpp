// Leaves a stretch of a rank's code out of its time and its counters.
#pragma once

#include "smpisim/mpi/rank.hpp"

namespace smpisim {

/// The rank is not measured while this lives, and must make no call. It may be nested.
class [[nodiscard]] Unmeasured {
 public:
  explicit Unmeasured(Rank& rank)
      : boundary_{detail::endpoint_of(rank).boundary()}, was_running_{boundary_.pause_burst()} {}
  Unmeasured(const Unmeasured&) = delete;
  Unmeasured& operator=(const Unmeasured&) = delete;
  ~Unmeasured() noexcept(false) {
    if (was_running_) boundary_.resume_burst();
  }

 private:
  detail::CallBoundary& boundary_;
  bool was_running_;
};

}  // namespace smpisim
