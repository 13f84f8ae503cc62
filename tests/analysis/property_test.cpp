#include "tests/analysis/mixed_program.hpp"
#include "tests/analysis/support.hpp"

namespace analysed {

inline Run varied_run(unsigned seed) {
  Run run{.config = {}};
  if (seed % 2 == 0) run.config.protocol.eager_below = 5000;
  if (seed % 3 != 0) {
    run.config.protocol.send_overhead = SegmentTable{"0:1.1e-6:1e-10"};
    run.config.protocol.isend_overhead = SegmentTable{"0:0.7e-6:1e-10"};
    run.config.protocol.receive_overhead = SegmentTable{"0:2.3e-6:1e-10"};
  }
  run.config.costs.test = run.config.costs.iprobe = 3e-6;
  return run;
}

TEST_CASE("the parts of the path sum to the makespan, and those of each rank to its finish time") {
  Breakdown seen;
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const int ranks = 2 + static_cast<int>(seed % 7);
    const Crossbar cluster{.hosts = seed % 5 == 0 ? 2 : ranks, .speed = 1e9, .bandwidth = 1e9};
    const mixed::Plan plan{.seed = seed, .rounds = seed == 6 ? 600 : 30};
    const auto program = [&](Rank& self) { return mixed::program(self, plan); };
    const Explanation run = explain_on(make_platform(cluster), ranks, program, varied_run(seed));
    CHECK(run.path.parts[Part::waiting] == 0);
    CHECK(!run.buffered_send);
    seen += run.path.parts;

    Simulation unobserved{make_platform(cluster), varied_run(seed).config};
    unobserved.launch(ranks, program);
    CHECK(unobserved.run().makespan == run.makespan);
  }
  for (const Part part : all_parts) CHECK((seen[part] > 0) == (part != Part::waiting));
}

// A path's share of a cost is the slope of the makespan against that cost. Where two paths tie, it is one of two
// slopes.
TEST_CASE("without contention, each part of the path is what a small change of that cost does to the makespan") {
  constexpr double change = 1e-6;
  for (unsigned seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    const int ranks = 3 + static_cast<int>(seed % 4);
    const Crossbar cluster{.hosts = ranks, .speed = 1e9, .cores = ranks};
    const auto program = [&](Rank& self) { return mixed::program(self, {.seed = seed, .polls = false}); };
    Run run = varied_run(seed);
    run.config.precision = 1e-17;
    run.config.network.model = NetworkModel::constant;
    run.config.network.latency_factor = SegmentTable{1.7e-5};
    const Explanation base = explain_on(make_platform(cluster), ranks, program, run);
    const auto slope = [&](Part part, double step) {
      Config config = run.config;
      if (part == Part::latency) config.network.latency_scale = 1 + step;
      if (part == Part::compute) config.speed_scale = 1 / (1 + step);
      Simulation sim{make_platform(cluster), config};
      sim.launch(ranks, program);
      return (sim.run().makespan - base.makespan) / step;
    };
    for (const Part part : {Part::latency, Part::compute}) {
      CHECK(base.path.parts[part] >= slope(part, -change) - base.makespan * 1e-6);
      CHECK(base.path.parts[part] <= slope(part, change) + base.makespan * 1e-6);
    }
  }
}

}  // namespace analysed
