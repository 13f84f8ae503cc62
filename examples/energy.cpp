// A small research simulator: what does a noisy neighbour cost a job in time and in energy?
// It brings its own host extension and observer, and an actor that is no MPI rank.
#include <cstdio>
#include <smpisim/smpisim.hpp>

namespace energy {

using namespace smpisim;

/// Built from its host the first time that it is asked for.
struct Power {
  explicit Power(const Host& host)
      : idle{host.property("idle_watts", 60.0)}, busy{host.property("busy_watts", 200.0)} {}

  double idle;
  double busy;
  double busy_seconds = 0;
};

struct BusyTime final : Observer {
  void on_compute(const Rank& rank, double begin, double end) override {
    rank.host().extension<Power>().busy_seconds += end - begin;
  }
};

Task<> pipeline(Rank& self) {
  const Comm world = self.world();
  const Buffer block = phantom<double>(1U << 20U);
  for (int item = 0; item < 50; ++item) {
    if (world.rank() > 0) co_await world.recv(block, world.rank() - 1);
    co_await self.compute(5e6);
    if (world.rank() + 1 < world.size()) co_await world.send(block, world.rank() + 1);
  }
}

void study(bool is_noisy) {
  constexpr int stages = 8;
  Simulation sim{make_platform(Crossbar{.hosts = stages + 1, .properties = {{"busy_watts", "240"}}}), Config::ideal()};
  BusyTime busy_time;
  sim.observe(busy_time);
  sim.launch(stages, pipeline);
  if (is_noisy) {
    sim.spawn(sim.platform().host(stages), [&](Actor& self) -> Task<> {
      while (!sim.rank(stages - 1).is_finished()) co_await self.transfer(sim.platform().host(3), 1'000'000);
    });
  }
  const double seconds = sim.run().finish_times.back();
  double joules = 0;
  for (HostId id = 0; id < stages; ++id) {
    const Power& power = sim.platform().host(id).extension<Power>();
    joules += power.busy * power.busy_seconds + power.idle * (seconds - power.busy_seconds);
  }
  std::printf("%s: %.1f ms, %.1f J\n", is_noisy ? "with a noisy neighbour" : "alone", seconds * 1e3, joules);
}

}  // namespace energy

int main() {
  energy::study(false);
  energy::study(true);
}
