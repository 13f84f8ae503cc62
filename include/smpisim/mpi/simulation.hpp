// The simulation that users hold. It is the only class that names the counter policy.
#pragma once

#include <string>
#include <utility>

#include "smpisim/measure/source_meter.hpp"
#include "smpisim/mpi/simulation_base.hpp"

namespace smpisim {

template <CounterSource Counters = NoCounters>
class Simulation : public SimulationBase {
 public:
  /// Throws InputError if `config.compute` weighs an event that `counters` does not have.
  explicit Simulation(Platform platform, Config config = {}, Counters counters = {})
      : SimulationBase{std::move(platform), std::move(config)},
        meter_{std::move(counters), world().config().compute, environment().pricing, environment().counters} {
    if (meter_.is_needed()) environment().set_meter(meter_);
    if constexpr (requires(const std::string& name) { counters.add_event(name); }) {
      environment().add_source_event = [this](const std::string& name) {
        const std::size_t index = meter_.add_event(name);
        environment().set_meter(meter_);
        return index;
      };
    }
  }

  [[nodiscard]] Counters& counters() { return meter_.source(); }

 private:
  detail::CallEnvironment& environment() { return detail::environment_of(world()); }

  void start_counters() override {
    if constexpr (requires { counters().start(); }) counters().start();
  }
  void stop_counters() override {
    if constexpr (requires { counters().stop(); }) counters().stop();
  }

  SourceMeter<Counters> meter_;
};

}  // namespace smpisim
