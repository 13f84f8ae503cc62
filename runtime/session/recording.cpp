// -trace-ti: records the run, and writes the trace even if the run fails.
#include <memory>
#include <string>

#include "runtime/session/session.hpp"
#include "smpisim/io/comment.hpp"
#include "smpisim/mpi/simulation_base.hpp"
#include "smpisim/replay/recorder.hpp"
#include "smpisim/replay/recording_files.hpp"

namespace smpisim::cli {
namespace {

class TraceRecording final : public SessionPart {
 public:
  explicit TraceRecording(const TracingConfig& tracing)
      : path_{tracing.filename.empty() ? "smpi_simgrid.txt" : tracing.filename},
        files_{path_, tracing.one_file, detail::comment_of(tracing)} {}

  void join(SimulationBase& simulation, const Setup& setup) override {
    simulation.observe(recorder_);
    depends_on_data_ = !setup.config.protocol.resend_factor.empty();
  }

  void finish(Results& results, bool completed) override {
    if (!recorder_.has_recording()) return;
    files_.write(recorder_.recording());
    results.summary.emplace_back("recording", path_);
    if (!completed) results.notes.push_back(path_ + " holds the run up to this point");
    if (depends_on_data_) {
      results.warnings.emplace_back("a trace holds no data, so its replay goes without smpisim/resend-factor");
    }
    results.timing_dependence.assign(recorder_.timing_dependence().begin(), recorder_.timing_dependence().end());
    if (!results.timing_dependence.empty()) results.notes.push_back(timing_remark(results.timing_dependence));
  }

 private:
  std::string path_;
  RecordingFiles files_;
  Recorder recorder_;
  bool depends_on_data_ = false;
};

}  // namespace

std::string timing_remark(const std::vector<std::string>& timing_dependence) {
  return "the run depended on timing, and every replay keeps to this run's outcomes: " + timing_dependence.front();
}

std::unique_ptr<SessionPart> make_trace_recording(const TracingConfig& tracing) {
  return std::make_unique<TraceRecording>(tracing);
}

}  // namespace smpisim::cli
