// Heat flows along a rod that is cut among the ranks. Each step overlaps the exchange of the borders with the work
// on the interior, and the run is repeated with more and more ranks to show where it stops scaling.
#include <array>
#include <cstdio>
#include <smpisim/smpisim.hpp>
#include <vector>

namespace halo_exchange {

using namespace smpisim;

constexpr std::size_t cells = 1U << 16U;
constexpr int steps = 20;
constexpr double flops_per_cell = 4;

Task<> diffuse(Rank& self, double& heat) {
  const Comm world = self.world();
  const int left = (world.rank() + world.size() - 1) % world.size();
  const int right = (world.rank() + 1) % world.size();
  const std::size_t own = cells / static_cast<std::size_t>(world.size());
  std::vector<double> now(own + 2);  // with a ghost cell at each end
  std::vector<double> next(own + 2);
  if (world.rank() == 0) now[1] = 100;
  const auto update = [&](std::size_t i) { next[i] = now[i] + (now[i - 1] - 2 * now[i] + now[i + 1]) / 4; };

  for (int step = 0; step < steps; ++step) {
    std::array<Request, 4> requests;
    requests[0] = co_await world.irecv(now.front(), left, 0);
    requests[1] = co_await world.irecv(now.back(), right, 1);
    requests[2] = co_await world.isend(now[own], right, 0);
    requests[3] = co_await world.isend(now[1], left, 1);
    for (std::size_t i = 2; i < own; ++i) update(i);
    co_await self.compute(flops_per_cell * static_cast<double>(own));
    co_await self.wait_all(requests);
    update(1);
    update(own);
    now.swap(next);
  }
  for (std::size_t i = 1; i <= own; ++i) heat += now[i];
}

}  // namespace halo_exchange

int main() {
  for (int ranks = 1; ranks <= 256; ranks *= 4) {
    double heat = 0;
    smpisim::Simulation sim{smpisim::default_platform(ranks)};
    sim.launch(ranks, [&](smpisim::Rank& self) { return halo_exchange::diffuse(self, heat); });
    const double makespan = sim.run().makespan;
    std::printf("%3d ranks: %7.1f us, total heat %.6f\n", ranks, makespan * 1e6, heat);
  }
}
