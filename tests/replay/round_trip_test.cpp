#include <doctest/doctest.h>

#include <array>
#include <set>
#include <string>

#include "smpisim/analysis/analysis.hpp"
#include "smpisim/coll/catalog.hpp"
#include "smpisim/replay/recorder.hpp"
#include "smpisim/replay/replay.hpp"
#include "smpisim/trace/paje.hpp"
#include "tests/replay/random_program.hpp"

namespace replay_test {

constexpr unsigned round_trip_seeds = 64;

/// A platform and options, all different from those of the next seed.
std::unique_ptr<Simulation<>> simulation_of(unsigned seed) {
  constexpr std::array selectors{"default", "mpich", "ompi", "openmpi"};
  Config config;
  config.algorithms["coll-selector"] = selectors[seed / 3 % selectors.size()];
  config.protocol.eager_below = seed % 4 == 0 ? 4096 : 0;
  config.costs.init = seed % 5 * 1e-6;
  config.costs.test = 7e-6;
  config.costs.iprobe = 11e-6;
  config.finalization_barrier = seed % 7 == 0;
  if (seed % 2 == 0) {
    config.protocol.send_overhead = SegmentTable{"0:1e-6:1e-10"};
    config.protocol.isend_overhead = SegmentTable{"0:7e-7:2e-11"};
    config.protocol.receive_overhead = SegmentTable{"0:3e-6:3e-10"};
  }
  const Crossbar machine{.hosts = 3 + static_cast<int>(seed % 5),
                         .speed = 1e9 * (1 + seed % 3),
                         .bandwidth = seed % 2 == 0 ? 1e9 : 3e10,
                         .latency = 1e-6 * (1 + seed % 11)};
  auto simulation = std::make_unique<Simulation<>>(make_platform(machine), config);
  select_algorithms(simulation->algorithms(), config.algorithms);
  return simulation;
}

Report replay_on(unsigned seed, const Trace& trace) {
  Replay replay{trace};
  const auto simulation = simulation_of(seed);
  replay.launch(*simulation);
  return simulation->run();
}

TEST_CASE("random programs replay to their live finish times, and to the end under any other timing") {
  std::set<std::string> actions;
  for (unsigned seed = 1; seed <= round_trip_seeds; ++seed) {
    CAPTURE(seed);
    Recorder recorder{seed % 2 == 0 ? 1000 : detail::RankSpool::default_budget};
    Analysis analysis;
    const auto live = simulation_of(seed);
    live->observe(recorder);
    live->observe(analysis);
    live->launch(2 + static_cast<int>(seed % 8), [seed](Rank& self) { return RandomRank::run(self, seed, 25); });
    const Report lived = live->run();
    CHECK(analysis.explanation().path.parts.total() == doctest::Approx(lived.makespan).epsilon(1e-9).scale(0));

    const Trace trace = recorder.recording().trace();
    const Report replayed = replay_on(seed, trace);
    CHECK(replayed.messages == lived.messages);
    for (std::size_t rank = 0; rank < lived.finish_times.size(); ++rank) {
      REQUIRE(replayed.finish_times[rank] == doctest::Approx(lived.finish_times[rank]).epsilon(1e-12).scale(0));
    }
    CHECK(trace.remarks().empty());
    CHECK(replay_on(seed + 1, trace).makespan != lived.makespan);

    const std::string text = recorder.recording().text();
    for (std::string_view rest = text; !rest.empty();) {
      std::string_view line = take_field(rest, '\n');
      take_field(line, ' ');
      actions.emplace(take_field(line, ' '));
    }
  }
  for (const char* action :
       {"Ssend", "ibsend", "sendRecv", "waitsome", "testany", "cancel", "free", "imrecv", "migrate", "ialltoallv",
        "ineighbors", "comm_split_type", "intercomm_merge", "Win_test", "Rget"}) {
    CHECK_MESSAGE(actions.contains(action), action);
  }
}

TEST_CASE("no set of observers changes a prediction, nor what another observer finds") {
  for (unsigned seed = 1; seed <= 16; ++seed) {
    CAPTURE(seed);
    const auto run = [seed](std::initializer_list<Observer*> observers) {
      const auto simulation = simulation_of(seed);
      for (Observer* observer : observers) simulation->observe(*observer);
      simulation->launch(2 + static_cast<int>(seed % 8),
                         [seed](Rank& self) { return RandomRank::run(self, seed, 25); });
      return simulation->run().finish_times;
    };
    const std::vector<double> unobserved = run({});
    std::array<Analysis, 3> analyses;
    std::array<Recorder, 2> recorders;
    PajeWriter writer{"/dev/null", {.internals = true, .utilisation = true}};
    CHECK(run({analyses.data()}) == unobserved);
    CHECK(run({recorders.data()}) == unobserved);
    CHECK(run({&analyses[1], &writer, &recorders[1], &analyses[2]}) == unobserved);
    CHECK(recorders[0].recording().text() == recorders[1].recording().text());
    for (const Analysis& analysis : analyses) {
      CHECK(analysis.explanation().path.parts.seconds == analyses[0].explanation().path.parts.seconds);
    }
  }
}

}  // namespace replay_test
