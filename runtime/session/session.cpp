#include "runtime/session/session.hpp"

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <tuple>

#include "runtime/session/counters.hpp"
#include "runtime/session/progress.hpp"
#include "smpisim/coll/catalog.hpp"
#include "smpisim/io/output_file.hpp"
#include "smpisim/measure/papi_counters.hpp"
#include "smpisim/mpi/diagnosis/deadlock.hpp"
#include "smpisim/mpi/simulation.hpp"

namespace smpisim::cli {
namespace {

void check_outputs(const SessionFlags& flags, const Setup& setup, const Workload& workload) {
  const TracingConfig& tracing = setup.config.tracing;
  Outputs outputs;
  outputs.add("the JSON", flags.json);
  outputs.add("the report", flags.report);
  if (tracing.enabled && tracing.format == TracingConfig::Format::ti) {
    outputs.add_recording(trace_path(tracing));
  } else {
    outputs.add("the trace", trace_path(tracing));
  }
  outputs.protect_setup(flags, setup.config);
  workload.protect_inputs(outputs);
}

/// --json. An earlier file is away while the run lasts, so that no crash or signal leaves it to be taken for this
/// run's.
class JsonOutput final : public SessionPart {
 public:
  explicit JsonOutput(const std::string& path) : file_{path} {}

  void join(SimulationBase& /*simulation*/, const Setup& /*setup*/) override {}

  void begin() override {
    const std::string& path = file_.path();
    if (replaces_a_file(path) && access(path.c_str(), R_OK) == 0) {
      std::ostringstream text;
      text << std::ifstream{path, std::ios::binary}.rdbuf();
      earlier_ = Earlier{std::move(text).str(), std::filesystem::last_write_time(path)};
    }
    remove_earlier(path);
  }

  void write(std::string_view text) {
    file_.write(text);
    file_.commit();
  }

  /// For a run that smpisim itself refuses to finish, which can say what the file is.
  void restore_earlier() try {
    if (!earlier_) return;
    write(earlier_->text);
    std::error_code ignored;
    std::filesystem::last_write_time(file_.path(), earlier_->written, ignored);
    std::fprintf(stderr, "smpisim: note: %s is still that of an earlier run\n", file_.path().c_str());
  } catch (const OutputError& error) {  // the failure of the run is the one to report
    std::fprintf(stderr, "smpisim: warning: %s\n", error.what());
  }

 private:
  struct Earlier {
    std::string text;
    std::filesystem::file_time_type written;
  };

  OutputFile file_;
  std::optional<Earlier> earlier_;
};

}  // namespace

Results simulate(const Setup& setup, Workload& workload, const std::vector<std::unique_ptr<SessionPart>>& observers) {
  auto simulation =
      std::make_unique<Simulation<PapiCounters>>(setup.platform, setup.config, make_counters(setup.config));
  prepare_measurement(*simulation, simulation->counters());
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
  for (const auto& observer : observers) observer->begin();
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
  check_outputs(flags, setup, workload);
  std::vector<std::unique_ptr<SessionPart>> observers = make_observers(flags, setup, workload);
  observers.insert(observers.begin(), make_progress_watch(workload));
  JsonOutput* json = nullptr;
  if (!flags.json.empty()) {
    auto part = std::make_unique<JsonOutput>(flags.json);
    json = part.get();
    observers.push_back(std::move(part));
  }
  Results results;
  try {
    results = simulate(setup, workload, observers);
  } catch (const Deadlock&) {
    if (json != nullptr) json->restore_earlier();
    throw;
  } catch (const InputError&) {
    if (json != nullptr) json->restore_earlier();
    throw;
  }
  print_summary(flags, setup, results);
  if (json != nullptr) json->write(results_as_json(setup, results));
  return results.status;
}

}  // namespace smpisim::cli
