// A quantity that changes in steps over simulated time: a host's share of its speed, a link's bandwidth or latency.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/units.hpp"

namespace smpisim {

class Profile {
 public:
  struct Step {
    double time = 0;
    double value = 0;

    bool operator==(const Step&) const = default;
  };

  /// With a positive `period`, each step comes again at every multiple of it after its own time.
  explicit Profile(std::vector<Step> steps, double period = 0) : steps_{std::move(steps)}, period_{period} {
    double previous = 0;
    for (const Step& step : steps_) {
      check(step, previous);
      previous = step.time;
    }
    if (!(period == 0 || (period >= previous && period < infinity))) {
      throw_input_error("the period of a profile, ", period, " s, must reach its last time, ", previous, " s");
    }
  }

  /// Throws InputError unless `step` may follow one at time `previous`.
  static void check(const Step& step, double previous) {
    if (!(step.time >= previous && step.time < infinity)) {
      throw_input_error("time ", step.time, " comes after ", previous, ", but the times of a profile never decrease");
    }
    if (!(step.value >= 0 && step.value < infinity)) {
      throw_input_error("the values of a profile must be finite and not negative, unlike ", step.value);
    }
  }

  [[nodiscard]] std::span<const Step> steps() const { return steps_; }
  [[nodiscard]] double period() const { return period_; }

  /// A step applies from its own time on.
  [[nodiscard]] double value_at(double time, double before_first) const {
    const auto next = first_after(time, round_at(time));
    return next == steps_.begin() ? before_first : (next - 1)->value;
  }

  /// The time of the first step strictly later than `after`, or infinity.
  [[nodiscard]] double next_change(double after) const {
    const double round = round_at(after);
    const auto next = first_after(after, round);
    const double in_this_round = next == steps_.end() ? infinity : date(round, *next);
    if (period_ == 0 || steps_.empty()) return in_this_round;
    return std::max(std::min(in_this_round, date(round + 1, steps_.front())), std::nextafter(after, infinity));
  }

 private:
  // Every comparison goes through this formula, so that value_at(next_change(t)) sees the change despite rounding.
  [[nodiscard]] double date(double round, const Step& step) const { return std::fma(round, period_, step.time); }

  /// The last round whose first step has come, or 0.
  [[nodiscard]] double round_at(double time) const {
    if (period_ == 0 || steps_.empty() || time <= steps_.front().time) return 0;
    const double round = std::floor((time - steps_.front().time) / period_);
    if (date(round, steps_.front()) > time) return round - 1;
    return date(round + 1, steps_.front()) <= time ? round + 1 : round;
  }

  [[nodiscard]] std::vector<Step>::const_iterator first_after(double time, double round) const {
    return std::partition_point(steps_.begin(), steps_.end(),
                                [&](const Step& step) { return date(round, step) <= time; });
  }

  std::vector<Step> steps_;
  double period_;
};

}  // namespace smpisim
