// The cost of creating communicators and windows at scale. Usage: creation RANKS
#include <sys/resource.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string_view>

#include "smpisim/mpi/window.hpp"
#include "smpisim/smpisim.hpp"

using namespace smpisim;

namespace {

class Stopwatch {
 public:
  /// Prints the CPU time since the last lap, once all ranks have finished what it covers.
  void lap(const Comm& world, const char* what) {
    if (++finished_ < world.size()) return;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const std::clock_t now = std::clock();
    std::printf("%-10s %7.2f s %7ld MiB at the peak\n", what, static_cast<double>(now - last_) / CLOCKS_PER_SEC,
                usage.ru_maxrss / 1024);
    last_ = now;
    finished_ = 0;
  }

 private:
  std::clock_t last_ = 0;
  int finished_ = 0;
};

Task<> create_each(Rank& self, Stopwatch& watch) {
  const Comm world = self.world();
  std::array dims{0, 0};
  dims_create(world.size(), dims);
  for (const std::string_view what : {"start", "dup", "split", "cart", "window"}) {
    Comm made;
    if (what == "dup") made = co_await world.dup();
    if (what == "split") made = co_await world.split(world.rank() % 1000, world.rank() * 7 % 1001);
    if (what == "cart") made = co_await world.cart_create(dims);
    if (!made.is_null()) co_await made.free();
    if (what == "window") {
      const Window window = co_await Window::create(world, phantom<double>(1));
      co_await window.free();
    }
    watch.lap(world, what.data());  // NOLINT(bugprone-suspicious-stringview-data-usage): literals
    co_await self.sleep(1e3 - std::fmod(self.now(), 1e3));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const int ranks = argc > 1 ? std::atoi(argv[1]) : 1 << 16;
  Simulation sim{default_platform(ranks)};
  Stopwatch watch;
  sim.launch(ranks, [&](Rank& self) { return create_each(self, watch); });
  sim.run();
} catch (const Error& error) {
  std::fprintf(stderr, "creation: %s\n", error.what());
  return 2;
}
