// Two ranks bounce messages of growing size, on the platform file given as the argument or on a built-in platform.
#include <cstdio>
#include <smpisim/smpisim.hpp>
#include <smpisim/xml/load_platform.hpp>
#include <vector>

namespace ping_pong {

using namespace smpisim;

Task<> bounce(Rank& self) {
  const Comm world = self.world();
  for (std::size_t bytes = 8; bytes <= 8U << 20U; bytes *= 32) {
    std::vector<char> data(bytes);
    const double begin = self.now();
    if (world.rank() == 0) {
      co_await world.send(data, 1);
      co_await world.recv(data, 1);
      std::printf("%8zu bytes: %9.2f us there and back\n", bytes, (self.now() - begin) * 1e6);
    } else {
      co_await world.recv(data, 0);
      co_await world.send(data, 0);
    }
  }
}

}  // namespace ping_pong

int main(int argc, char** argv) try {
  smpisim::Simulation sim{argc > 1 ? smpisim::load_platform(argv[1]) : smpisim::default_platform(2)};
  sim.launch(2, ping_pong::bounce);
  std::printf("predicted time: %.6g s\n", sim.run().makespan);
} catch (const smpisim::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
