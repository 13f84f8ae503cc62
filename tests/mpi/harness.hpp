// Round figures for deriving times by hand: 1 s of latency, 1,000 bytes a second and 1 flop a second.
#pragma once

#include <doctest/doctest.h>

#include <string>

#include "smpisim/smpisim.hpp"

namespace harness {

inline smpisim::Platform slow_platform(int hosts) {
  return make_platform(smpisim::Crossbar{.hosts = hosts, .speed = 1, .bandwidth = 1000, .latency = 1});
}

/// SimGrid's defaults on an ideal network.
inline smpisim::Config ideal_simgrid() {
  smpisim::Config config = smpisim::Config::ideal();
  set_option(config, "smpisim/defaults:simgrid");
  return config;
}

/// Messages below 1,000 bytes are detached, and a poll costs 1 s.
inline smpisim::Config round_config() {
  smpisim::Config config = ideal_simgrid();
  config.protocol.detached_below = 1000;
  config.costs.test = config.costs.iprobe = 1;
  return config;
}

inline smpisim::Report run(int ranks, const smpisim::SimulationBase::Program& program,
                           const smpisim::Config& config = round_config()) {
  smpisim::Simulation sim{slow_platform(ranks), config};
  sim.launch(ranks, program);
  return sim.run();
}

/// The message of the `Error` that the run throws.
template <class Error>
std::string failure(int ranks, const smpisim::SimulationBase::Program& program) {
  try {
    run(ranks, program);
  } catch (const Error& error) {
    return error.what();
  }
  return "the run did not fail";
}

inline smpisim::Buffer bytes(std::size_t count) { return smpisim::phantom<std::byte>(count); }

}  // namespace harness
