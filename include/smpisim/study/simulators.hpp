// The usual ways to run a scenario. Using this header compiles the replayer and every collective algorithm.
#pragma once

#include <memory>
#include <utility>

#include "smpisim/coll/catalog.hpp"
#include "smpisim/mpi/adjustments.hpp"
#include "smpisim/mpi/simulation.hpp"
#include "smpisim/replay/replay.hpp"
#include "smpisim/study/scenario.hpp"

namespace smpisim {

/// A Simulator.
inline std::unique_ptr<SimulationBase> make_simulation(const Scenario& scenario) {
  auto simulation = std::make_unique<Simulation<>>(scenario.platform, scenario.config);
  select_algorithms(simulation->algorithms(), simulation->config().algorithms);
  apply_adjustment_file(simulation->world());
  return simulation;
}

inline Rerun replay_of(Trace trace) {
  return [trace = std::move(trace)](const Scenario& scenario, Observer* observer) {
    Replay replay{trace};
    const std::unique_ptr<SimulationBase> simulation = make_simulation(scenario);
    if (observer != nullptr) simulation->observe(*observer);
    replay.launch(*simulation, scenario.placement);
    return simulation->run();
  };
}

}  // namespace smpisim
