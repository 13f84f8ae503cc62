// Named regions: a rank's own event sets, any number at a time, each with its simulated duration.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/mpi/network_counters.hpp"
#include "smpisim/mpi/unmeasured.hpp"
#include "smpisim/p2p/message_layer.hpp"

namespace smpisim {

/// The host's property "frequency" in Hz, or else its speed: one flop a cycle.
inline double cycles_per_second(const Host& host) { return host.property("frequency", host.speed()); }

/// Adds up what happens between each `start` and the next `stop`. Its values are as of the last `read` or `stop`.
class Region {
 public:
  /// Throws InputError for an event that cannot be counted.
  Region(Rank& rank, std::string name, std::vector<std::string> events)
      : rank_{rank}, name_{std::move(name)}, events_{std::move(events)} {
    const Unmeasured unmeasured{rank};
    for (const std::string& event : events_) tallies_.push_back({count_event(rank.simulation(), event)});
  }

  // These are calls that take no time, so the code before them is charged. They throw UsageError when made out of turn.

  Task<> start(Location where = Location::current()) { return step(false, true, where); }
  Task<> read(Location where = Location::current()) { return step(true, true, where); }
  Task<> stop(Location where = Location::current()) { return step(true, false, where); }

  /// Sets every value to zero. A running region then counts from its last `start` or `read`.
  void reset() {
    for (Tally& tally : tallies_) tally.value = 0;
    seconds_ = cycles_ = 0;
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<std::string>& events() const { return events_; }
  [[nodiscard]] bool is_running() const { return is_running_; }

  /// Throws InputError for an event that is not one of this region's.
  [[nodiscard]] std::int64_t value(std::string_view event) const {
    return tallies_[detail::event_index(events_, event)].value;
  }

  // Simulated time, that inside calls included.
  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] std::int64_t microseconds() const { return std::llround(seconds_ * 1e6); }
  [[nodiscard]] std::int64_t cycles() const { return std::llround(cycles_); }

 private:
  struct Tally {
    std::size_t index;
    std::int64_t mark = 0;
    std::int64_t value = 0;
  };

  Task<> step(bool must_be_running, bool keeps_running, Location where) {
    detail::CallBoundary& boundary = detail::endpoint_of(rank_).boundary();
    const Call call{calls::counters, where};
    if (is_running_ != must_be_running) {
      boundary.reject(call, Misuse::other, "the region '", name_, is_running_ ? "' is running" : "' is not running");
    }
    return boundary.call(call, update(*this, keeps_running));
  }

  static Task<> update(Region& self, bool keeps_running) {
    const Rank& rank = self.rank_;
    update_network_counters(rank);
    for (Tally& tally : self.tallies_) {
      const std::int64_t total = rank.counters()[tally.index];
      if (self.is_running_) tally.value += total - tally.mark;
      tally.mark = total;
    }
    if (self.is_running_) {
      self.seconds_ += rank.now() - self.mark_;
      self.cycles_ += (rank.now() - self.mark_) * cycles_per_second(rank.host());
    }
    self.mark_ = rank.now();
    self.is_running_ = keeps_running;
    co_return;
  }

  Rank& rank_;
  std::string name_;
  std::vector<std::string> events_;
  std::vector<Tally> tallies_;
  double mark_ = 0;
  double seconds_ = 0;
  double cycles_ = 0;
  bool is_running_ = false;
};

namespace detail {
struct Regions {
  std::map<std::pair<RankId, std::string>, Region> all;
};
}  // namespace detail

/// The rank's region of that name, made on first use. It lives as long as the simulation, so it can be read after the
/// run, as `region(sim.rank(0), "solve")`. Throws UsageError if it was made with other events.
inline Region& region(Rank& rank, const std::string& name, const std::vector<std::string>& events) {
  const Unmeasured unmeasured{rank};
  auto& all = detail::message_layer_of(rank.simulation()).shared<detail::Regions>().all;
  Region& found = all.try_emplace({rank.id(), name}, rank, name, events).first->second;
  if (found.events() != events) throw_usage_error(rank.name(), Misuse::other, "'", name, "' has other events");
  return found;
}

/// Throws UsageError if the rank has made no such region.
inline Region& region(Rank& rank, const std::string& name) {
  auto& all = detail::message_layer_of(rank.simulation()).shared<detail::Regions>().all;
  const auto found = all.find({rank.id(), name});
  if (found == all.end()) throw_usage_error(Misuse::other, rank.name(), " has no region '", name, "'");
  return found->second;
}

}  // namespace smpisim
