#include "runtime/session/session.hpp"

#include <optional>
#include <tuple>

#include "runtime/session/counters.hpp"
#include "runtime/session/progress.hpp"
#include "smpisim/coll/catalog.hpp"
#include "smpisim/io/output_file.hpp"
#include "smpisim/measure/papi_counters.hpp"
#include "smpisim/mpi/simulation.hpp"

namespace smpisim::cli {

Results simulate(const Setup& setup, Workload& workload, const std::vector<std::unique_ptr<SessionPart>>& observers) {
  auto simulation =
      std::make_unique<Simulation<PapiCounters>>(setup.platform, setup.config, make_counters(setup.config));
  prepare_measurement(*simulation);
  select_algorithms(simulation->algorithms(), simulation->config().algorithms);
  Results results;
  results.notes = setup.notes;
  results.warnings = setup.warnings;
  results.summary.emplace_back("computation", workload.charging(setup));
  const auto finish = [&](bool completed) {
    workload.finish(results, completed);
    for (const auto& observer : observers) observer->finish(results, completed);
  };
  for (const auto& observer : observers) observer->join(*simulation, setup);
  workload.join(*simulation, setup);
  try {
    results.report = simulation->run();
  } catch (...) {
    finish(false);
    print_remarks(results, true);  // they may well explain the failure
    throw;
  }
  report_measurement(*simulation, results);
  finish(true);
  if (workload.ends_process()) std::ignore = simulation.release();
  return results;
}

int run_session(const SessionFlags& flags, const Setup& setup, Workload& workload) {
  std::optional<OutputFile> json;
  if (!flags.json.empty()) json.emplace(flags.json);
  std::vector<std::unique_ptr<SessionPart>> observers = make_observers(flags, setup, workload);
  observers.insert(observers.begin(), make_progress_watch(workload));
  const Results results = simulate(setup, workload, observers);
  print_summary(flags, setup, results);
  if (json) {
    json->write(results_as_json(setup, results));
    json->commit();
  }
  return results.status;
}

}  // namespace smpisim::cli
