// Builds any platform, declaration by declaration: zones, hosts, routers, links, clusters and routes.
// A name must be declared before it is used. Each call throws InputError naming the rule that it breaks, after which
// the builder should be dropped.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/platform/cluster.hpp"
#include "smpisim/platform/link_table.hpp"
#include "smpisim/platform/node_directory.hpp"
#include "smpisim/platform/platform.hpp"
#include "smpisim/platform/route_spec.hpp"
#include "smpisim/platform/zone.hpp"
#include "smpisim/platform/zone_checks.hpp"
#include "smpisim/platform/zone_network.hpp"

namespace smpisim {

class PlatformBuilder {
 public:
  /// The unnamed Full zone that holds everything.
  static constexpr ZoneId top = 0;
  static constexpr std::uint32_t max_depth = 1000;

  /// How a host that has no route to itself reaches itself.
  enum class Loopback {
    shared_memory,  ///< as on the built-in platform
    as_simgrid      ///< at 10 GB/s, or through its own links in a Cluster or Vivaldi zone
  };

  explicit PlatformBuilder(Loopback loopback = Loopback::shared_memory) : loopback_{loopback} {}

  ZoneId add_zone(ZoneId parent, const std::string& name, Routing routing) {
    const std::uint32_t depth = open_zone(parent).depth + 1;
    if (depth > max_depth) throw_input_error("zones nest at most ", max_depth, " deep");
    const auto id = static_cast<ZoneId>(tree_.zones.size());
    const Node place = add_member(parent, {.kind = detail::NodeKind::zone, .name = name, .zone = id});
    tree_.zones.push_back({.name = name, .routing = routing, .place = place, .depth = depth});
    legs_declared_.emplace_back();
    return id;
  }

  HostId add_host(ZoneId zone, const std::string& name, HostSpec host = {}, std::optional<Coordinates> at = {}) {
    const Node node = add_member(zone, {.kind = detail::NodeKind::host, .name = name, .coordinates = at});
    return add_hosts(node, {.spec = std::move(host), .prefix = name});
  }

  void add_router(ZoneId zone, const std::string& name, std::optional<Coordinates> at = {}) {
    add_member(zone, {.kind = detail::NodeKind::router, .name = name, .coordinates = at});
  }

  /// The cluster is a zone of that name. A flat one has a router, by default prefix + name + "_router" + suffix;
  /// the gateway to any other is one of its hosts.
  template <Topology Shape>
  ZoneId add_cluster(ZoneId parent, const Shape& shape, const Cluster& cluster, const std::string& router = {}) {
    return add_cluster(parent, std::make_shared<const typename Shape::Network>(shape, cluster, links_.offsets()),
                       cluster, router);
  }

  /// Links belong to no zone.
  void add_link(const Link& link) { links_.add(link); }

  /// For a RouteSpec. A split-duplex link needs a direction, and no other takes one.
  [[nodiscard]] Crossing link(std::string_view name, Direction direction = Direction::none) {
    return links_.crossing(name, direction);
  }

  /// Between two members of a Full, Floyd or Dijkstra zone, or from a host to itself.
  void add_route(ZoneId zone, const RouteSpec& route) {
    const Routing routing = open_zone(zone).routing;
    const detail::RouteEnds ends{tree_, directory_, zone, route};
    ends.require_members();
    const bool to_itself = ends.from.member == ends.to.member;
    if (routing == Routing::none || (!to_itself && (routing == Routing::cluster || routing == Routing::vivaldi))) {
      throw_input_error(tree_.title(zone), " takes no routes: only Full, Floyd and Dijkstra routing do");
    }
    add_leg(zone, ends.from, ends.to, hops_of(route, &Crossing::there));
    if (!route.symmetrical || to_itself) return;
    std::vector<Hop> back = hops_of(route, &Crossing::back);
    std::reverse(back.begin(), back.end());
    add_leg(zone, ends.to, ends.from, back);
  }

