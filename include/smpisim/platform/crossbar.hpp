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
  double loopback_bandwidth = shared_memory_bandwidth;  ///< inside a host; 0 sends those messages through the switch
  double loopback_latency = shared_memory_latency;
  std::vector<Property> properties{};  ///< of every host
};

[[gnu::cold]] SMPISIM_INLINE Platform make_platform(const Crossbar& crossbar);

/// For runs that name no platform. SimGrid's correction factors describe TCP, so it turns them off.
[[gnu::cold]] SMPISIM_INLINE Platform default_platform(int hosts);

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/platform/crossbar.ipp"
#endif
