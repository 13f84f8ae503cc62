// Simulated counters of each host's network interface (ETH0) and loopback (LO), which all of its ranks see alike.
// They cost nothing until one is asked for, and count from then on.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "smpisim/base/linkage.hpp"
#include "smpisim/mpi/rank.hpp"

namespace smpisim {

inline constexpr std::array<std::string_view, 8> network_events{"ETH0_TX_BYTES",   "ETH0_TX_PACKETS", "ETH0_RX_BYTES",
                                                                "ETH0_RX_PACKETS", "LO_TX_BYTES",     "LO_TX_PACKETS",
                                                                "LO_RX_BYTES",     "LO_RX_PACKETS"};

/// The index in `network_events` of a name, which may also be spelt as by PAPI's net component: net:::lo:rx:bytes.
SMPISIM_INLINE std::optional<std::size_t> find_network_event(std::string_view name);

/// Brings the rank's totals of these events up to date.
SMPISIM_INLINE void update_network_counters(const Rank& rank);

/// Has every rank count a network event, or one of the counter source, from now on, unless it already does. Gives the
/// event's index among the totals, or throws InputError. A rank that calls this must be Unmeasured.
SMPISIM_INLINE std::size_t count_event(World& world, const std::string& name);

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/mpi/network_counters.ipp"
#endif
