// A declared route, and the rules that its ends and gateways must follow.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/platform/link_table.hpp"
#include "smpisim/platform/node_directory.hpp"
#include "smpisim/platform/zone.hpp"

namespace smpisim {

struct RouteSpec {
  std::string from{};
  std::string to{};
  std::vector<Crossing> links{};  ///< from PlatformBuilder::link
  std::string from_gateway{};     ///< for an end that is a zone: the host or router in it where the links start
  std::string to_gateway{};
  bool symmetrical = true;  ///< declares the way back too; a bypass never does
};

namespace detail {

/// The ends of a route that `zone` declares.
class RouteEnds {
 public:
  struct End {
    Node named;
    Node member;   ///< of `zone`: the named node, or the zone that holds it
    Node gateway;  ///< where the links start or stop
  };

  RouteEnds(const ZoneTree& tree, const NodeDirectory& directory, ZoneId zone, const RouteSpec& route)
      : tree_{tree}, directory_{directory}, zone_{zone}, from{locate(route.from)}, to{locate(route.to)} {
    if (route.links.empty()) throw_input_error("a route needs at least one link");
    from.gateway = gateway_of(from.named, route.from_gateway, to.named);
    to.gateway = gateway_of(to.named, route.to_gateway, from.named);
    const bool loopback =
        from.named == to.named && from.named == from.member && tree.kind(from.named) != NodeKind::zone;
    if (from.member == to.member && !loopback) {
      throw_input_error("both ends of this route are in ", tree.title(from.member), ", so ", tree.title(zone),
                        " cannot declare it");
    }
  }

  /// An ordinary route joins members. A router inside a member may stand for it, as its gateway.
  void require_members() const {
    for (const End& end : {from, to}) {
      if (end.named == end.member || tree_.kind(end.named) == NodeKind::router) continue;
      throw_input_error(tree_.title(end.named), " is not a member of ", tree_.title(zone_), ": route to ",
                        tree_.title(end.member), ", which holds it, through a gateway, or declare a bypass");
    }
  }

  void require_alike() const {
    if ((tree_.kind(from.named) == NodeKind::zone) == (tree_.kind(to.named) == NodeKind::zone)) return;
    throw_input_error("a bypass joins two zones, or two hosts or routers, not ", tree_.title(from.named), " and ",
                      tree_.title(to.named));
  }

 private:
  [[nodiscard]] End locate(const std::string& name) const {
    const Node node = directory_.get(tree_, name);
    const std::optional<Node> member = tree_.member_holding(zone_, node);
    if (!member) {
      throw_input_error(tree_.title(node), " is in ", tree_.title(node.zone), ", outside ", tree_.title(zone_),
                        ", which declares this route");
    }
    return {node, *member, node};
  }

  [[nodiscard]] bool holds(Node holder, Node node) const {
    return node != holder && tree_.member_holding(holder.zone, node) == holder;
  }

  [[nodiscard]] Node gateway_of(Node end, const std::string& name, Node other_end) const {
    if (tree_.kind(end) != NodeKind::zone) {
      if (name.empty() || name == tree_.name(end)) return end;
      throw_input_error(tree_.title(end), " is not a zone, so it takes no gateway");
    }
    if (name.empty()) {
      throw_input_error("a route that ends at ", tree_.title(end), " needs a gateway in it (a zoneRoute has them)");
    }
    const Node gateway = directory_.get(tree_, name);
    if (tree_.kind(gateway) == NodeKind::zone) {
      throw_input_error("a gateway is a host or a router, but '", name, "' is a zone");
    }
    if (holds(end, gateway)) return gateway;
    throw_input_error("the gateway of ", tree_.title(end), " must be inside it, but ", tree_.title(gateway),
                      " belongs to ", tree_.title(gateway.zone),
                      holds(other_end, gateway) ? ", at the other end: are the two gateways swapped?" : "");
  }

  const ZoneTree& tree_;
  const NodeDirectory& directory_;
  ZoneId zone_;

 public:
  End from;
  End to;
};

}  // namespace detail
}  // namespace smpisim
