// What a study varies, and how it has a simulation made. The studies take that as a function, so that they compile no
// simulator themselves; smpisim/study/simulators.hpp has the usual ones.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "smpisim/config/config.hpp"
#include "smpisim/mpi/report.hpp"
#include "smpisim/platform/platform.hpp"

namespace smpisim {

class Observer;
class SimulationBase;

/// All of a run but its program.
struct Scenario {
  Platform platform;
  Config config{};
  std::vector<HostId> placement{};  ///< as for SimulationBase::launch
};

/// Makes a simulation with the algorithms that the scenario names, and nothing launched.
using Simulator = std::function<std::unique_ptr<SimulationBase>(const Scenario&)>;

/// Runs always the same calls and computation, with the observer unless it is null. Several threads may call it.
using Rerun = std::function<Report(const Scenario&, Observer*)>;

}  // namespace smpisim
