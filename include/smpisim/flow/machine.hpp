// A platform in motion: the clock, the network and the CPUs. It knows nothing of MPI.
#pragma once

#include <utility>

#include "smpisim/flow/interconnect.hpp"
#include "smpisim/flow/processors.hpp"
#include "smpisim/kernel/engine.hpp"
#include "smpisim/platform/platform.hpp"

namespace smpisim {

class Machine : public Engine {
 public:
  Machine(Platform platform, const NetworkConfig& network, double precision, double speed_scale)
      : Engine{precision},
        platform_{std::move(platform)},
        network_{*this, platform_, network},
        processors_{*this, platform_, speed_scale} {}

  [[nodiscard]] const Platform& platform() const { return platform_; }
  [[nodiscard]] Interconnect& network() { return network_; }
  [[nodiscard]] Processors& processors() { return processors_; }

 private:
  Platform platform_;
  Interconnect network_;
  Processors processors_;
};

}  // namespace smpisim
