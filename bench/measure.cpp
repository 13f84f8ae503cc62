// What measurement costs and what it withstands: the time of a call under each policy and way of charging, a timed
// prediction on a busy machine, and the memory of shared allocations.
//   bazel run --config=opt //bench:measure
#include <benchmark/benchmark.h>
#include <sde_lib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "smpisim/measure/papi_counters.hpp"
#include "smpisim/mpi/shared_allocation.hpp"
#include "smpisim/smpisim.hpp"

using namespace smpisim;

namespace {

/// A ping-pong of empty messages with nothing between the calls.
template <class Counters>
void time_calls(benchmark::State& state, const ComputeConfig& compute, Counters counters) {
  constexpr int rounds = 25'000;
  for ([[maybe_unused]] auto run : state) {
    Simulation sim{make_platform(Crossbar{.hosts = 2}), {.compute = compute}, counters()};
    sim.launch(2, [](Rank& self) -> Task<> {
      const Comm world = self.world();
      for (int turn = world.rank(); turn < 2 * rounds + world.rank(); ++turn) {
        if (turn % 2 == 0) {
          co_await world.send(Buffer{}, 1 - world.rank());
        } else {
          co_await world.recv(Buffer{}, 1 - world.rank());
        }
      }
    });
    benchmark::DoNotOptimize(sim.run().makespan);
  }
  using Counter = benchmark::Counter;
  state.counters["a_call"] = Counter{4 * rounds, Counter::kIsIterationInvariantRate | Counter::kInvert};
}

void none(benchmark::State& state, const ComputeConfig& compute) {
  time_calls(state, compute, [] { return NoCounters{}; });
}

void mock(benchmark::State& state, const ComputeConfig& compute) {
  time_calls(state, compute, [] { return MockCounters{"work"}; });
}

void papi(benchmark::State& state, const char* event, const ComputeConfig& compute) {
  try {
    PapiCounters::require_countable(event);
  } catch (const CounterError& error) {
    return state.SkipWithError(error.what());
  }
  time_calls(state, compute, [=] { return PapiCounters{event}; });
}

constexpr const char* defined_event = "sde:::bench::work";
constexpr const char* kernel_event = "perf::TASK-CLOCK";

BENCHMARK_CAPTURE(none, declared, declared());
BENCHMARK_CAPTURE(none, timed, timed());
BENCHMARK_CAPTURE(mock, declared, declared());
BENCHMARK_CAPTURE(mock, timed, timed());
BENCHMARK_CAPTURE(mock, counted, counted("work"));
BENCHMARK_CAPTURE(papi, sde_declared, defined_event, declared());
BENCHMARK_CAPTURE(papi, sde_timed, defined_event, timed());
BENCHMARK_CAPTURE(papi, sde_counted, defined_event, counted(defined_event));
BENCHMARK_CAPTURE(papi, kernel_counted, kernel_event, counted(kernel_event));
BENCHMARK_CAPTURE(papi, hardware_counted, "PAPI_TOT_INS", counted("PAPI_TOT_INS"));

constexpr long steps_per_rank = 10'000'000;

/// A ring of eight ranks that do `steps` dependent multiplications between calls.
double predict(long steps) {
  Config config{.compute = timed()};
  config.compute.cpu_threshold = 0;
  Simulation sim{make_platform(Crossbar{.hosts = 8, .latency = 0}), config};
  sim.launch(8, [=](Rank& self) -> Task<> {
    const Comm world = self.world();
    for (long done = 0; done < steps_per_rank; done += steps) {
      auto value = static_cast<double>(done);
      for (long step = 0; step < steps; ++step) value = value * 0.999 + 1;
      benchmark::DoNotOptimize(std::as_const(value));
      co_await world.send(Buffer{}, (world.rank() + 1) % 8);
      co_await world.recv(Buffer{}, (world.rank() + 7) % 8);
    }
  });
  return sim.run().makespan;
}

/// Keeps every core busy, twice over, with other processes.
class Crowd {
 public:
  Crowd() {
    for (unsigned count = 0; count < 2 * std::thread::hardware_concurrency(); ++count) {
      const pid_t child = fork();
      if (child > 0) children_.push_back(child);
      if (child != 0) continue;
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      for (;;) benchmark::ClobberMemory();
    }
  }
  ~Crowd() {
    for (const pid_t child : children_) kill(child, SIGKILL);
    for (const pid_t child : children_) waitpid(child, nullptr, 0);
  }

 private:
  std::vector<pid_t> children_;
};

void busy_machine(benchmark::State& state) {
  std::array<double, 2> predicted{};
  std::array<double, 2> real{};
  const auto run_once = [&](std::size_t is_busy) {
    const std::int64_t begin = detail::SystemClocks::wall();
    predicted.at(is_busy) += predict(state.range());
    real.at(is_busy) += static_cast<double>(detail::SystemClocks::wall() - begin);
  };
  for ([[maybe_unused]] auto run : state) {
    run_once(0);
    const Crowd crowd;
    run_once(1);
  }
  const long bursts = state.iterations() * steps_per_rank / state.range();
  state.counters["burst_seconds"] = predicted[0] / static_cast<double>(bursts);
  state.counters["prediction_ratio"] = predicted[1] / predicted[0];
  state.counters["real_time_ratio"] = real[1] / real[0];
}
BENCHMARK(busy_machine)->Arg(1'000)->Arg(20'000)->Arg(2'000'000)->Iterations(3)->Unit(benchmark::kMillisecond);

/// The mebibytes on a line of a file in /proc.
double mebibytes(const char* path, const std::string& label) {
  std::ifstream file{path};
  double kibibytes = 0;
  for (std::string word; file >> word && word != label;) continue;
  file >> kibibytes;
  return kibibytes / 1024;
}

/// Each of 1,024 ranks writes to every page of its gibibyte, and sends all of it to the next rank.
void shared_allocations(benchmark::State& state) {
  for ([[maybe_unused]] auto run : state) {
    Simulation sim{make_platform(Crossbar{.hosts = 1024})};
    sim.launch(1024, [&](Rank& self) -> Task<> {
      const Comm world = self.world();
      SharedArray<char> array{self, std::size_t{1} << 30U};
      for (std::size_t byte = 0; byte < array.size(); byte += 4096) array[byte] = 1;
      Request sent = co_await world.isend(array, (world.rank() + 1) % 1024);
      co_await world.recv(array, (world.rank() + 1023) % 1024);
      if (world.rank() == 0) {  // RSS would count a page once for each time that it is mapped
        state.counters["real_MiB"] =
            mebibytes("/proc/self/smaps_rollup", "Pss:") + mebibytes("/proc/self/status", "VmPTE:");
      }
      co_await sent;
    });
    sim.run();
  }
}
BENCHMARK(shared_allocations)->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace

int main(int argc, char** argv) {
  static long long work = 0;
  papi_sde_register_counter(papi_sde_init("bench"), "work", PAPI_SDE_RO | PAPI_SDE_DELTA, PAPI_SDE_long_long, &work);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
