// One message's time, item by item, with the network to itself and its receive already posted.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "smpisim/base/linkage.hpp"
#include "smpisim/config/config.hpp"
#include "smpisim/platform/platform.hpp"

namespace smpisim {

struct MessageCost {
  struct Item {
    std::string name;
    double seconds;
    std::string reason;  ///< the figures that it comes from, and the option that sets it
  };

  std::string protocol;
  std::vector<std::string> route;  ///< a line for each link
  std::vector<Item> items;         ///< they sum to `seconds`; a correction that changes nothing is left out
  double seconds = 0;              ///< until the receive returns, as simulated
  double sender_seconds = 0;       ///< until the send returns
};

/// Simulates a blocking standard send at time 0. Throws InputError if there is no route.
SMPISIM_INLINE MessageCost cost_of_message(Platform platform, Config config, HostId from, HostId to, std::size_t bytes);

SMPISIM_INLINE std::string message_cost_text(const MessageCost& cost);

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/analysis/message_cost.ipp"
#endif