  /// A one-way route that overrides all others between two hosts, or two zones, for which `zone` is the lowest that
  /// holds both.
  void add_bypass(ZoneId zone, const RouteSpec& route) {
    Zone& holder = open_zone(zone);
    const detail::RouteEnds ends{tree_, directory_, zone, route};
    ends.require_alike();
    const detail::Leg leg = holder.legs.with_hops(leg_between(ends.from, ends.to), hops_of(route, &Crossing::there));
    if (!holder.bypasses.emplace(std::pair{ends.from.named, ends.to.named}, leg).second) {
      throw_input_error("there is already a bypass from '", route.from, "' to '", route.to, "'");
    }
  }

  /// Gives a host of a Cluster or Vivaldi zone its outgoing and incoming links.
  void attach(ZoneId zone, std::string_view host, const Crossing& up, const Crossing& down) {
    Zone& holder = open_zone(zone);
    if (holder.routing != Routing::cluster && holder.routing != Routing::vivaldi) {
      throw_input_error("hosts have links of their own under Cluster and Vivaldi routing, not in ", tree_.title(zone));
    }
    const Node node = directory_.get(tree_, host);
    if (node.zone != zone || tree_.kind(node) == detail::NodeKind::zone) {
      throw_input_error(tree_.title(node), " is not a host of ", tree_.title(zone));
    }
    detail::Member& member = holder.members[node.member];
    if (member.up) throw_input_error(tree_.title(node), " already has its links");
    member.up = up.there;
    member.down = down.there;
  }

  /// A host of a Cluster or Vivaldi zone, with links link_NAME_UP and link_NAME_DOWN: SimGrid's peer, and each host
  /// of its cabinet.
  struct Access {
    double bandwidth_out = 0;
    double bandwidth_in = 0;
    double latency = 0;
  };
  HostId add_linked_host(ZoneId zone, const std::string& name, HostSpec host, const Access& access,
                         std::optional<Coordinates> at = {}) {
    const HostId id = add_host(zone, name, std::move(host), at);
    const std::string up = "link_" + name + "_UP";
    const std::string down = "link_" + name + "_DOWN";
    add_link({.name = up, .bandwidth = access.bandwidth_out, .latency = access.latency});
    add_link({.name = down, .bandwidth = access.bandwidth_in, .latency = access.latency});
    attach(zone, name, link(up), link(down));
    return id;
  }

  /// The link that every route of a Cluster zone crosses.
  void set_backbone(ZoneId zone, const Crossing& backbone) {
    Zone& holder = open_zone(zone);
    if (holder.routing != Routing::cluster) {
      throw_input_error("a backbone needs Cluster routing, which ", tree_.title(zone), " does not have");
    }
    if (holder.backbone) throw_input_error(tree_.title(zone), " already has a backbone");
    holder.backbone = backbone.there;
  }

  // Profiles given after the declaration. The hosts and links of a cluster are alike, and cannot have their own.

  void set_speed_profile(std::string_view host, std::shared_ptr<const Profile> profile) {
    const std::optional<HostId> id = tree_.hosts->find(host);
    if (!id) throw_input_error(tree_.title(directory_.get(tree_, host)), " is not a host");
    tree_.hosts->set_speed_profile(*id, std::move(profile));
  }
  void set_bandwidth_profile(std::string_view link, const std::shared_ptr<const Profile>& profile) {
    links_.set_profile(link, &LinkSpec::bandwidth_profile, profile);
  }
  void set_latency_profile(std::string_view link, const std::shared_ptr<const Profile>& profile) {
    links_.set_profile(link, &LinkSpec::latency_profile, profile);
  }

  void add_note(std::string note) { notes_.push_back(std::move(note)); }

  /// Tags the declarations that follow, for instance with a line. A DeclarationError from `build` gives the tag back.
  void set_origin(std::size_t origin) { origin_ = origin; }

