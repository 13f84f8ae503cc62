// -trace-ti: records the run, and writes the trace even if the run fails.
#include <memory>
#include <string>

#include "smpisim/base/text_file.hpp"
#include "smpisim/mpi/simulation_base.hpp"
#include "smpisim/replay/recorder.hpp"
#include "smpisim/replay/recording_files.hpp"
#include "tools/cli/session.hpp"

namespace smpisim::cli {
namespace {

std::string comment_of(const TracingConfig& tracing) {
  if (tracing.comment_file.empty()) return tracing.comment;
  const std::string text = detail::read_text_file(tracing.comment_file);
  return concat(tracing.comment, tracing.comment.empty() ? "" : "\n", detail::plain_text(text, tracing.comment_file));
}

class TraceRecording final : public Participant {
 public:
  explicit TraceRecording(const TracingConfig& tracing)
      : path_{tracing.filename.empty() ? "smpi_simgrid.txt" : tracing.filename},
        files_{path_, tracing.one_file, comment_of(tracing)} {}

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
    if (recorder_.timing_dependence().empty()) return;
    results.notes.push_back(concat("the run depended on timing, and every replay keeps to this run's outcomes: ",
                                   recorder_.timing_dependence().front()));
  }

 private:
  std::string path_;
  RecordingFiles files_;
  Recorder recorder_;
  bool depends_on_data_ = false;
};

}  // namespace

std::unique_ptr<Participant> make_trace_recording(const TracingConfig& tracing) {
  return std::make_unique<TraceRecording>(tracing);
}

}  // namespace smpisim::cli
