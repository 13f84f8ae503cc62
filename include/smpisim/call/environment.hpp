// What the call boundaries of all the ranks of a simulation share.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "smpisim/base/error.hpp"
#include "smpisim/call/call_info.hpp"
#include "smpisim/measure/counter_totals.hpp"
#include "smpisim/measure/meter.hpp"
#include "smpisim/measure/pricing.hpp"

namespace smpisim::detail {

/// How ranks report to the simulation's observers.
class CallListener {
 public:
  virtual void on_run_begin() = 0;
  virtual void on_run_end(bool completed) = 0;
  virtual void on_rank_begin(RankId rank) = 0;
  virtual void on_rank_end(RankId rank) = 0;
  virtual void on_call_begin(RankId rank, const CallInfo& call) = 0;
  virtual void on_call_end(RankId rank, const CallInfo& call) = 0;
  virtual void on_compute_begin(RankId rank, double flops) = 0;
  virtual void on_compute_end(RankId rank, double begin) = 0;

 protected:
  ~CallListener() = default;
};

/// The code that the running rank has run since its last call.
struct OpenBurst {
  RankId rank = 0;
  double began = 0;
  int pauses = 0;
  int sampled_loops = 0;       ///< how many are open, one within another
  Location sampled_loop{};     ///< the outermost
  double sampled_seconds = 0;  ///< the estimates of finished ones, where no meter weighs the burst
};

struct CallEnvironment {
  explicit CallEnvironment(const Pricing& prices) : pricing{prices} {}

  void set_meter(Meter& chosen) {
    meter = &chosen;
    is_watched = true;
  }

  /// The file and line of a Location that is an address, if anything can find them.
  [[nodiscard]] Location resolve(Location where) const {
    return where.is_code() && resolver ? resolver(where.address()) : where;
  }

  /// "send (a.cpp:12)", or just "send" if the line is not known.
  [[nodiscard, gnu::noinline]] std::string describe(const CallSummary& call) const {
    const Location where = resolve(call.where);
    return where.has_line() ? concat(call.type->name, " (", where.file(), ':', where.line(), ')') : call.type->name;
  }

  bool is_watched = false;               ///< whether calls have to stop at the boundary, for a meter or an observer
  Meter* meter = nullptr;                ///< null when nothing is measured
  CallListener* listener = nullptr;      ///< null unless an observer has an interest in calls
  CallListener* run_listener = nullptr;  ///< null unless there is an observer
  OpenBurst burst;
  Pricing pricing;
  CounterTotals counters;
  std::function<Location(const void* address)> resolver;
  /// Has the counter source count one more event, and gives its index. Empty if the source cannot.
  std::function<std::size_t(const std::string& name)> add_source_event;
};

}  // namespace smpisim::detail
