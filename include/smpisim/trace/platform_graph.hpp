// Which hosts and links are next to one another. A platform computes routes and stores no graph, so routes tell.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "smpisim/platform/platform.hpp"

namespace smpisim::detail {

/// Each end is a host's id, or the number of hosts plus a link's id. The lower comes first.
using Neighbours = std::pair<std::uint64_t, std::uint64_t>;

/// Of the routes between all hosts, or on a large platform of those that span a power of two of hosts either way.
inline std::vector<Neighbours> adjacent_pairs(const Platform& platform) {
  constexpr HostId most_for_all_routes = 128;
  const HostId hosts = platform.host_count();
  std::vector<Neighbours> edges;
  Route route;
  const auto add_route = [&](HostId from, HostId to) {
    try {
      platform.route(from, to, route);
    } catch (const InputError&) {
      return;  // these two are not connected
    }
    std::uint64_t previous = from;
    for (const Hop& hop : route.hops()) {
      const std::uint64_t link = std::uint64_t{hosts} + hop.link;
      edges.emplace_back(std::min(previous, link), std::max(previous, link));
      previous = link;
    }
    if (previous != from) edges.emplace_back(to, previous);
  };
  for (HostId span = 1; span < hosts; span += hosts <= most_for_all_routes ? 1 : span) {
    for (HostId host = 0; host < hosts; ++host) {
      add_route(host, (host + span) % hosts);
      add_route((host + span) % hosts, host);
    }
    std::sort(edges.begin(), edges.end());
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  }
  return edges;
}

}  // namespace smpisim::detail
