// How the code that a rank runs between two calls becomes simulated time.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace smpisim {

/// Each occurrence of `event` is worth `flops`.
struct WeightedEvent {
  WeightedEvent(std::string name, double weight = 1) : event{std::move(name)}, flops{weight} {}
  std::string event;
  double flops;
};

struct ComputeConfig {
  enum class Charge { declared, timed, counted };

  Charge charge = Charge::declared;
  /// smpi/host-speed: the flops that one real second is worth. Empty means the speed of the platform's first host.
  std::optional<double> host_speed;
  double cpu_threshold = 0;  ///< smpi/cpu-threshold: shorter timed bursts are dropped; all, if negative
  /// smpisim/burst-overhead: the seconds that timing adds to a burst, and that are taken off it. Empty means measured.
  std::optional<double> burst_overhead;
  std::vector<WeightedEvent> weights;  ///< what `counted` adds up
  std::string adjustment_file;         ///< smpi/comp-adjustment-file
};

/// Only `compute` and `sleep` take simulated time, so a run repeats exactly.
inline ComputeConfig declared() { return {}; }

/// The CPU time of each burst is measured, and a second of it is worth `flops_per_second`.
inline ComputeConfig timed(std::optional<double> flops_per_second = std::nullopt) {
  ComputeConfig config;
  config.charge = ComputeConfig::Charge::timed;
  config.host_speed = flops_per_second;
  return config;
}

/// Each burst is worth a weighted sum of counters, whatever else the machine is doing.
inline ComputeConfig counted(std::vector<WeightedEvent> weights) {
  ComputeConfig config;
  config.charge = ComputeConfig::Charge::counted;
  config.weights = std::move(weights);
  return config;
}

inline ComputeConfig counted(std::string event, double flops = 1) {
  return counted(std::vector{WeightedEvent{std::move(event), flops}});
}

}  // namespace smpisim
