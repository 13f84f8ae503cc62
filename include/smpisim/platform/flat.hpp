// A flat cluster: each host has one cable to a central switch, which may be limited by a backbone link.
#pragma once

#include <cstdint>
#include <string>

#include "smpisim/base/error.hpp"
#include "smpisim/platform/cluster.hpp"

namespace smpisim {

namespace detail {
class FlatNetwork;
}

struct Flat {
  using Network = detail::FlatNetwork;

  int hosts = 1;
  double backbone_bandwidth = 0;  ///< 0 for no backbone
  double backbone_latency = 0;
  bool backbone_fatpipe = false;
};

namespace detail {

class FlatNetwork final : public ClusterNetwork {
 public:
  FlatNetwork(const Flat& flat, const Cluster& cluster, const ClusterOffsets& offsets)
      : ClusterNetwork{cluster, size_of(flat), offsets},
        backbone_{flat.backbone_bandwidth, flat.backbone_latency, flat.backbone_fatpipe},
        has_backbone_{flat.backbone_bandwidth != 0 || flat.backbone_latency != 0} {
    if (has_backbone_) require_positive(flat.backbone_bandwidth, "the backbone's bandwidth");
    require_not_negative(flat.backbone_latency, "the backbone's latency");
  }

  /// No link appears twice, even from a host to itself. The router has no link of its own.
  void route(HostId from, HostId to, Route& route, RoutingState& /*state*/) const override {
    const HostId router = host_count();
    if (from != router && loops_back(from, to, route)) return;
    Walk walk{*this, route, 5};
    if (from != router) {
      walk.limiter(from);
      walk.cable(from, up);
    }
    if (has_backbone_) walk.cross({end_of_links(), &backbone_});
    if (to == router) return;
    if (to != from || split_duplex()) walk.cable(to, down);
    if (to != from) walk.limiter(to);
  }

  [[nodiscard]] LinkId link_count() const override { return ClusterNetwork::link_count() + (has_backbone_ ? 1 : 0); }
  [[nodiscard]] std::string link_name(LinkId link) const override {
    return link == end_of_links() ? name() + "_backbone" : ClusterNetwork::link_name(link);
  }
  [[nodiscard]] const LinkSpec& link_spec(LinkId link) const override {
    return link == end_of_links() ? backbone_ : ClusterNetwork::link_spec(link);
  }

  [[nodiscard]] std::string shape() const override {
    return has_backbone_ ? "flat cluster with a backbone" : "non-blocking cluster";
  }
  [[nodiscard]] bool has_router() const override { return true; }

 private:
  static Size size_of(const Flat& flat) {
    const std::uint64_t hosts = at_least_one(flat.hosts, "a cluster's count of hosts");
    return {.hosts = hosts, .switches = 0, .cables = hosts};
  }

  [[nodiscard]] std::string cable_name(std::uint32_t cable) const override {
    return concat(name(), "_link_", numbers()[cable]);
  }
  [[nodiscard]] std::int64_t limiter_number(std::uint32_t node) const override {
    return static_cast<std::int64_t>(numbers()[node]);
  }

  LinkSpec backbone_;
  bool has_backbone_;
};

}  // namespace detail
}  // namespace smpisim
