// A platform in motion: the clock, the network and the CPUs. It knows nothing of MPI.
#pragma once

#include <utility>

#include "smpisim/flow/interconnect.hpp"
#include "smpisim/flow/processors.hpp"
#include "smpisim/kernel/engine.hpp"
#include "smpisim/platform/platform.hpp"

namespace smpisim {

class Machine {
 public:
  Machine(Platform platform, const NetworkConfig& network, double precision, double speed_scale)
      : engine_{precision},
        platform_{std::move(platform)},
        network_{engine_, platform_, network},
        processors_{engine_, platform_, speed_scale} {}

  [[nodiscard]] Engine& engine() { return engine_; }
  [[nodiscard]] const Platform& platform() const { return platform_; }
  [[nodiscard]] Interconnect& network() { return network_; }
  [[nodiscard]] Processors& processors() { return processors_; }

  [[nodiscard]] double now() const { return engine_.now(); }

  /// Until nothing is left to happen.
  void run() { engine_.run(); }

 private:
  Engine engine_;
  Platform platform_;
  Interconnect network_;
  Processors processors_;
};

}  // namespace smpisim
