// The definitions of crossbar.hpp.
#pragma once

#include "smpisim/platform/crossbar.hpp"

namespace smpisim {

Platform make_platform(const Crossbar& crossbar) {
  detail::require_not_negative(crossbar.latency, "the latency");
  Cluster cluster;
  cluster.host.speeds.front() = crossbar.speed;
  cluster.host.cores = crossbar.cores;
  cluster.host.properties = crossbar.properties;
  cluster.bandwidth = crossbar.bandwidth;
  cluster.latency = crossbar.latency / 2;
  cluster.loopback_bandwidth = crossbar.loopback_bandwidth;
  cluster.loopback_latency = crossbar.loopback_latency;
  return make_platform(Flat{.hosts = crossbar.hosts}, cluster);
}

Platform default_platform(int hosts) {
  const auto apply = [](Config& config, std::span<const Setting> settings) {
    if (config.network.model != Config::of(config.defaults).network.model ||
        config.given_options.contains(settings[0].key))
      return;
    config.network.model = NetworkModel::raw;
  };
  Platform platform = make_platform(Crossbar{.hosts = hosts});
  platform.add_setting({.key = "network/model", .value = "raw", .where = "the built-in platform"}, apply);
  return platform;
}

}  // namespace smpisim
