// Counters under OpenSHMEM. Each PE counts a floating-point loop whose length grows with its number, prints what it
// read, and puts that into a symmetric table. The master prints the whole: its elapsed time and the sums of the counts.
//
// Usage: zero_shmem [PES [ITERATIONS]]
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>
#include <vector>

#include "smpisim/measure/papi_counters.hpp"
#include "smpisim/mpi/regions.hpp"
#include "smpisim/shmem/shmem.hpp"
#include "smpisim/smpisim.hpp"

using namespace smpisim;

namespace {

using Events = std::vector<std::string>;
constexpr std::array wanted_events{"PAPI_FP_OPS", "PAPI_TOT_CYC"};
constexpr int master = 0;

struct Reading {
  std::int64_t microseconds;
  std::int64_t cycles;
  std::array<std::int64_t, wanted_events.size()> counts;
};

void print(const std::string& who, const Reading& reading, const Events& events) {
  std::printf("%-7s %8ld us %12ld simulated cycles", who.c_str(), reading.microseconds, reading.cycles);
  for (std::size_t i = 0; i < events.size(); ++i) std::printf("  %s %ld", events[i].c_str(), reading.counts[i]);
  std::printf("\n");
}

void multiply_and_add(long iterations) {
  volatile double x = 0.5;
  for (long i = 0; i < iterations; ++i) x = x * 0.999 + 0.001;
}

Task<> zero(Rank& self, long iterations, const Events& events) {
  const shmem::Pe pe{self};
  const std::span<Reading> table = co_await pe.allocate<Reading>(static_cast<std::size_t>(pe.n_pes()));
  Region& job = region(self, "job", {});
  Region& loop = region(self, "loop", events);

  co_await job.start();
  co_await loop.start();
  multiply_and_add(iterations * (pe.my_pe() + 1));
  co_await loop.stop();

  Reading own{loop.microseconds(), loop.cycles(), {}};
  for (std::size_t i = 0; i < events.size(); ++i) own.counts[i] = loop.value(events[i]);
  print("PE " + std::to_string(pe.my_pe()), own, events);
  co_await pe.put(table[static_cast<std::size_t>(pe.my_pe())], own, master);
  co_await pe.barrier();
  co_await job.stop();

  if (pe.my_pe() != master) co_return;
  Reading whole{job.microseconds(), job.cycles(), {}};
  for (const Reading& reading : table) {
    for (std::size_t i = 0; i < events.size(); ++i) whole.counts[i] += reading.counts[i];
  }
  print("master", whole, events);
}

}  // namespace

int main(int argc, char** argv) try {
  const int pes = argc > 1 ? std::atoi(argv[1]) : 4;
  const long iterations = argc > 2 ? std::atol(argv[2]) : 1'000'000;
  if (pes < 1 || iterations < 1) throw InputError{"there must be at least one PE and one iteration"};

  PapiCounters counters;
  for (const char* event : wanted_events) {
    try {
      counters.add_event(event);
    } catch (const CounterError& error) {
      std::printf("%s; going on without it\n", error.what());
    }
  }
  const Events events(counters.names().begin(), counters.names().end());

  const Crossbar cluster{.hosts = pes, .properties = {{"frequency", "2.5e9"}}};
  Simulation sim{make_platform(cluster), {.compute = timed()}, std::move(counters)};
  sim.launch(pes, [&](Rank& self) { return zero(self, iterations, events); });
  sim.run();
} catch (const Error& error) {
  std::fprintf(stderr, "zero_shmem: %s\n", error.what());
  return 2;
}
