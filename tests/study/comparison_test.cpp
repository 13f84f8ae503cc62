// CI also runs these under ThreadSanitizer, for the variants share their trace and the tables of their platform.
#include "smpisim/study/comparison.hpp"

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "smpisim/study/simulators.hpp"
#include "smpisim/xml/load_platform.hpp"
#include "tests/mpi/harness.hpp"

namespace smpisim::comparison_test {

using doctest::Approx;

Scenario slow(int hosts) { return {harness::slow_platform(hosts), harness::round_config()}; }

TEST_CASE("each variant changes its own part of the time, and one that changes nothing gives the baseline") {
  const Comparison comparison{replay_of(parse_trace("0 compute 10\n0 send 1 0 4000\n1 recv 0 0 4000\n")), slow(2)};
  std::vector<Variant> variants(5, {"", slow(2)});
  variants[1].scenario.config.network.bandwidth_scale = 2;
  variants[2].scenario.config.network.latency_scale = 3;
  variants[3].scenario.config.speed_scale = 5;
  variants[4].scenario.placement = {1, 1};
  const std::vector<double> times = comparison.makespans(variants);
  CHECK(comparison.baseline().makespan == Approx(10 + 1 + 4));
  CHECK(times[0] == comparison.baseline().makespan);
  CHECK(times[1] == Approx(10 + 1 + 2));
  CHECK(times[2] == Approx(10 + 3 + 4));
  CHECK(times[3] == Approx(2 + 1 + 4));
  CHECK(times[4] == Approx(10));

  variants[3] = {"nonsense", slow(2)};
  variants[3].scenario.config.algorithms["bcast"] = "x";
  CHECK_THROWS_WITH_AS(std::ignore = comparison.makespans(variants), doctest::Contains("variant nonsense: "),
                       InputError);
}

TEST_CASE("the tolerated latency counts what computation hides") {
  // The round trip takes 2 s, behind 100 s of computation: 10% more needs 110 s of it.
  Scenario eager = slow(2);
  eager.config.protocol.eager_below = 1000;
  const Comparison hidden{
      replay_of(parse_trace("0 send 1 0 0\n0 compute 100\n0 recv 1 0 0\n1 recv 0 0 0\n1 send 0 0 0\n")), eager};
  CHECK(hidden.tolerated_latency(0.1).value_or(0) == Approx(54).epsilon(1e-3));
  const Comparison silent{replay_of(parse_trace("0 compute 1\n1 compute 2\n")), slow(2)};
  CHECK_FALSE(silent.tolerated_latency(0.1));
}

TEST_CASE("algorithms are ranked for the collectives that are called, with the same times on any number of threads") {
  std::string text;
  for (int rank = 0; rank < 12; ++rank) text += concat(rank, " bcast 1000000\n", rank, " alltoall 500 500\n");
  const Rerun rerun = replay_of(parse_trace(text, "trace", 0));
  const Scenario baseline{parse_platform(R"(<platform version="4.1"><cluster id="c" prefix="h" suffix="" radical="0-15"
      speed="1Gf" bw="1GBps" lat="1us" topology="FAT_TREE" topo_parameters="2;4,4;1,2;1,1">
      <prop id="smpi/os" value="0:1e-6:0"/></cluster></platform>)")};
  const auto threaded = Comparison{rerun, baseline, 4}.rank_algorithms(algorithm_names());
  const auto serial = Comparison{rerun, baseline, 1}.rank_algorithms(algorithm_names());
  REQUIRE(threaded.size() == 2);
  CHECK(threaded[0].operation == "alltoall");
  CHECK(threaded[1].operation == "bcast");
  CHECK(threaded[1].entries.size() == algorithm_names().at("bcast").size());
  CHECK(std::ranges::count(threaded[0].entries, "pair", &AlgorithmRanking::Entry::algorithm) == 0);  // of 12 ranks
  for (std::size_t i = 0; i < threaded.size(); ++i) {
    REQUIRE(threaded[i].entries.size() == serial[i].entries.size());
    for (std::size_t k = 0; k < threaded[i].entries.size(); ++k) {
      CHECK(threaded[i].entries[k].algorithm == serial[i].entries[k].algorithm);
      CHECK(threaded[i].entries[k].makespan == serial[i].entries[k].makespan);
    }
  }
  const AlgorithmRanking::Entry& best = threaded[1].entries.front();
  Scenario chosen = baseline;
  chosen.config.algorithms["bcast"] = best.algorithm;
  CHECK(rerun(chosen, nullptr).makespan == best.makespan);
  CHECK(best.makespan < threaded[1].entries.back().makespan / 2);
}

}  // namespace smpisim::comparison_test
