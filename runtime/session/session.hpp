// One run of a command: make the simulation, attach what the flags ask for, launch, run, and report.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "runtime/session/outputs.hpp"
#include "runtime/session/setup.hpp"
#include "smpisim/mpi/report.hpp"

namespace smpisim {
class SimulationBase;

}  // namespace smpisim

namespace smpisim::cli {

/// Each is a label and its text.
using Rows = std::vector<std::pair<std::string, std::string>>;

struct Results {
  using Numbers = std::vector<std::pair<std::string, double>>;

  Report report;
  int status = status_done;
  bool ended_early = false;  ///< a rank failed before MPI_Finalize, though none was left waiting
  Rows summary;              ///< further rows of the summary
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  std::vector<std::string> timing_dependence;  ///< as Recorder gives it, if the run was recorded
  std::string text;                            ///< printed after the summary, even under -quiet
  // Further members of the JSON, by key: an object of numbers, or any value as JSON text.
  std::vector<std::pair<std::string, Numbers>> json_objects;
  std::vector<std::pair<std::string, std::string>> json_texts;
};

/// A part of a run: its program, or something that watches it. It outlives the simulation.
class SessionPart {
 public:
  virtual ~SessionPart() = default;
  /// Before the run: launch the ranks, or attach an observer.
  virtual void join(SimulationBase& simulation, const Setup& setup) = 0;
  /// When all have joined, so that nothing can refuse the run any more.
  virtual void begin() {}
  /// After it, while the simulation still exists. If it did not complete, only notes and warnings are shown.
  virtual void finish(Results& /*results*/, bool /*completed*/) {}
};

class Workload : public SessionPart {
 public:
  /// Shows `outputs` the files that it reads.
  virtual void protect_inputs(const Outputs& outputs) const = 0;
  /// How computation became simulated time, for the summary. The default describes Config::compute.
  [[nodiscard]] virtual std::string charging(const Setup& setup) const;
  /// Called from a signal handler, again and again, if the clock does not move soon after Ctrl-C.
  virtual void break_in(const SimulationBase& /*simulation*/) {}
  /// Whether the process ends with this run, so that a large simulation need not be taken apart.
  [[nodiscard]] virtual bool ends_process() const { return false; }
};

/// The trace writers and analyses that the flags ask for, with their outputs opened.
std::vector<std::unique_ptr<SessionPart>> make_observers(const SessionFlags& flags, const Setup& setup,
                                                         const Workload& workload);

/// What -trace-ti adds to them.
std::unique_ptr<SessionPart> make_trace_recording(const TracingConfig& tracing);

/// For a run whose `timing_dependence` is not empty.
std::string timing_remark(const std::vector<std::string>& timing_dependence);

/// All of a run after `make_setup`. Returns the exit status; what the run throws passes through, after the notes.
int run_session(const SessionFlags& flags, const Setup& setup, Workload& workload);

// The pieces of `run_session`, for commands that run more than once.

/// Starts with the notes and warnings of the setup.
Results simulate(const Setup& setup, Workload& workload,
                 const std::vector<std::unique_ptr<SessionPart>>& observers = {});
void print_summary(const SessionFlags& flags, const Setup& setup, const Results& results);
void print_remarks(const Results& results, bool with_notes);
std::string results_as_json(const Setup& setup, const Results& results);

/// What the summary says of the setup. A row with no text is not shown.
Rows assumptions(const Setup& setup);

}  // namespace smpisim::cli
