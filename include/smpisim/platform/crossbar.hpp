// The simplest platform, alike hosts on a non-blocking switch, and the built-in platform that is one.
#pragma once

#include <vector>

#include "smpisim/platform/cluster.hpp"
#include "smpisim/platform/flat.hpp"
#include "smpisim/platform/platform.hpp"

namespace smpisim {

/// Hosts are named node-0, node-1 and so on. The defaults are those of a 200 Gb/s interconnect.
struct Crossbar {
  int hosts = 1;
  double speed = 1e10;      ///< flop/s of one core
  double bandwidth = 25e9;  ///< bytes per second that a host can send, and also receive
  double latency = 1e-6;    ///< from one host to another
  int cores = 1;
  double loopback_bandwidth = 40e9;  ///< inside a host; 0 sends those messages through the switch
  double loopback_latency = 0.2e-6;
  std::vector<Property> properties{};  ///< of every host
};

inline Platform make_platform(const Crossbar& crossbar) {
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

/// For runs that name no platform. SimGrid's correction factors describe TCP, so it turns them off.
inline Platform default_platform(int hosts) {
  Platform platform = make_platform(Crossbar{.hosts = hosts});
  platform.add_setting({.key = "network/model", .value = "raw", .where = "the built-in platform"});
  return platform;
}

}  // namespace smpisim
