#include "runtime/session/explain_observers.hpp"

#include <string>
#include <utility>

#include "smpisim/analysis/explanation_text.hpp"
#include "smpisim/analysis/html_report.hpp"
#include "smpisim/mpi/simulation_base.hpp"
#include "smpisim/trace/chrome.hpp"
#include "smpisim/trace/paje.hpp"

namespace smpisim::cli {
namespace {

template <class Writer>
class TimelineTrace final : public SessionPart {
 public:
  explicit TimelineTrace(const TracingConfig& tracing) : path_{trace_path(tracing)}, writer_{path_, tracing} {}

  void join(SimulationBase& simulation, const Setup& /*setup*/) override { simulation.observe(writer_); }

  void begin() override { remove_earlier(path_); }

  void finish(Results& results, bool /*completed*/) override { results.summary.emplace_back("trace", path_); }

 private:
  std::string path_;
  Writer writer_;
};

class Explainer final : public SessionPart {
 public:
  Explainer(std::unique_ptr<Analysis> analysis, const SessionFlags& flags)
      : analysis_{std::move(analysis)}, report_{flags.report}, prints_{flags.explain} {}

  void join(SimulationBase& simulation, const Setup& /*setup*/) override { simulation.observe(*analysis_); }

  void begin() override { remove_earlier(report_); }

  void finish(Results& results, bool completed) override {
    if (!completed) return;
    const Explanation& run = analysis_->explanation();
    if (run.buffered_send) results.warnings.push_back(buffering_warning(*run.buffered_send));
    if (prints_) results.text += '\n' + explanation_text(run);
    results.summary.emplace_back("report", report_);
    Results::Numbers path;
    Results::Numbers profile;
    for (const Part part : all_parts) {
      if (part != Part::waiting) path.emplace_back(name_of(part), run.path.parts[part]);
      profile.emplace_back(name_of(part), run.profile.parts[part]);
    }
    results.json_objects.emplace_back("critical_path", std::move(path));
    results.json_objects.emplace_back("profile", std::move(profile));
  }

 private:
  std::unique_ptr<Analysis> analysis_;
  std::string report_;
  bool prints_;
};

}  // namespace

std::unique_ptr<SessionPart> make_timeline_trace(const TracingConfig& tracing) {
  if (tracing.format == TracingConfig::Format::chrome) {
    return std::make_unique<TimelineTrace<ChromeWriter>>(tracing);
  }
  return std::make_unique<TimelineTrace<PajeWriter>>(tracing);
}

std::unique_ptr<SessionPart> make_analysis(const SessionFlags& flags, const Setup& setup, const Workload& workload) {
  if (flags.report.empty()) return std::make_unique<Explainer>(std::make_unique<Analysis>(), flags);
  auto report = std::make_unique<HtmlReport>(flags.report, setup.title);
  for (const auto& [label, text] : assumptions(setup)) {
    if (!text.empty()) report->add_fact(label, text);
  }
  report->add_fact("computation", workload.charging(setup));
  for (const auto& [key, value] : setup.config.given_options) report->add_fact(key, value);
  for (const std::string& warning : setup.warnings) report->add_fact("warning", warning);
  return std::make_unique<Explainer>(std::move(report), flags);
}

}  // namespace smpisim::cli
