// Runs a Simulation<NoCounters> with declared computation and then with timed, and prints how often each read a clock.
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <ctime>

#include "smpisim/smpisim.hpp"

namespace {
int clock_readings = 0;
}

extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  ++clock_readings;
  return static_cast<int>(syscall(SYS_clock_gettime, clock, time));
}

int main() {
  for (const smpisim::ComputeConfig& compute : {smpisim::declared(), smpisim::timed()}) {
    smpisim::Simulation sim{make_platform(smpisim::Crossbar{.hosts = 2}), {.compute = compute}};
    sim.launch(2, [](smpisim::Rank& self) { return self.compute(1e9); });
    clock_readings = 0;
    sim.run();
    std::printf("%d\n", clock_readings);
  }
}
