// Everything that the ranks of one simulation share.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/measure/counter_totals.hpp"
#include "smpisim/measure/meter.hpp"
#include "smpisim/measure/pricing.hpp"
#include "smpisim/mpi/config.hpp"
#include "smpisim/mpi/observer.hpp"
#include "smpisim/mpi/poll_watch.hpp"
#include "smpisim/p2p/post_office.hpp"

namespace smpisim {

namespace detail {

/// The code that the running rank has run since its last call.
struct OpenBurst {
  RankId rank = 0;
  double began = 0;
  int pauses = 0;
  int sampled_loops = 0;       ///< how many are open, one within another
  Location sampled_loop{};     ///< the outermost
  double sampled_seconds = 0;  ///< the estimates of finished ones, where no meter weighs the burst
};

}  // namespace detail

class World : public PostOffice {
 public:
  World(Platform platform, Config config)
      : PostOffice{std::move(platform), config.network, config.protocol, config.precision, config.speed_scale},
        polls_{*this, config.poll_limit},
        config_{std::move(config)} {}

  [[nodiscard]] const Config& config() const { return config_; }

  [[nodiscard]] bool has_collective_costs() const { return has_collective_costs_; }

  /// Whether calls have to stop at the boundary, for a meter or an observer.
  [[nodiscard]] bool is_watched() const { return is_watched_; }
  void watch_calls() { is_watched_ = true; }
  [[nodiscard]] detail::OpenBurst& burst() { return burst_; }

  /// Null when nothing is measured.
  [[nodiscard]] Meter* meter() const { return meter_; }
  void set_meter(Meter& meter) {
    meter_ = &meter;
    is_watched_ = true;
  }

  [[nodiscard]] Pricing& pricing() { return pricing_; }
  [[nodiscard]] CounterTotals& counters() { return counters_; }
  [[nodiscard]] const CounterTotals& counters() const { return counters_; }
  /// Has the counter source count one more event, and gives its index. Empty if the source cannot.
  std::function<std::size_t(const std::string& name)> add_source_event;

  [[nodiscard]] bool is_observed() const { return !observers_.empty(); }

  void observe(Observer& observer) {
    add_observer(observer);
    observers_.push_back(&observer);
    is_watched_ = true;
  }

  template <class... Parameters, class... Arguments>
  void announce(void (Observer::*event)(Parameters...), Arguments&&... arguments) const {
    for (Observer* observer : observers_) (observer->*event)(arguments...);
  }

  /// Says how to find the file and line of a Location that is an address.
  void set_resolver(std::function<Location(const void* address)> resolver) { resolver_ = std::move(resolver); }
  [[nodiscard]] Location resolve(Location where) const {
    return where.is_code() && resolver_ ? resolver_(where.address()) : where;
  }

  /// "send (a.cpp:12)", or just "send" if the line is not known.
  [[nodiscard]] std::string describe(const CallInfo& call) const {
    const Location where = resolve(call.where);
    return where.has_line() ? concat(call.type->name, " (", where.file(), ':', where.line(), ')') : call.type->name;
  }

  [[nodiscard]] detail::PollWatch& polls() { return polls_; }

  /// During Observer::on_call_end, what the call gives its caller; null if that is nothing, or if the call failed.
  const void* call_result = nullptr;

 private:
  bool is_watched_ = false;
  Meter* meter_ = nullptr;
  detail::OpenBurst burst_;
  std::vector<Observer*> observers_;
  std::function<Location(const void*)> resolver_;
  detail::PollWatch polls_;
  Config config_;
  bool has_collective_costs_ = config_.collective_costs != CollectiveCosts{};
  Pricing pricing_{config_.compute, platform().host_count() == 0 ? 0 : platform().host(0).speed()};
  CounterTotals counters_;
};

}  // namespace smpisim
