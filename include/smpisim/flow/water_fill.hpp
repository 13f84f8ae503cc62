// The max-min level of a single resource.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "smpisim/flow/flow.hpp"

namespace smpisim::detail {

/// What one use asks of the resource: `weight` for each unit of level, up to the level `limit`.
struct Claim {
  double weight;
  double limit;
  Resource* limited_by;  ///< null for the flow's own cap
  Flow* flow;
};

/// The level at which the claims, which together exceed `capacity`, fill it exactly.
///
/// The load is a concave, piecewise-linear function of the level, so Newton's method undershoots once and then climbs
/// to the exact answer, in two or three passes as a rule. `guess` is where it starts.
inline double water_fill(std::span<const Claim> claims, double capacity, double guess) {
  double level = guess;
  for (bool climbing = false;; climbing = true) {
    double limited_load = 0;
    double free_weight = 0;
    double highest_limited = 0;
    double lowest_free = infinity;
    for (const Claim& claim : claims) {
      const bool is_free = claim.limit > level;
      limited_load += is_free ? 0 : claim.weight * claim.limit;
      free_weight += is_free ? claim.weight : 0;
      highest_limited = std::max(highest_limited, is_free ? 0 : claim.limit);
      lowest_free = std::min(lowest_free, is_free ? claim.limit : infinity);
    }
    const double next = free_weight > 0 ? std::max((capacity - limited_load) / free_weight, 0.0) : 0;
    if (climbing && next <= level) return level;
    if (next >= highest_limited && next <= lowest_free) return next;
    level = next;
  }
}

}  // namespace smpisim::detail
