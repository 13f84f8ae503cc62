// Routing through a tree of zones. The lowest zone that holds both ends gives legs between its members; the gaps
// between an end and a gateway, or between two gateways of one member, are routed in the same way, one level down.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/platform/link_table.hpp"
#include "smpisim/platform/network.hpp"
#include "smpisim/platform/zone.hpp"

namespace smpisim::detail {

class ZoneNetwork final : public Network {
 public:
  /// With `shared_memory`, Cluster and Vivaldi zones use the implicit loopback too.
  ZoneNetwork(ZoneTree tree, LinkTable links, bool shared_memory)
      : tree_{std::move(tree)}, links_{std::move(links)}, shared_memory_{shared_memory} {}

  void route(HostId from, HostId to, Route& route, RoutingState& state) const override {
    auto& scratch = state.caches.get<Scratch>();
    scratch.legs.clear();
    const Trip trip{from, to, route, state, scratch};
    connect(trip, tree_.node_of(from), tree_.node_of(to));
  }

  [[nodiscard]] bool loops_through_network(HostId host) const override {
    const Node node = tree_.node_of(host);
    const Zone& zone = tree_.zones[node.zone];
    if (zone.cluster) return zone.cluster->loops_through_network(node.member);
    return loops_through_star(zone, node.member);
  }

  [[nodiscard]] LinkId link_count() const override { return links_.size(); }
  [[nodiscard]] std::string link_name(LinkId link) const override { return links_.name(link); }
  [[nodiscard]] const LinkSpec& link_spec(LinkId link) const override { return links_.spec(link); }

 private:
  struct Scratch {
    std::vector<const Leg*> legs;             ///< still to follow, the next one last
    std::vector<ShortestPaths::Cache> paths;  ///< by zone
  };

  struct Trip {
    HostId from;
    HostId to;
    Route& route;
    RoutingState& state;
    Scratch& scratch;
  };

  /// Each recursive call is in a lower zone, and the builder limits their depth.
  void connect(const Trip& trip, Node start, Node end) const {
    Node from = start;
    Node to = end;
    tree_.lift_to_common_zone(from, to);
    const Zone& zone = tree_.zones[from.zone];
    if (zone.cluster) return zone.cluster->route(from.member, to.member, trip.route, trip.state);
    if (!zone.bypasses.empty() && take_bypass(trip, zone, start, end)) return;
    if (zone.routing == Routing::none) fail(trip, concat(tree_.title(from.zone), " has no routing"));
    if (start == end) return loop_back(trip, zone, start.member);

    Node here = start;
    if (zone.paths) {
      follow_path(trip, from, to, here);
    } else if (zone.routing == Routing::full) {
      const Leg* const leg = zone.legs.find(from.member, to.member);
      if (leg == nullptr) fail_between(trip, "declares no route", from, to);
      follow(trip, zone, *leg, here);
    } else {
      const Member& source = zone.members[from.member];
      const Member& target = zone.members[to.member];
      if (zone.routing == Routing::cluster && (source.kind == NodeKind::zone || target.kind == NodeKind::zone)) {
        fail_between(trip, "has Cluster routing, which gives no route", from, to);
      }
      bridge(trip, here, source.gateway);
      cross_star(zone, source, target, trip.route);
      here = target.gateway;
    }
    bridge(trip, here, end);
  }

  void bridge(const Trip& trip, Node start, Node end) const {
    if (start != end) connect(trip, start, end);
  }

  void follow(const Trip& trip, const Zone& zone, const Leg& leg, Node& here) const {
    bridge(trip, here, leg.start);
    zone.legs.append(leg, trip.route);
    here = leg.end;
  }

  void follow_path(const Trip& trip, Node from, Node to, Node& here) const {
    const Zone& zone = tree_.zones[from.zone];
    std::vector<const Leg*>& legs = trip.scratch.legs;
    const std::size_t outer = legs.size();
    trip.scratch.paths.resize(tree_.zones.size());
    if (!zone.paths || !zone.paths->push_path(from.member, to.member, legs, trip.scratch.paths[from.zone])) {
      fail_between(trip, "has no chain of routes", from, to);
    }
    while (legs.size() > outer) {
      const Leg& leg = *legs.back();
      legs.pop_back();
      follow(trip, zone, leg, here);
    }
  }

