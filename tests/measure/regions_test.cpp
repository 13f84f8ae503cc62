#include "smpisim/mpi/regions.hpp"

#include "tests/measure/support.hpp"

namespace measure_test {

TEST_CASE("overlapping regions add up their own stretches, and can be read after the run") {
  Counted sim{2};
  sim.launch(2, [&](Rank& self) -> Task<> {
    Region& whole = region(self, "whole", {"work", "other"});
    sim.work(100);
    co_await whole.start();
    for (int step = 0; step < 2; ++step) {
      Region& inner = region(self, "inner", {"work"});
      sim.work(10);
      co_await inner.start();
      sim.work(1 + self.id());
      co_await self.sleep(0.5);
      co_await inner.stop();
    }
    co_await whole.read();
    CHECK(whole.value("work") == 22 + 2 * self.id());
    whole.reset();
    sim.work(7);
    co_await whole.stop();
    sim.work(1000);
  });
  sim.run();
  const Region& inner = region(sim.rank(1), "inner");
  CHECK(inner.value("work") == 4);
  CHECK(inner.microseconds() == 5'000'000);
  CHECK(inner.cycles() == 5);
  CHECK(region(sim.rank(0), "whole").value("work") == 7);
  CHECK_ERROR(inner.value("other"), "'other' is not counted");
  CHECK_ERROR(region(sim.rank(0), "outer"), "rank 0 has no region 'outer'");
}

TEST_CASE("a region's cycles follow the host's frequency, and its misuse is named") {
  Simulation sim{make_platform(Crossbar{.properties = {{"frequency", "2e9"}}}), ideal()};
  sim.launch(1, [&](Rank& self) -> Task<> {
    Region& nap = region(self, "nap", {});
    CHECK_ERROR(nap.stop(), "the region 'nap' is not running");
    co_await nap.start();
    CHECK_ERROR(nap.start(), "the region 'nap' is running");
    co_await self.sleep(0.25);
    co_await nap.stop();
    CHECK(nap.cycles() == 500'000'000);
    CHECK_ERROR(region(self, "nap", {"LO_RX_BYTES"}), "other events");
    CHECK_ERROR(region(self, "fp", {"PAPI_FP_OPS"}), "'PAPI_FP_OPS' is not counted");
  });
  sim.run();
}

TEST_CASE("an event that a region adds during the run keeps the totals so far") {
  Counted sim{2};
  sim.launch(2, [&](Rank& self) -> Task<> {
    sim.work(2 + self.id());
    co_await self.sleep(1);
    Region& late = region(self, "late", {"LO_TX_BYTES", "late"});
    co_await late.start();
    sim.counters().add("late", 5 + self.id());
    co_await late.stop();
    CHECK(late.value("late") == 5 + self.id());
  });
  const Report report = sim.run();
  CHECK(report.counter(1, "work") == 3);
  CHECK(report.counter(1, "late") == 6);
}

TEST_CASE("network counters tell the interface from the loopback, and count packets with the envelope") {
  Config config = ideal();
  config.network.envelope_bytes = 16;
  config.packet_bytes = 100;
  Simulation sim{slow_hosts(2), config};
  for (const std::string_view event : network_events) count_event(sim.world(), std::string{event});
  sim.launch(3, [&](Rank& self) -> Task<> {  // ranks 0 and 2 share a host
    const Comm world = self.world();
    Region& traffic = region(self, "traffic", {"net:::eth0:rx:packets"});
    co_await traffic.start();
    if (world.rank() == 0) {
      for (const std::size_t size : {0U, 84U, 85U}) co_await world.send(bytes(size), 1);
      co_await world.send(bytes(984), 2);
    } else {
      for (int left = world.rank() == 1 ? 3 : 1; left > 0; --left) co_await world.recv(bytes(1000), 0);
    }
    co_await traffic.stop();
    co_await self.sleep(100);
  });
  const Report report = sim.run();
  const auto totals = [&](RankId rank) {
    const std::span<const std::int64_t> all = report.counters.of(rank);
    return std::vector(all.begin(), all.begin() + 8);
  };
  CHECK(totals(0) == std::vector<std::int64_t>{217, 1 + 1 + 2, 0, 0, 1000, 10, 1000, 10});
  CHECK(totals(2) == totals(0));
  CHECK(totals(1) == std::vector<std::int64_t>{0, 0, 217, 4, 0, 0, 0, 0});
  CHECK(region(sim.rank(1), "traffic").value("net:::eth0:rx:packets") == 4);
}

TEST_CASE("nothing is watched until a counter is asked for") {
  Simulation sim{slow_hosts(1), ideal()};
  CHECK_FALSE(detail::environment_of(sim.world()).is_watched);
  count_event(sim.world(), "ETH0_TX_BYTES");
  CHECK(detail::environment_of(sim.world()).is_watched);
}

}  // namespace measure_test
