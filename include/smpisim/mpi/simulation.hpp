// The simulation that users hold.
#pragma once

#include "smpisim/mpi/simulation_base.hpp"

namespace smpisim {

struct NoCounters {};

template <class Counters = NoCounters>
class Simulation : public SimulationBase {
 public:
  explicit Simulation(Platform platform, Config config = {}) : SimulationBase{std::move(platform), std::move(config)} {}
};

}  // namespace smpisim
