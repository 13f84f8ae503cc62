// Watches a run. With no observer attached, none of this costs more than a test of an empty list.
#pragma once

#include <cstdint>
#include <span>

#include "smpisim/mpi/call_info.hpp"
#include "smpisim/p2p/transfer.hpp"

namespace smpisim {

class Rank;
class World;

/// Events come in order of simulated time, which `rank.now()` gives. An exception from one ends the run.
class Observer : public MessageObserver {
 public:
  virtual void on_run_begin(World& /*world*/) {}
  /// Also after a deadlock or an error, when `completed` is false, and before anything is torn down.
  virtual void on_run_end(World& /*world*/, bool /*completed*/) {}

  virtual void on_rank_begin(const Rank& /*rank*/) {}
  virtual void on_rank_end(const Rank& /*rank*/) {}

  /// The code that ran before the call has been charged by now.
  virtual void on_call_begin(const Rank& /*rank*/, const CallInfo& /*call*/) {}
  virtual void on_call_end(const Rank& /*rank*/, const CallInfo& /*call*/) {}

  /// Just before each `on_call_begin`, if anything is counted: the rank's totals, as `world.counters()` names them.
  virtual void on_counters(const Rank& /*rank*/, std::span<const std::int64_t> /*totals*/) {}

  /// Declared computations lie within a call of `compute`; measured ones, between calls.
  virtual void on_compute_begin(const Rank& /*rank*/, double /*flops*/) {}
  virtual void on_compute(const Rank& /*rank*/, double /*begin*/, double /*end*/) {}
};

}  // namespace smpisim
