// How messages are sent, and what the calls cost the rank that makes them.
#pragma once

#include <cstddef>

#include "smpisim/base/segment_table.hpp"

namespace smpisim {

struct ProtocolConfig {
  std::size_t eager_below = 0;          ///< smpi/async-small-thresh: smaller messages leave before they are matched
  std::size_t detached_below = 65536;   ///< smpi/send-is-detached-thresh: smaller sends complete when posted
  std::size_t backlog_bytes = 4 << 20;  ///< smpisim/backlog-bytes: how far detached sends get ahead; 0 for no limit
  SegmentTable send_overhead;           ///< smpi/os; a host's property of that name wins, here and below
  SegmentTable isend_overhead;          ///< smpi/ois
  SegmentTable receive_overhead;        ///< smpi/or
  SegmentTable resend_factor{};         ///< smpisim/resend-factor: on the rate of a buffer that is sent again unchanged
};

}  // namespace smpisim
