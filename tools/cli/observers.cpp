// Which observers the flags ask for. Each kind has a file of its own, and a line here.
#include "smpisim/base/error.hpp"
#include "tools/cli/explain_observers.hpp"
#include "tools/cli/session.hpp"

namespace smpisim::cli {

std::vector<std::unique_ptr<Participant>> make_observers(const SessionFlags& flags, const Setup& setup,
                                                         const Workload& workload) {
  std::vector<std::unique_ptr<Participant>> observers;
  const TracingConfig& tracing = setup.config.tracing;
  require_distinct_outputs(flags, tracing);
  if (flags.explain || !flags.report.empty()) observers.push_back(make_analysis(flags, setup, workload));
  if (tracing.enabled && tracing.format != TracingConfig::Format::ti) observers.push_back(make_timeline_trace(tracing));
  if (tracing.enabled && tracing.format == TracingConfig::Format::ti)
    throw InputError{"this build has no writer for that trace format"};
  return observers;
}

}  // namespace smpisim::cli
