// A dragonfly in the manner of Cray's Cascade, with minimal routing. "Green" cables join the routers of a chassis,
// "black" ones the same blade of two chassis, and "blue" ones two groups.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "smpisim/base/error.hpp"
#include "smpisim/platform/cluster.hpp"
#include "smpisim/platform/divisor.hpp"

namespace smpisim {

namespace detail {
class DragonflyNetwork;
}

/// Each count of cables multiplies the bandwidth of one link.
struct Dragonfly {
  using Network = detail::DragonflyNetwork;

  int groups = 1;  ///< no more than routers_per_chassis
  int cables_between_groups = 1;
  int chassis_per_group = 1;
  int cables_between_chassis = 1;
  int routers_per_chassis = 1;
  int cables_between_routers = 1;
  int hosts_per_router = 1;
};

namespace detail {

class DragonflyNetwork final : public ClusterNetwork {
 public:
  DragonflyNetwork(const Dragonfly& shape, const Cluster& cluster, const ClusterOffsets& offsets)
      : ClusterNetwork{cluster, size_of(shape), offsets},
        groups_{static_cast<std::uint32_t>(shape.groups)},
        chassis_{shape.chassis_per_group},
        blades_{shape.routers_per_chassis},
        hosts_{shape.hosts_per_router},
        green_per_chassis_{static_cast<std::uint32_t>(pairs(blades_.value()))},
        black_per_group_{static_cast<std::uint32_t>(pairs(chassis_.value())) * blades_.value()},
        first_black_{host_count() + groups_ * chassis_.value() * green_per_chassis_},
        first_blue_{first_black_ + groups_ * black_per_group_},
        green_{cluster.bandwidth * shape.cables_between_routers, cluster.latency},
        black_{cluster.bandwidth * shape.cables_between_chassis, cluster.latency},
        blue_{cluster.bandwidth * shape.cables_between_groups, cluster.latency},
        earlier_cables_{offsets.dragonfly_cables} {
    require_positive(std::max({green_.bandwidth, black_.bandwidth, blue_.bandwidth}),
                     "the bandwidth of parallel cables");
  }

  void route(HostId from, HostId to, Route& route, RoutingState& /*state*/) const override {
    if (loops_back(from, to, route)) return;
    Walk walk{*this, route, 15};
    Router here = router_of(from);
    const Router target = router_of(to);
    walk.limiter(from);
    walk.cable(from, up);
    if (here.group != target.group) {
      // The cable to group g leaves from blade g of chassis 0.
      if (here.blade != target.group) change_blade(walk, here, target.group);
      if (here.chassis != 0) change_chassis(walk, here, 0);
      walk.cable(first_blue_ + pair_index(here.group, target.group, groups_), way(here.group, target.group), blue_);
      walk.limiter(node_of(here));
      here = {.group = target.group, .chassis = 0, .blade = here.group};
    }
    if (here.blade != target.blade) {
      change_blade(walk, here, target.blade);
      here.chassis = 0;  // as SimGrid does, whichever chassis the cable was in
    }
    if (here.chassis != target.chassis) change_chassis(walk, here, target.chassis);
    walk.limiter(node_of(target));
    walk.cable(to, down);
    walk.limiter(to);
  }

  [[nodiscard]] std::string shape() const override { return concat(groups_, "-group dragonfly"); }

  void advance(ClusterOffsets& offsets) const override {
    ClusterNetwork::advance(offsets);
    offsets.dragonfly_cables += cable_count();
  }

 private:
  struct Router {
    std::uint32_t group;
    std::uint32_t chassis;
    std::uint32_t blade;
  };

  static constexpr std::uint64_t pairs(std::uint64_t count) { return count * (count - 1) / 2; }
  static constexpr Direction way(std::uint32_t from, std::uint32_t to) { return from < to ? up : down; }

  /// Among the pairs of `count` things, ordered by their lower member, then their higher.
  static constexpr std::uint32_t pair_index(std::uint32_t one, std::uint32_t other, std::uint32_t count) {
    const std::uint64_t low = std::min(one, other);
    return static_cast<std::uint32_t>(low * (2 * std::uint64_t{count} - low - 3) / 2 + std::max(one, other) - 1);
  }

  static constexpr std::pair<std::uint32_t, std::uint32_t> pair_at(std::uint32_t index, std::uint32_t count) {
    std::uint32_t low = 0;
    for (; index >= count - 1 - low; ++low) index -= count - 1 - low;
    return {low, low + 1 + index};
  }

