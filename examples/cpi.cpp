// Integrates 4 / (1 + x^2) to find pi. Each rank's real computation is timed and becomes simulated time, and each rank
// reads two event sets: its host's packets, and its own floating-point operations and cycles.
//
// Usage: cpi [RANKS [INTERVALS]]
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numbers>
#include <string>
#include <vector>

#include "smpisim/measure/papi_counters.hpp"
#include "smpisim/mpi/regions.hpp"
#include "smpisim/smpisim.hpp"

using namespace smpisim;

namespace {

using Events = std::vector<std::string>;

Task<> cpi(Rank& self, long intervals, const Events& processor_events) {
  const Comm world = self.world();
  Region& network = region(self, "network", {"ETH0_TX_PACKETS", "ETH0_RX_PACKETS", "LO_TX_PACKETS", "LO_RX_PACKETS"});
  Region& processor = region(self, "processor", processor_events);

  co_await network.start();
  co_await world.bcast(intervals, 0);
  co_await processor.start();
  const double width = 1.0 / static_cast<double>(intervals);
  double part = 0;
  for (long i = world.rank(); i < intervals; i += world.size()) {
    const double x = (static_cast<double>(i) + 0.5) * width;
    part += 4 / (1 + x * x) * width;
  }
  co_await processor.stop();
  double pi = 0;
  co_await world.reduce(part, pi, ops::sum, 0);
  co_await network.stop();

  if (world.rank() == 0) std::printf("pi is about %.16f, an error of %.1e\n", pi, std::abs(pi - std::numbers::pi));
}

void print(const Region& region) {
  std::printf("  %-9s %6ld us", region.name().c_str(), region.microseconds());
  for (const std::string& event : region.events()) std::printf("  %s %ld", event.c_str(), region.value(event));
  std::printf("  (%ld simulated cycles)\n", region.cycles());
}

}  // namespace

int main(int argc, char** argv) try {
  const int ranks = argc > 1 ? std::atoi(argv[1]) : 4;
  const long intervals = argc > 2 ? std::atol(argv[2]) : 10'000'000;
  if (intervals < 1) throw InputError{"there must be at least one interval"};

  PapiCounters counters;
  for (const char* event : {"PAPI_FP_OPS", "PAPI_TOT_CYC"}) {
    try {
      counters.add_event(event);
    } catch (const CounterError& error) {
      std::printf("%s; going on without it\n", error.what());
    }
  }
  const Events processor_events(counters.names().begin(), counters.names().end());

  const Crossbar cluster{.hosts = 2, .cores = 2, .properties = {{"frequency", "2.5e9"}}};
  Simulation sim{make_platform(cluster), {.compute = timed()}, std::move(counters)};
  sim.launch(ranks, [&](Rank& self) { return cpi(self, intervals, processor_events); });
  std::printf("simulated wall time: %.6f s\n", sim.run().makespan);

  for (RankId id = 0; id < static_cast<RankId>(ranks); ++id) {
    std::printf("rank %u on %s\n", id, sim.rank(id).host().name().c_str());
    print(region(sim.rank(id), "network"));
    print(region(sim.rank(id), "processor"));
  }
} catch (const Error& error) {
  std::fprintf(stderr, "cpi: %s\n", error.what());
  return 2;
}
