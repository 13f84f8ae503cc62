#include <string>
#include <vector>

#include "tests/mpi/harness.hpp"

namespace simulation_test {

using namespace smpisim;
using namespace harness;
using doctest::Approx;

TEST_CASE("actors sleep, compute, spawn and join, and compete with ranks for the CPU") {
  Simulation sim{slow_platform(2), round_config()};
  sim.launch(1, [](Rank& self) { return self.compute(10); });
  const Actor& parent = sim.spawn(sim.platform().host(1), [&](Actor& self) -> Task<> {
    co_await self.sleep(1);
    Actor& child = sim.spawn(sim.platform().host(0), [](Actor& spawned) { return spawned.compute(2); });
    co_await Actor::join(child);
    co_await Actor::join(child);
  });
  const Report report = sim.run();
  CHECK(parent.finish_time() == Approx(1 + 4));
  CHECK(report.finish_times == std::vector{12.0});
}

TEST_CASE("actors that wait for each other are a deadlock") {
  Simulation sim{slow_platform(1)};
  sim.spawn(sim.platform().host(0), [](Actor& self) { return Actor::join(self); });
  CHECK_THROWS_WITH_AS(sim.run(), doctest::Contains("1 other actors are blocked"), Deadlock);
}

TEST_CASE("two jobs have their own ranks and share the network") {
  Simulation sim{slow_platform(2), round_config()};
  const auto program = [](Rank& self) -> Task<> {
    const Comm world = self.world();
    CHECK(world.size() == 2);
    if (world.rank() == 0) co_return co_await world.send(bytes(1000), 1);
    co_await world.recv(bytes(1000), 0);
  };
  sim.launch(2, program);
  sim.launch(2, program);
  CHECK(sim.run().finish_times == std::vector<double>(4, 1 + 2));
}

TEST_CASE("ranks wrap around the list of hosts, and a migrated rank uses its new host") {
  Simulation sim{slow_platform(3), round_config()};
  const std::vector<HostId> hosts{2, 0};
  const auto program = [&](Rank& self) -> Task<> {
    CHECK(self.host().id() == hosts[self.id() % 2]);
    co_await self.compute(1);
    if (self.id() == 2) co_await self.migrate(sim.platform().host(1));
    co_await self.compute(1);
  };
  sim.launch(3, program, hosts);
  CHECK(sim.run().finish_times == std::vector<double>{3, 2, 3});
}

TEST_CASE("an observer sees calls, computations and messages in order of time") {
  struct Log final : Observer {
    void on_call_begin(const Rank& rank, const CallInfo& call) override {
      if (rank.id() == 1) text += concat(call.type->name, '@', rank.now(), ' ');
    }
    void on_compute(const Rank& /*rank*/, double begin, double end) override { text += concat(begin, '-', end, ' '); }
    void on_transfer_end(Transfer& transfer) override { text += concat(transfer.bytes, "B "); }
    std::string text;
  } log;
  Simulation sim{slow_platform(2), round_config()};
  sim.observe(log);
  sim.launch(2, [](Rank& self) -> Task<> {
    if (self.id() == 0) co_return co_await self.world().send(bytes(500), 1);
    co_await self.compute(2);
    co_await self.world().recv(bytes(500), 0);
  });
  sim.run();
  CHECK(log.text == "init@0 compute@0 0-2 recv@2 500B finalize@3.5 ");
}

TEST_CASE("a platform's settings apply unless the configuration says otherwise") {
  const auto model_of = [](const Config& config) {
    return Simulation{default_platform(2), config}.config().network.model;
  };
  Config lv08;
  lv08.network.model = NetworkModel::lv08;
  CHECK(model_of({}) == NetworkModel::raw);
  CHECK(model_of(lv08) == NetworkModel::lv08);
}

TEST_CASE("a platform keeps its own loopback unless an option replaces a figure") {
  Platform platform = slow_platform(1);
  platform.set_loopback(7, 3);
  Config config;
  config.loopback_latency = 5;
  const Simulation sim{platform, config};
  const LinkSpec& loopback = sim.platform().link_spec(sim.platform().link_count() - 1);
  CHECK(loopback.bandwidth == 7);
  CHECK(loopback.latency == 5);
}

}  // namespace simulation_test
