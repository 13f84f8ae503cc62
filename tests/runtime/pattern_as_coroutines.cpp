// The pattern of programs/pattern.c, call for call. Prints each rank's finish time.
#include <array>
#include <cstdio>
#include <span>
#include <string>
#include <vector>

#include "smpisim/smpisim.hpp"

namespace {

using namespace smpisim;

Task<> pattern(Rank& self) {
  constexpr std::size_t largest = 20000;
  const Comm world = self.world();
  std::vector<double> all_sent(largest);
  std::vector<double> all_received(largest);
  int step = 1;
  for (std::size_t count = 2; count <= largest; count *= 10, ++step) {
    const std::span sent{all_sent.data(), count};
    const std::span received{all_received.data(), count};
    std::array<Request, 2> requests;
    requests[0] = co_await world.irecv(received, any_source, step);
    co_await self.sleep(7 * (world.rank() % 3) / 1e6);
    requests[1] = co_await world.isend(sent, (world.rank() + step) % world.size(), step);
    for (std::optional<Status> done; !done;) done = co_await self.test(requests[0]);
    co_await self.wait_all(requests);
    co_await world.allreduce(sent, received, ops::sum);
    co_await self.wtime();
    co_await world.bcast(sent, step % world.size());
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const int ranks = std::stoi(argv[1]);
  Config config;
  for (int i = 2; i < argc; ++i) set_option(config, argv[i]);
  Simulation sim{default_platform(ranks), config};
  sim.launch(ranks, pattern);
  for (const double time : sim.run().finish_times) std::printf("%.17g\n", time);
}
