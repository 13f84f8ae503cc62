// Zones, and the tree that they form. A zone's members are hosts, routers and other zones, or it is one cluster.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/platform/cluster.hpp"
#include "smpisim/platform/host_table.hpp"
#include "smpisim/platform/leg_table.hpp"
#include "smpisim/platform/shortest_paths.hpp"

namespace smpisim {

enum class Routing {
  full,      ///< the declared routes and no others
  floyd,     ///< the chain of declared routes with the fewest links, all found at load
  dijkstra,  ///< likewise, found on demand
  cluster,   ///< the source's up link, the backbone, the target's down link
  vivaldi,   ///< likewise with no backbone, plus a latency given by coordinates
  none
};

/// In milliseconds. `z` is a height above the plane, which a message climbs down and up.
struct Coordinates {
  double x = 0;
  double y = 0;
  double z = 0;
};

namespace detail {

enum class NodeKind { host, router, zone };

constexpr const char* kind_name(NodeKind kind) {
  if (kind == NodeKind::host) return "host";
  return kind == NodeKind::router ? "router" : "zone";
}

struct Member {
  NodeKind kind = NodeKind::host;
  std::string name{};
  std::optional<Coordinates> coordinates{};
  std::size_t origin = 0;  ///< see PlatformBuilder::set_origin
  ZoneId zone = 0;         ///< which one it is, if it is a zone
  Node gateway{};          ///< itself, or for a zone within a Vivaldi zone, the router that stands for it
  std::optional<Hop> up{};
  std::optional<Hop> down{};
};

struct Zone {
  std::string name{};
  Routing routing = Routing::full;
  Node place{};  ///< in its parent
  std::uint32_t depth = 0;

  std::vector<Member> members{};
  LegTable legs{};
  std::map<std::pair<Node, Node>, Leg> bypasses{};
  std::optional<Hop> backbone{};
  std::optional<ShortestPaths> paths{};

  // A cluster lists no members: they are its hosts, by index, then its router.
  std::shared_ptr<const ClusterNetwork> cluster{};
  HostId first_host = 0;
  std::string router_name{};
};

/// Zone 0 is an unnamed root, which holds the top-level zones.
struct ZoneTree {
  std::vector<Zone> zones = std::vector<Zone>(1);
  std::shared_ptr<HostTable> hosts = std::make_shared<HostTable>();
  std::vector<Node> group_starts;  ///< the first host of each group of `hosts`

  [[nodiscard]] Node node_of(HostId host) const {
    const std::size_t group = hosts->group_index(host);
    return {group_starts[group].zone, group_starts[group].member + (host - hosts->groups()[group].first)};
  }

  [[nodiscard]] NodeKind kind(Node node) const {
    const Zone& zone = zones[node.zone];
    if (!zone.cluster) return zone.members[node.member].kind;
    return node.member < zone.cluster->host_count() ? NodeKind::host : NodeKind::router;
  }

  [[nodiscard]] std::string name(Node node) const {
    const Zone& zone = zones[node.zone];
    if (!zone.cluster) return zone.members[node.member].name;
    return kind(node) == NodeKind::host ? hosts->name(zone.first_host + node.member) : zone.router_name;
  }

  /// Such as "router 'r'".
  [[nodiscard]] std::string title(Node node) const { return concat(kind_name(kind(node)), " '", name(node), "'"); }
  [[nodiscard]] std::string title(ZoneId zone) const {
    return zone == 0 ? "the top level" : concat("zone '", zones[zone].name, "'");
  }

  /// The member of `zone` that is `node` or holds it.
  [[nodiscard]] std::optional<Node> member_holding(ZoneId zone, Node node) const {
    while (zones[node.zone].depth > zones[zone].depth) node = zones[node.zone].place;
    return node.zone == zone ? std::optional{node} : std::nullopt;
  }

  /// Replaces each node by the member that holds it in the lowest zone that holds both.
  void lift_to_common_zone(Node& one, Node& other) const {
    while (one.zone != other.zone) {
      Node& deeper = zones[one.zone].depth > zones[other.zone].depth ? one : other;
      deeper = zones[deeper.zone].place;
    }
  }
};

}  // namespace detail
}  // namespace smpisim
