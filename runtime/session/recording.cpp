// -trace-ti: records the run, and writes the trace even if the run fails, though then in the place of no other.
#include <filesystem>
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
      : path_{trace_path(tracing)}, comment_{detail::comment_of(tracing)}, in_one_file_{tracing.one_file} {
    open(path_);
  }

  void join(SimulationBase& simulation, const Setup& setup) override {
    simulation.observe(recorder_);
    depends_on_data_ = !setup.config.protocol.resend_factor.empty();
  }

  void finish(Results& results, bool completed) override {
    if (!recorder_.has_recording()) return;
    const bool is_cut_short = !completed || results.ended_early;
    if (is_cut_short) spare_earlier(results);
    files_->write(recorder_.recording(), is_cut_short);
    results.summary.emplace_back("recording", path_);
    if (is_cut_short) results.warnings.push_back(path_ + " is cut short: it holds the run up to this point");
    if (depends_on_data_) {
      results.warnings.emplace_back("a trace holds no data, so its replay goes without smpisim/resend-factor");
    }
    results.timing_dependence.assign(recorder_.timing_dependence().begin(), recorder_.timing_dependence().end());
    if (!results.timing_dependence.empty()) results.notes.push_back(timing_remark(results.timing_dependence));
  }

 private:
  void open(const std::string& path) { files_ = std::make_unique<RecordingFiles>(path, in_one_file_, comment_); }

  /// Moves on to the first of NAME.partial, NAME.partial-2, ... that is free, if NAME is taken.
  void spare_earlier(Results& results) {
    namespace fs = std::filesystem;
    std::error_code absent;
    if (!replaces_a_file(path_) || fs::is_empty(path_, absent)) return;
    results.warnings.push_back(path_ + " is kept, and is still the recording of an earlier run");
    const std::string stem = path_ + ".partial";
    path_ = stem;
    for (int number = 2; fs::exists(path_, absent) || fs::exists(path_ + "_files", absent); ++number) {
      path_ = concat(stem, '-', number);
    }
    open(path_);
  }

  std::string path_;
  std::string comment_;
  bool in_one_file_;
  std::unique_ptr<RecordingFiles> files_;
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