  static Size size_of(const Dragonfly& shape) {
    const std::uint64_t groups = at_least_one(shape.groups, "a dragonfly's count of groups");
    const std::uint64_t chassis = at_least_one(shape.chassis_per_group, "a dragonfly's count of chassis");
    const std::uint64_t blades = at_least_one(shape.routers_per_chassis, "a dragonfly's count of routers");
    at_least_one(std::min({shape.cables_between_groups, shape.cables_between_chassis, shape.cables_between_routers}),
                 "a dragonfly's count of cables");
    if (groups > blades) {
      throw_input_error("a dragonfly of ", groups, " groups needs at least ", groups, " routers in each chassis, not ",
                        blades, ": router g carries the cable to group g");
    }
    const std::uint64_t routers = capped_product(groups * chassis, blades);
    const std::uint64_t hosts =
        capped_product(routers, at_least_one(shape.hosts_per_router, "a dragonfly's count of hosts"));
    const std::uint64_t green = capped_product(groups * chassis, pairs(blades));
    const std::uint64_t black = capped_product(groups * blades, pairs(chassis));
    return {.hosts = hosts, .switches = routers, .cables = hosts + green + black + capped_product(1, pairs(groups))};
  }

  [[nodiscard]] Router router_of(HostId host) const {
    const auto [all_chassis, blade] = blades_.divide(hosts_.divide(host).quotient);
    const auto [group, chassis] = chassis_.divide(all_chassis);
    return {group, chassis, blade};
  }

  [[nodiscard]] std::uint32_t number_of(const Router& router) const {
    return (router.group * chassis_.value() + router.chassis) * blades_.value() + router.blade;
  }
  [[nodiscard]] std::uint32_t node_of(const Router& router) const { return host_count() + number_of(router); }

  [[gnu::always_inline]] void change_blade(Walk& walk, Router& here, std::uint32_t blade) const {
    const std::uint32_t first = host_count() + (here.group * chassis_.value() + here.chassis) * green_per_chassis_;
    walk.limiter(node_of(here));
    walk.cable(first + pair_index(here.blade, blade, blades_.value()), way(here.blade, blade), green_);
    here.blade = blade;
  }

  [[gnu::always_inline]] void change_chassis(Walk& walk, Router& here, std::uint32_t chassis) const {
    const std::uint32_t first = first_black_ + here.group * black_per_group_ + here.blade;
    walk.limiter(node_of(here));
    walk.cable(first + pair_index(here.chassis, chassis, chassis_.value()) * blades_.value(),
               way(here.chassis, chassis), black_);
    here.chassis = chassis;
  }

  [[nodiscard]] const LinkSpec& cable_spec(std::uint32_t cable) const override {
    if (cable < host_count()) return ClusterNetwork::cable_spec(cable);
    if (cable < first_black_) return green_;
    return cable < first_blue_ ? black_ : blue_;
  }

  [[nodiscard]] std::string cable_name(std::uint32_t cable) const override {
    return concat(cable_ends(cable), '_', earlier_cables_ + cable);
  }

  [[nodiscard]] std::string cable_ends(std::uint32_t cable) const {
    if (cable < host_count()) {
      const auto [router, slot] = hosts_.divide(cable);
      return concat("local_link_from_router_", router, "_to_node_", slot);
    }
    if (cable < first_black_) {
      const std::uint32_t index = cable - host_count();
      const auto [low, high] = pair_at(index % green_per_chassis_, blades_.value());
      return concat("green_link_in_chassis_", index / green_per_chassis_ % chassis_.value(), "_between_routers_", low,
                    "_and_", high);
    }
    if (cable < first_blue_) {
      const std::uint32_t index = cable - first_black_;
      const auto [pair, blade] = blades_.divide(index % black_per_group_);
      const auto [low, high] = pair_at(pair, chassis_.value());
      return concat("black_link_in_group_", index / black_per_group_, "_between_chassis_", low, "_and_", high,
                    "_blade_", blade);
    }
    const auto [low, high] = pair_at(cable - first_blue_, groups_);
    return concat("blue_link_between_group_", low, "_and_", high, "_routers_", number_of({low, 0, high}), "_and_",
                  number_of({high, 0, low}));
  }

  // Cables are numbered: one for each host, then the green, the black and the blue ones.
  std::uint32_t groups_;
  Divisor chassis_;
  Divisor blades_;
  Divisor hosts_;
  std::uint32_t green_per_chassis_;
  std::uint32_t black_per_group_;
  std::uint32_t first_black_;
  std::uint32_t first_blue_;
  LinkSpec green_;
  LinkSpec black_;
  LinkSpec blue_;
  std::uint64_t earlier_cables_;
};

}  // namespace detail
}  // namespace smpisim
