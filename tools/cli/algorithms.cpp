// The one file that compiles the whole catalog of collective algorithms.
#include "smpisim/coll/catalog.hpp"
#include "smpisim/mpi/simulation_base.hpp"
#include "tools/cli/reruns.hpp"
#include "tools/cli/session.hpp"

namespace smpisim::cli {

void apply_algorithm_options(SimulationBase& simulation) {
  const auto& choices = simulation.config().algorithms;
  if (!choices.empty()) select_algorithms(simulation.algorithms(), choices);
}

std::map<std::string, std::vector<std::string>> known_algorithms() { return algorithm_names(); }

}  // namespace smpisim::cli
