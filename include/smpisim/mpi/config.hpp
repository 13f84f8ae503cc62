// Everything about a run other than its platform and its program. The defaults are those of SimGrid's smpirun.
#pragma once

#include <map>
#include <string>

#include "smpisim/flow/network_config.hpp"
#include "smpisim/measure/compute_config.hpp"
#include "smpisim/p2p/protocol_config.hpp"

namespace smpisim {

/// Seconds that some calls cost, so that a polling loop moves the clock.
struct InjectedCosts {
  double init = 0;              ///< smpi/init
  double wtime = 1e-8;          ///< smpi/wtime
  double test = 1e-4;           ///< smpi/test
  double iprobe = 1e-4;         ///< smpi/iprobe
  double iprobe_cpu_usage = 1;  ///< smpi/iprobe-cpu-usage: the fraction of a core that a probe uses
  bool grow = true;             ///< smpi/grow-injected-times: the k-th failure in a row costs k times as much
};

struct Config {
  /// No overheads, correction factors or envelope: a lone message takes latency + size / bandwidth.
  static Config ideal() {
    Config config;
    config.network.model = NetworkModel::raw;
    config.network.envelope_bytes = 0;
    config.costs.wtime = 0;
    return config;
  }

  ComputeConfig compute{};
  NetworkConfig network{};
  ProtocolConfig protocol{};
  InjectedCosts costs{};
  /// Names of collective algorithms by operation ("bcast"), and the selector under "coll-selector".
  std::map<std::string, std::string> algorithms{};
  double precision = 1e-9;            ///< surf/precision: events closer than this many seconds are simultaneous
  double speed_scale = 1;             ///< a what-if: multiplies every host's speed
  bool finalization_barrier = false;  ///< smpi/finalization-barrier
};

}  // namespace smpisim
