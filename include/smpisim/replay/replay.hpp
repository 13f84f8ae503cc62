// Replays a time-independent trace: each rank makes the calls that its lines describe, with no payload.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "smpisim/base/linkage.hpp"
#include "smpisim/mpi/simulation_base.hpp"
#include "smpisim/replay/format/trace.hpp"

namespace smpisim {

namespace detail::ti {
class ReplayState;
}

/// One replay of a trace. It must outlive the simulation's run.
///
/// Its calls are located at the trace's lines, or, under smpi/trace-call-location, where its `location` lines say.
/// A line that makes no sense throws InputError, and a call that MPI forbids UsageError, from `run`.
class Replay {
 public:
  SMPISIM_INLINE explicit Replay(Trace trace);
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;
  SMPISIM_INLINE ~Replay();

  /// Launches the trace's ranks, placed as by SimulationBase::launch.
  void launch(SimulationBase& simulation, std::span<const HostId> hosts = {}) {
    simulation.launch(trace_.ranks(), program(), hosts);
  }

  /// For a launch of one's own. Ranks beyond the trace's do nothing.
  [[nodiscard]] SMPISIM_INLINE SimulationBase::Program program();

  /// Those of the trace, and those that running it has given so far.
  [[nodiscard]] SMPISIM_INLINE std::vector<std::string> remarks() const;

 private:
  Trace trace_;
  std::unique_ptr<detail::ti::ReplayState> state_;
};

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/replay/replay.ipp"
#endif
