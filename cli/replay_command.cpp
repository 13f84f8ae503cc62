// `smpisim replay`.
#include <string>
#include <utility>

#include "cli/commands.hpp"
#include "runtime/session/session.hpp"
#include "smpisim/replay/replay.hpp"

namespace smpisim::cli {
namespace {

class ReplayWorkload final : public Workload {
 public:
  ReplayWorkload(std::string path, const Trace& trace) : path_{std::move(path)}, trace_{trace}, replay_{trace} {}

  void protect_inputs(const Outputs& outputs) const override { outputs.protect_trace(path_, trace_); }

  void join(SimulationBase& simulation, const Setup& setup) override {
    simulation.launch(setup.ranks, replay_.program(), setup.placement);
  }

  void finish(Results& results, bool completed) override {
    for (std::string& remark : replay_.remarks()) results.warnings.push_back(std::move(remark));
    if (completed || !trace_.is_from_simgrid()) return;
    results.notes.emplace_back(
        "SimGrid's traces leave out communicators, Waitsome, and a Sendrecv with MPI_PROC_NULL; if the program has "
        "any of these, record it with 'smpisim run -trace-ti'");
  }

  [[nodiscard]] std::string charging(const Setup& setup) const override {
    return setup.config.simulate_computation ? "the flops that the trace gives"
                                             : "compute lines are skipped, by smpi/simulate-computation";
  }

 private:
  std::string path_;
  Trace trace_;
  Replay replay_;
};

class ReplayCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.argument("TRACE", path_, "A trace of all the ranks, or an index that lists a trace for each").required =
        false;
    flags.add("-replay", "TRACE", smpirun_path_, "");
    flags_.declare(flags);
  }

  int run() override {
    if (path_.empty() == smpirun_path_.empty()) throw InputError{"give one trace: smpisim replay [flags] TRACE"};
    return replay_trace_file(flags_, path_ + smpirun_path_);
  }

 private:
  SessionFlags flags_;
  std::string path_;
  std::string smpirun_path_;
};

}  // namespace

int replay_trace_file(const SessionFlags& flags, const std::string& path) {
  const Trace trace = load_trace(path);
  if (flags.ranks > 0 && flags.ranks < trace.ranks()) {
    throw_input_error(path, " has ", trace.ranks(), " ranks, more than the ", flags.ranks, " of -np");
  }
  Setup setup = make_setup(flags, {}, trace.ranks());
  setup.title = path;
  if (setup.ranks > trace.ranks()) {
    setup.warnings.push_back(concat(path, " has ", trace.ranks(), " ranks, so the others of -np do nothing"));
  }
  if (!setup.config.compute.weights.empty()) throw InputError{"smpi/flops-per-event needs a program, not a trace"};
  if (!setup.config.papi_events.empty())
    setup.notes.emplace_back("in a replay only the network's events are meaningful");
  ReplayWorkload workload{path, trace};
  return run_session(flags, setup, workload);
}

std::unique_ptr<Command> make_replay_command() { return std::make_unique<ReplayCommand>(); }

}  // namespace smpisim::cli
