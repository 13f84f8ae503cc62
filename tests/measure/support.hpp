// Round figures for deriving times by hand: 1 s of latency, 1,000 bytes a second and 1 flop a second.
#pragma once

#include <doctest/doctest.h>

#include <string>

#include "smpisim/measure/burst_clock.hpp"
#include "smpisim/smpisim.hpp"

namespace measure_test {

using namespace smpisim;

inline Platform slow_hosts(int hosts) {
  return make_platform(Crossbar{.hosts = hosts, .speed = 1, .bandwidth = 1000, .latency = 1});
}

inline Config ideal(ComputeConfig compute = declared()) {
  Config config = Config::ideal();
  config.compute = std::move(compute);
  return config;
}

/// Each unit of the event "work" takes one second.
struct Counted : Simulation<MockCounters> {
  explicit Counted(int hosts, const Config& config = ideal(counted("work")))
      : Simulation{slow_hosts(hosts), config, MockCounters{"work", "other"}} {}
  void work(std::int64_t units) { counters().add("work", units); }
};

inline Buffer bytes(std::size_t count) { return phantom<std::byte>(count); }

/// Uses at least that much CPU time.
inline void spin(double seconds) {
  const std::int64_t end = detail::SystemClocks::cpu() + static_cast<std::int64_t>(seconds * 1e9);
  while (detail::SystemClocks::cpu() < end) {
  }
}

/// The CPU seconds that `action` takes. However busy the machine is, no burst within it can be worth more.
template <class Action>
double cpu_seconds_of(Action action) {
  const std::int64_t begin = detail::SystemClocks::cpu();
  action();
  return static_cast<double>(detail::SystemClocks::cpu() - begin) * 1e-9;
}

template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

#define CHECK_ERROR(action, text)                                    \
  do {                                                               \
    const std::string message = error_of([&] { (void)(action); });   \
    CHECK_MESSAGE(message.find(text) != std::string::npos, message); \
  } while (false)

}  // namespace measure_test
