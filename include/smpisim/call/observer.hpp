// The one way to watch a run. Any number of observers may, and none can change a prediction: all that they are handed
// is read-only. Events that no observer has an interest in cost the test of a pointer.
#pragma once

#include <cstdint>
#include <span>

#include "smpisim/call/call_info.hpp"
#include "smpisim/call/transfer.hpp"

namespace smpisim {

class Interconnect;
class Rank;
class World;

/// The groups of events that an observer is told of, beside the beginning and the end of the run.
struct Interests {
  bool calls = true;
  bool messages = true;
  bool routes = true;  ///< whether each Transfer keeps its path
  bool waits = false;
  bool instants = false;
  bool utilisation = false;
};

/// Events come in order of simulated time. An exception from one ends the run.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = default;
  Observer& operator=(const Observer&) = default;
  virtual ~Observer() = default;

  /// Asked once, when the observer is attached.
  [[nodiscard]] virtual Interests interests() const { return {}; }

  virtual void on_run_begin(World& /*world*/) {}
  /// Also after a deadlock or an error, when `completed` is false, and before anything is torn down. It is the last.
  virtual void on_run_end(World& /*world*/, bool /*completed*/) {}

  // Calls.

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

  // Messages, those inside collectives and one-sided calls included.

  virtual void on_send_posted(Transfer& /*transfer*/) {}
  virtual void on_receive_posted(Transfer& /*transfer*/, const Envelope& /*pattern*/) {}
  virtual void on_match(Transfer& /*transfer*/) {}
  virtual void on_transfer_begin(Transfer& /*transfer*/, const Interconnect& /*network*/) {}
  virtual void on_transfer_end(Transfer& /*transfer*/) {}
  /// Its last event: it has arrived or was cancelled, and no request refers to it. One that is still under way when the
  /// run ends has none.
  virtual void on_message_end(Transfer& /*transfer*/) {}
  /// A task that runs beside its rank, such as a non-blocking collective. It runs at once, until it first blocks.
  virtual void on_background_begin(const RequestInfo& /*task*/) {}
  virtual void on_background_end(const RequestInfo& /*task*/) {}
  /// A wait or a test has completed it, and its overhead has passed; or it was let go, if it is not done.
  virtual void on_release(const RequestInfo& /*request*/) {}

  // Waits. A coroutine lets time pass in no other way, so these are all that a run depends on. `wait` is a small
  // number, which is used again once the wait is over.

  /// The running coroutine, which belongs to `world.running()`, blocks.
  virtual void on_block(std::uint32_t /*wait*/) {}
  /// Something that it waits for is done, at a time when no earlier overhead keeps it busy. `task_slot` is 0 unless
  /// that is a background task.
  virtual void on_unblock(std::uint32_t /*wait*/, std::uint32_t /*task_slot*/) {}
  virtual void on_resume(std::uint32_t /*wait*/) {}

  // Instants.

  /// The clock is about to move.
  virtual void on_instant_end() {}

  // Utilisation: at the end of an instant, each figure that has changed.

  virtual void on_link_use(LinkId /*link*/, double /*bytes_per_second*/) {}
  virtual void on_host_use(HostId /*host*/, double /*flops_per_second*/) {}
};

}  // namespace smpisim
