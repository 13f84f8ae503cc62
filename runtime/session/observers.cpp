// Which observers the flags ask for. Each kind has a file of its own, and a line here.
#include "runtime/session/explain_observers.hpp"
#include "runtime/session/session.hpp"

namespace smpisim::cli {

std::vector<std::unique_ptr<SessionPart>> make_observers(const SessionFlags& flags, const Setup& setup,
                                                         const Workload& workload) {
  std::vector<std::unique_ptr<SessionPart>> observers;
  const TracingConfig& tracing = setup.config.tracing;
  if (flags.explain || !flags.report.empty()) observers.push_back(make_analysis(flags, setup, workload));
  if (tracing.enabled) {
    const bool is_timeline = tracing.format != TracingConfig::Format::ti;
    observers.push_back(is_timeline ? make_timeline_trace(tracing) : make_trace_recording(tracing));
  }
  return observers;
}

}  // namespace smpisim::cli
