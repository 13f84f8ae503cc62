// Turns what was measured into flops.
#pragma once

#include <limits>

#include "smpisim/base/error.hpp"
#include "smpisim/base/location.hpp"
#include "smpisim/config/compute_config.hpp"

namespace smpisim {

/// By how much the code between two consecutive calls of a rank is taken to be faster.
class SpeedUps {
 public:
  virtual double between(Location after, Location before) = 0;

 protected:
  ~SpeedUps() = default;
};

class Pricing {
 public:
  /// `default_speed` stands in for a missing smpi/host-speed.
  Pricing(const ComputeConfig& config, double default_speed)
      : flops_per_second_{config.host_speed.value_or(default_speed)},
        threshold_{config.cpu_threshold < 0 ? never : config.cpu_threshold} {
    if (!(flops_per_second_ >= 0 && flops_per_second_ < never)) {
      throw_input_error("a measured second cannot be worth ", flops_per_second_, " flops");
    }
  }

  [[nodiscard]] double flops_per_second() const { return flops_per_second_; }

  /// Nothing, if it is below smpi/cpu-threshold.
  [[nodiscard]] double flops_of(double seconds) const { return seconds < threshold_ ? 0 : seconds * flops_per_second_; }

  /// `amount`, in any unit, divided by the speed-up of the code between the two calls.
  [[nodiscard]] double adjusted(double amount, Location after, Location before) const {
    return speed_ups_ == nullptr ? amount : amount / speed_ups_->between(after, before);
  }

  [[nodiscard]] bool has_speed_ups() const { return speed_ups_ != nullptr; }
  /// `speed_ups` must live until the run is over.
  void set_speed_ups(SpeedUps& speed_ups) { speed_ups_ = &speed_ups; }

 private:
  static constexpr double never = std::numeric_limits<double>::infinity();

  double flops_per_second_;
  double threshold_;
  SpeedUps* speed_ups_ = nullptr;
};

}  // namespace smpisim
