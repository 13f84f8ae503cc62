// Where a transfer goes, and what that alone makes it cost.
#pragma once

#include <span>

#include "smpisim/base/units.hpp"
#include "smpisim/platform/route.hpp"

namespace smpisim {

/// The figures of one transfer that do not depend on other traffic.
struct TransferTerms {
  double wire_bytes = 0;     ///< payload and envelope
  double route_latency = 0;  ///< the sum over the links, in seconds
  double latency_factor = 1;
  double bandwidth_factor = 1;
  double latency = 0;            ///< the length of the latency phase
  double narrowest = infinity;   ///< the least bandwidth on the route
  double window_cap = infinity;  ///< the share that the TCP window allows
  double penalty = 1;            ///< flows that meet get shares in inverse proportion to this
  bool varies = false;           ///< whether a bandwidth on the route, or on the way back, follows a profile
};

struct TransferPath {
  TransferTerms terms;
  std::span<const Hop> route;
  std::span<const Hop> return_route;  ///< empty without cross-traffic
};

}  // namespace smpisim
