#include <numeric>
#include <string>

#include "smpisim/analysis/explanation_text.hpp"
#include "smpisim/analysis/message_cost.hpp"
#include "tests/analysis/support.hpp"

namespace analysed {

TEST_CASE("an uneven program is said to be bound by computation, however long its ranks are in MPI") {
  const Explanation run = explain(4, [](Rank& self) -> Task<> {
    co_await self.compute(self.id() == 2 ? 97 : 1, {"solve.c", 40});
    co_await self.world().bcast(bytes(0), 2, {"solve.c", 41});
  });
  const std::vector<std::string> sentences = verdict(run);
  REQUIRE(sentences.size() == 4);
  CHECK(sentences[0].starts_with("The run is bound by computation"));
  CHECK(sentences[1] == "Of the computation on the path, 100% comes from compute at solve.c:40, and rank 2 does 100%.");
  CHECK(sentences[2].ends_with("rank 2 computes 3.88 times as long as the average."));
  CHECK(sentences[3].starts_with("As a first-order estimate, twice the speed would save 49%"));
  REQUIRE(run.profile.algorithms.size() == 1);
  CHECK(run.profile.algorithms[0].count == 4);
  CHECK(explanation_text(run).find("bcast at solve.c:41: " + run.profile.algorithms[0].name) != std::string::npos);
}

TEST_CASE("the estimates are exact while the path stays the same, also under a TCP window") {
  const auto program = [](Rank& self) -> Task<> {
    co_await self.compute(3);
    co_await self.world().bcast(bytes(4000), 0);
  };
  for (const double window : {0.0, 500.0}) {
    Run base;
    base.config.network.tcp_gamma = window;
    const Explanation run = explain(2, program, base);
    std::array changed{base.config, base.config, base.config};
    changed[0].network.latency_scale = 0.5;
    changed[1].network.bandwidth_scale = 2;
    changed[2].speed_scale = 2;
    for (std::size_t i = 0; i < changed.size(); ++i) {
      CHECK(run.makespan - harness::run(2, program, changed[i]).makespan ==
            doctest::Approx(estimates(run.path)[i].gain));
    }
  }
}

TEST_CASE("a run that takes no time, or does not finish, is said to") {
  CHECK(explanation_text(explain(1, [](Rank&) { return nothing(); })) == "The run takes no simulated time.\n");
  Analysis analysis;
  Simulation sim{harness::slow_platform(2), harness::round_config()};
  sim.observe(analysis);
  sim.launch(2, [](Rank& self) -> Task<> {
    co_await self.compute(1 + 2 * self.id());
    co_await self.world().recv(bytes(1), any_source);
  });
  CHECK_THROWS_AS(sim.run(), Deadlock);
  CHECK(verdict(analysis.explanation()).front() == "The run did not finish: it stopped at 3 s.");
  check_parts(analysis.explanation().profile.ranks[0], {{Part::compute, 1}, {Part::waiting, 2}});
}

TEST_CASE("the items of a message are its corrections one by one, and leave nothing unexplained") {
  Config config = Config::simgrid();
  config.protocol.send_overhead = SegmentTable{"0:2e-6:0"};
  config.protocol.receive_overhead = SegmentTable{"0:3e-6:0"};
  config.network.tcp_gamma = 1e4;
  const Crossbar cluster{.hosts = 2, .bandwidth = 1e9, .latency = 1e-5};
  const MessageCost cost = cost_of_message(make_platform(cluster), config, 0, 1, 984);
  const std::vector<std::pair<std::string, double>> expected{{"send overhead", 2e-6},
                                                             {"latency", 1e-5},
                                                             {"latency factor", 0.9503e-5},
                                                             {"payload", 984e-9},
                                                             {"envelope", 16e-9},
                                                             {"TCP window", 1e-6},
                                                             {"bandwidth factor", 2e-6 / 0.341987 - 2e-6},
                                                             {"receive overhead", 3e-6}};
  REQUIRE(cost.items.size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK(cost.items[i].name == expected[i].first);
    CHECK(cost.items[i].seconds == doctest::Approx(expected[i].second).scale(0));
  }
  CHECK(cost.sender_seconds == doctest::Approx(2e-6).scale(0));
}

TEST_CASE("quantities keep four digits and never round up to the next unit's 1000") {
  CHECK(duration_text(0.0123456) == "12.35 ms");
  CHECK(duration_text(0.99999e-3) == "1 ms");
  CHECK(size_text(999'999) == "1 MB");
  CHECK(share_text(1, 300) == "0.3%");
  CHECK(share_text(299, 300) == "99.7%");
  CHECK(share_text(0, 0) == "0%");
}

}  // namespace analysed
