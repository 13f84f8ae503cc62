// The default collectives send the messages that Open MPI does, and no more than they need on many ranks.
// recorded/openmpi.txt has some of the lines that `bench/traffic.py --keep` wrote under Open MPI 4.1.4.
#include "tests/coll/traffic.hpp"

#include <doctest/doctest.h>

#include <cstdint>
#include <fstream>
#include <string>

#include "smpisim/mpi/window.hpp"
#include "smpisim/smpisim.hpp"

namespace smpisim::coll_traffic_test {

TEST_CASE("each rank sends the messages that Open MPI's monitoring reports, in the same order") {
  std::ifstream table{"tests/coll/recorded/openmpi.txt"};
  int cases = 0;
  for (std::string line; std::getline(table, line); ++cases) CHECK(traffic::simulate(line) == line);
  CHECK(cases > 100);
}

std::uint64_t messages(const std::string& call, int ranks, const Config& config = {}) {
  Simulation sim{make_platform(Crossbar{.hosts = ranks}), config};
  return traffic::run(sim, {call, ranks, 1, 0, "plain"}).messages;
}

TEST_CASE("a small non-blocking collective takes the messages of the blocking one, at most P log P") {
  constexpr int ranks = 200;
  for (const std::string call :
       {"barrier", "bcast", "reduce", "allreduce", "scan", "exscan", "reduce_scatter", "reduce_scatter_block", "gather",
        "gatherv", "scatter", "scatterv", "allgather", "allgatherv", "alltoall"}) {
    CAPTURE(call);
    const std::uint64_t blocking = messages(call, ranks);
    CHECK(blocking <= 8 * ranks);
    CHECK(messages("i" + call, ranks) == blocking);
  }
}

TEST_CASE("an iallreduce on 1,000 ranks goes up and down a tree, and is flat under SimGrid's defaults") {
  CHECK(messages("iallreduce", 1000) == 2 * 999);
  CHECK(messages("iallreduce", 20, Config::simgrid()) == 20 * 19);
}

TEST_CASE("creating a communicator or a window takes at most P log P messages") {
  constexpr int ranks = 200;
  const auto messages_of = [](const SimulationBase::Program& program) {
    Simulation sim{make_platform(Crossbar{.hosts = ranks})};
    sim.launch(ranks, program);
    return sim.run().messages;
  };
  CHECK(messages_of([](Rank& self) -> Task<> { co_await self.world().dup(); }) == ranks - 1);
  CHECK(messages_of([](Rank& self) -> Task<> { co_await self.world().split(0, 0); }) == 3 * (ranks - 1));
  CHECK(messages_of([](Rank& self) -> Task<> { co_await Window::create_dynamic(self.world()); }) <= 8 * ranks);
}

}  // namespace smpisim::coll_traffic_test
