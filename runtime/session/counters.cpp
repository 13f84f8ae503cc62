#include "runtime/session/counters.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "smpisim/measure/event_list.hpp"
#include "smpisim/measure/papi_counters.hpp"
#include "smpisim/mpi/adjustments.hpp"
#include "smpisim/mpi/network_counters.hpp"
#include "smpisim/mpi/simulation_base.hpp"

namespace smpisim::cli {
namespace {

std::atomic<void*> papi_handle = nullptr;
thread_local PapiCounters* running_counters = nullptr;

PapiLibrary load_papi() {
  const auto file = fmt::format("libpapi.so.{}.{}", PAPI_VERSION_MAJOR(PAPI_VERSION), PAPI_VERSION_MINOR(PAPI_VERSION));
  papi_handle = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (papi_handle == nullptr) throw CounterError{fmt::format("cannot count events: {}", dlerror()), PAPI_ENOEVNT};
  PapiLibrary library;
#define SMPISIM_LOAD(name) library.name = reinterpret_cast<decltype(library.name)>(loaded_papi_function("PAPI_" #name));
  SMPISIM_FOR_EACH_PAPI_FUNCTION(SMPISIM_LOAD)
#undef SMPISIM_LOAD
  return library.initialised();
}

const PapiLibrary& papi_on_demand() {
  static const PapiLibrary library = load_papi();
  return library;
}

void report_counters(const CounterTotals& totals, RankId ranks, Results& results) {
  std::vector<std::int64_t> values(ranks);
  for (std::size_t event = 0; event < totals.names().size(); ++event) {
    const std::string& name = totals.names()[event];
    for (RankId rank = 0; rank < ranks; ++rank) values[rank] = totals.of(rank)[event];
    const auto [least, most] = std::ranges::minmax(values);
    const std::string range = least == most ? fmt::format("{}", most) : fmt::format("{} to {}", least, most);
    results.summary.emplace_back(event == 0 ? "counters" : "",
                                 fmt::format("{}: {} a {}", name, range, find_network_event(name) ? "host" : "rank"));
  }
}

void report_idle_rows(const AdjustmentTable& table, const std::string& path, Results& results) {
  if (table.rows().empty()) results.warnings.push_back(path + " has no rows, so nothing was sped up");
  std::vector<std::size_t> lines;
  for (const auto& [key, row] : table.rows()) {
    if (!row.is_used) lines.push_back(row.line);
  }
  if (lines.empty()) return;
  results.warnings.push_back(fmt::format(
      "{}:{}: no computation was charged between two consecutive calls on these lines{}", path, std::ranges::min(lines),
      lines.size() == 1 ? "" : fmt::format(", nor on those of {} later rows", lines.size() - 1)));
}

}  // namespace

PapiCounters make_counters(const Config& config) {
  std::vector<std::string> events = parse_event_list(config.papi_events);
  std::erase_if(events, [](const std::string& event) { return find_network_event(event).has_value(); });
  for (const auto& [event, flops] : config.compute.weights) {
    if (find_network_event(event)) throw_input_error("smpi/flops-per-event: ", event, " does not count computation");
    if (std::ranges::find(events, event) == events.end()) events.push_back(event);
  }
  PapiCounters counters{&papi_on_demand};
  for (const std::string& event : events) counters.add_event(event);
  return counters;
}

void prepare_measurement(SimulationBase& simulation, PapiCounters& counters) {
  running_counters = &counters;
  World& world = simulation.world();
  for (const std::string& event : parse_event_list(world.config().papi_events)) count_event(world, event);
  apply_adjustment_file(world);
}

void report_measurement(SimulationBase& simulation, Results& results) {
  World& world = simulation.world();
  report_counters(world.counters(), world.rank_count(), results);
  if (const AdjustmentTable* table = apply_adjustment_file(world)) {
    report_idle_rows(*table, world.config().compute.adjustment_file, results);
  }
}

void require_countable(const std::string& event) try {
  PapiCounters::require_countable(event, &papi_on_demand);
} catch (const CounterError& error) {
  if (!PapiCounters::is_conflict(error.code)) throw;
  running_counters->require_countable_alone(event);
}

bool is_counting(const std::string& event) { return running_counters->is_counting(event); }
void remove_event(const std::string& event) { running_counters->remove_event(event); }
void restore_event(const std::string& event) { running_counters->restore_event(event); }

void* loaded_papi_function(const char* name) { return papi_handle != nullptr ? dlsym(papi_handle, name) : nullptr; }

}  // namespace smpisim::cli