  bool take_bypass(const Trip& trip, const Zone& zone, Node start, Node end) const {
    if (const auto direct = zone.bypasses.find({start, end}); direct != zone.bypasses.end()) {
      zone.legs.append(direct->second, trip.route);
      return true;
    }
    const Leg* const leg = find_zone_bypass(zone, start, end);
    if (leg == nullptr) return false;
    // Not `bridge`: as in SimGrid, a host that is itself the gateway adds its route to itself.
    connect(trip, start, leg->start);
    zone.legs.append(*leg, trip.route);
    connect(trip, leg->end, end);
    return true;
  }

  /// Among the zones around each end, prefers the pair whose outer one is innermost, then likewise for the other.
  [[nodiscard]] const Leg* find_zone_bypass(const Zone& zone, Node start, Node end) const {
    const Leg* best = nullptr;
    std::pair<int, int> best_rank;
    int out = 0;
    for (Node source = start; tree_.zones[source.zone].depth > zone.depth; ++out) {
      source = tree_.zones[source.zone].place;
      int in = 0;
      for (Node target = end; tree_.zones[target.zone].depth > zone.depth; ++in) {
        target = tree_.zones[target.zone].place;
        const auto found = zone.bypasses.find({source, target});
        const std::pair rank{std::max(out, in), std::min(out, in)};
        if (found == zone.bypasses.end() || (best != nullptr && rank >= best_rank)) continue;
        best = &found->second;
        best_rank = rank;
      }
    }
    return best;
  }

  [[nodiscard]] bool loops_through_star(const Zone& zone, std::uint32_t member) const {
    return !shared_memory_ && zone.members[member].up && zone.legs.find(member, member) == nullptr;
  }

  void loop_back(const Trip& trip, const Zone& zone, std::uint32_t member) const {
    if (const Leg* const leg = zone.legs.find(member, member)) return zone.legs.append(*leg, trip.route);
    const Member& host = zone.members[member];
    const bool climbs =
        !shared_memory_ && zone.routing == Routing::vivaldi && host.coordinates && host.coordinates->z != 0;
    if (climbs || loops_through_star(zone, member)) return cross_star(zone, host, host, trip.route);
    trip.route.append(trip.state.implicit_loopback());
  }

  static void cross_star(const Zone& zone, const Member& source, const Member& target, Route& route) {
    const std::size_t first = route.hops().size();
    for (const std::optional<Hop>& hop : {source.up, zone.backbone, target.down}) {
      const auto crossed = route.hops().subspan(first);
      if (hop && std::none_of(crossed.begin(), crossed.end(), [&](const Hop& old) { return old.link == hop->link; })) {
        route.append(*hop);
      }
    }
    if (zone.routing == Routing::vivaldi && source.coordinates && target.coordinates) {
      const Coordinates& one = *source.coordinates;
      const Coordinates& other = *target.coordinates;
      route.extra_latency +=
          (std::hypot(one.x - other.x, one.y - other.y) + std::abs(one.z) + std::abs(other.z)) / 1000;
    }
  }

  [[noreturn]] void fail_between(const Trip& trip, const char* lack, Node from, Node to) const {
    fail(trip, concat(tree_.title(from.zone), ' ', lack, " from ", tree_.title(from), " to ", tree_.title(to)));
  }

  [[noreturn]] void fail(const Trip& trip, const std::string& reason) const {
    throw_input_error("no route from host '", tree_.hosts->name(trip.from), "' to host '", tree_.hosts->name(trip.to),
                      "': ", reason);
  }

  ZoneTree tree_;
  LinkTable links_;
  bool shared_memory_;
};

}  // namespace smpisim::detail
