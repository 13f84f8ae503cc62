// The library has no global state. CI also runs this under ThreadSanitizer.
#include <doctest/doctest.h>

#include <future>
#include <utility>
#include <vector>

#include "smpisim/smpisim.hpp"

namespace smpisim::threads_test {

struct Rounds {
  explicit Rounds(const Host& /*host*/) {}
  int done = 0;
};

/// The makespan of a ring exchange with reductions, and the total that it computes.
std::pair<double, int> simulate(int ranks) {
  int total = 0;
  Simulation sim{make_platform(Crossbar{.hosts = 16})};
  sim.launch(ranks, [&](Rank& self) -> Task<> {
    const Comm world = self.world();
    const Buffer halo = phantom<double>(10'000 * (world.rank() + 1));
    const Buffer room = phantom<double>(10'000 * world.size());
    for (int round = 0; round < 20; ++round) {
      co_await self.compute(1e6 * (world.rank() + 1));
      Request sent = co_await world.isend(halo, (world.rank() + 1) % world.size());
      co_await world.recv(room, (world.rank() + world.size() - 1) % world.size());
      co_await sent;
      int done = ++self.host().extension<Rounds>().done;
      co_await world.reduce(done, total, ops::sum, 0);
    }
  });
  const double makespan = sim.run().makespan;
  return {makespan, total};
}

TEST_CASE("simulations on several threads give what they give one at a time") {
  // The threads go first, so that they also race for whatever is set up on first use.
  std::vector<std::pair<int, std::future<std::pair<double, int>>>> runs;
  for (const int ranks : {3, 8, 8, 16}) runs.emplace_back(ranks, std::async(std::launch::async, simulate, ranks));
  for (auto& [ranks, run] : runs) {
    const auto [makespan, total] = run.get();
    CHECK(total == 20 * ranks);
    CHECK(makespan == simulate(ranks).first);
  }
}

}  // namespace smpisim::threads_test
