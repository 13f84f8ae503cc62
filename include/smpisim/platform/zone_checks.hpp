// What is done to each zone once all of a platform is declared: the last checks, and the indexes that routing needs.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/platform/node_directory.hpp"
#include "smpisim/platform/zone.hpp"

namespace smpisim::detail {

inline void check_cluster_zone(const Zone& zone) {
  for (const Member& member : zone.members) {
    if (member.kind != NodeKind::host || member.up) continue;
    throw DeclarationError{concat("host '", member.name, "' has no link: zone '", zone.name,
                                  "' has Cluster routing, so each of its hosts needs a host_link"),
                           member.origin};
  }
}

/// A member that is a zone takes the coordinates of the router that is named after it.
inline void place_vivaldi_members(const ZoneTree& tree, const NodeDirectory& directory, Zone& zone) {
  if (zone.members.size() < 2) return;
  for (Member& member : zone.members) {
    if (member.kind == NodeKind::zone) {
      const std::optional<Node> router = directory.find(tree, "router_" + member.name);
      if (!router || tree.kind(*router) == NodeKind::zone || !tree.member_holding(member.zone, *router)) {
        throw DeclarationError{concat("zone '", member.name, "' needs a router named 'router_", member.name,
                                      "', its gateway to Vivaldi zone '", zone.name, "'"),
                               member.origin};
      }
      member.gateway = *router;
      const Zone& holder = tree.zones[router->zone];
      if (!holder.cluster) member.coordinates = holder.members[router->member].coordinates;
    }
    if (member.coordinates) continue;
    throw DeclarationError{
        concat(tree.title(member.gateway), " needs coordinates, since zone '", zone.name, "' has Vivaldi routing"),
        member.origin};
  }
}

/// Such a platform is valid as long as no message needs those members, so this is a note and not an error.
inline void note_isolated_members(const ZoneTree& tree, ZoneId id, std::vector<std::string>& notes) {
  const Zone& zone = tree.zones[id];
  std::vector<bool> reached(zone.members.size());
  for (const Leg& leg : zone.legs.legs()) {
    if (leg.from != leg.to) reached[leg.from] = reached[leg.to] = true;
  }
  for (const auto& bypass : zone.bypasses) reached[bypass.second.from] = reached[bypass.second.to] = true;
  std::vector<Node> isolated;
  for (std::uint32_t member = 0; member < reached.size(); ++member) {
    if (!reached[member] && zone.members[member].kind != NodeKind::router) isolated.push_back({id, member});
  }
  if (isolated.empty() || reached.size() < 2) return;
  notes.push_back(concat("no route of ", tree.title(id), " reaches ", tree.title(isolated.front()),
                         isolated.size() > 1 ? concat(", nor ", isolated.size() - 1, " more of its members") : ""));
}

inline void find_shortest_paths(const ZoneTree& tree, Zone& zone) {
  using Method = ShortestPaths::Method;
  try {
    zone.paths.emplace(zone.routing == Routing::floyd ? Method::floyd : Method::dijkstra, zone.members.size(),
                       zone.legs.legs());
  } catch (const InputError& error) {
    throw DeclarationError{error.what(), tree.zones[zone.place.zone].members[zone.place.member].origin};
  }
}

inline void finish_zone(ZoneTree& tree, const NodeDirectory& directory, ZoneId id, std::vector<std::string>& notes) {
  Zone& zone = tree.zones[id];
  if (zone.cluster) {
    for (const std::string& note : zone.cluster->notes()) notes.push_back(note);
    return;
  }
  zone.legs.index(zone.members.size());
  switch (zone.routing) {
    case Routing::floyd:
    case Routing::dijkstra:
      find_shortest_paths(tree, zone);
      [[fallthrough]];
    case Routing::full:
      return note_isolated_members(tree, id, notes);
    case Routing::cluster:
      return check_cluster_zone(zone);
    case Routing::vivaldi:
      return place_vivaldi_members(tree, directory, zone);
    case Routing::none:
      return;
  }
}

}  // namespace smpisim::detail
