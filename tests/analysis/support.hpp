// Runs a program under an Analysis, and compares times with ones worked out by hand.
#pragma once

#include <doctest/doctest.h>

#include <initializer_list>
#include <utility>
#include <vector>

#include "smpisim/analysis/analysis.hpp"
#include "tests/mpi/harness.hpp"

namespace analysed {

using namespace smpisim;
using harness::bytes;

struct Run {
  Config config = harness::round_config();
  std::vector<HostId> hosts{};
};

inline Explanation explain_on(Platform platform, int ranks, const SimulationBase::Program& program,
                              const Run& run = {}) {
  Analysis analysis;
  Simulation sim{std::move(platform), run.config};
  sim.observe(analysis);
  sim.launch(ranks, program, run.hosts);
  const Report report = sim.run();
  const Explanation& result = analysis.explanation();
  CHECK(result.makespan == report.makespan);
  CHECK(result.path.parts.total() == doctest::Approx(report.makespan).epsilon(1e-11).scale(1e-9));
  for (std::size_t rank = 0; rank < report.finish_times.size(); ++rank) {
    CHECK(result.profile.ranks[rank].total() == doctest::Approx(report.finish_times[rank]).epsilon(1e-9).scale(1e-3));
  }
  return result;
}

/// On the harness's platform: 1 s of latency, 1,000 bytes a second and 1 flop a second.
inline Explanation explain(int ranks, const SimulationBase::Program& program, const Run& run = {}) {
  return explain_on(harness::slow_platform(ranks), ranks, program, run);
}

/// The parts that are not listed must be 0.
inline void check_parts(const Breakdown& found, std::initializer_list<std::pair<Part, double>> listed) {
  Breakdown expected;
  for (const auto& [part, seconds] : listed) expected[part] = seconds;
  for (const Part part : all_parts) {
    const std::string name{name_of(part)};
    CAPTURE(name);
    CHECK(found[part] == doctest::Approx(expected[part]).epsilon(1e-9));
  }
}

}  // namespace analysed