  [[nodiscard]] Platform build() && {
    if (tree_.hosts->size() == 0) throw DeclarationError{"a platform needs at least one host", origin_};
    directory_.check_clusters(tree_);
    for (ZoneId zone = 0; zone < tree_.zones.size(); ++zone) detail::finish_zone(tree_, directory_, zone, notes_);
    links_.drop_index();

    detail::PlatformDescription description{tree_.hosts, {}, {}, std::move(notes_)};
    const auto cluster = tree_.zones[tree_.group_starts.front().zone].cluster;
    const bool shared_memory = loopback_ == Loopback::shared_memory;
    description.lacks_shared_memory = !shared_memory;
    if (cluster && cluster->host_count() == tree_.hosts->size() && cluster->link_count() == links_.size()) {
      description.summary = detail::summarise(*cluster);
      description.network = cluster;  // the zones around it play no part
    } else {
      description.summary = concat(count_text(tree_.hosts->size(), "host"), " and ", count_text(links_.size(), "link"),
                                   " in ", count_text(std::max<std::size_t>(tree_.zones.size() - 1, 1), "zone"));
      description.network = std::make_shared<detail::ZoneNetwork>(std::move(tree_), std::move(links_), shared_memory);
    }
    Platform platform{std::move(description)};
    if (shared_memory) platform.set_loopback(shared_memory_bandwidth, shared_memory_latency);
    return platform;
  }

 private:
  using Node = detail::Node;
  using Zone = detail::Zone;
  using End = detail::RouteEnds::End;

  Zone& open_zone(ZoneId zone) {
    if (zone >= tree_.zones.size()) throw_input_error("there is no zone ", zone);
    if (tree_.zones[zone].cluster) throw_input_error("nothing can be added to cluster '", tree_.zones[zone].name, "'");
    return tree_.zones[zone];
  }

  Node add_member(ZoneId zone, detail::Member member) {
    std::vector<detail::Member>& members = open_zone(zone).members;
    directory_.require_unused(tree_, member.name);
    const Node node{zone, static_cast<std::uint32_t>(members.size())};
    if (member.kind != detail::NodeKind::host) directory_.add(member.name, node);
    member.origin = origin_;
    member.gateway = node;
    members.push_back(std::move(member));
    return node;
  }

  HostId add_hosts(Node first, detail::HostGroup group) {
    const HostId id = tree_.hosts->add(std::move(group));
    tree_.group_starts.push_back(first);
    return id;
  }

  ZoneId add_cluster(ZoneId parent, const std::shared_ptr<const detail::ClusterNetwork>& network,
                     const Cluster& cluster, const std::string& router) {
    const ZoneId id = add_zone(parent, cluster.name, Routing::cluster);
    Zone& zone = tree_.zones[id];
    zone.cluster = network;
    zone.first_host = add_hosts({id, 0}, detail::hosts_of(cluster, *network));
    links_.add(network);
    if (network->has_router()) {
      zone.router_name = router.empty() ? cluster.prefix + cluster.name + "_router" + cluster.suffix : router;
      directory_.require_unused(tree_, zone.router_name);
      directory_.add(zone.router_name, {id, network->host_count()});
    }
    return id;
  }

  static std::vector<Hop> hops_of(const RouteSpec& route, Hop Crossing::* way) {
    std::vector<Hop> hops;
    hops.reserve(route.links.size());
    for (const Crossing& crossing : route.links) hops.push_back(crossing.*way);
    return hops;
  }

  static detail::Leg leg_between(const End& from, const End& to) {
    return {.from = from.member.member, .to = to.member.member, .start = from.gateway, .end = to.gateway};
  }

  void add_leg(ZoneId zone, const End& from, const End& to, const std::vector<Hop>& hops) {
    if (!legs_declared_[zone].insert((std::uint64_t{from.member.member} << 32U) | to.member.member).second) {
      throw_input_error("there is already a route from ", tree_.title(from.member), " to ", tree_.title(to.member),
                        " (a route also declares the way back, unless it is not symmetrical)");
    }
    tree_.zones[zone].legs.add(leg_between(from, to), hops);
  }

  Loopback loopback_;
  detail::ZoneTree tree_;
  detail::NodeDirectory directory_;
  detail::LinkTable links_;
  std::vector<std::unordered_set<std::uint64_t>> legs_declared_ = decltype(legs_declared_)(1);  ///< by zone
  std::vector<std::string> notes_;
  std::size_t origin_ = 0;
};

}  // namespace smpisim
