#include <unistd.h>

#include <array>
#include <vector>

#include "smpisim/measure/event_list.hpp"
#include "smpisim/mpi/unmeasured.hpp"
#include "tests/measure/support.hpp"

namespace measure_test {

TEST_CASE("counted work delays the send that follows it") {
  Config config = Config::ideal();
  config.compute = counted("PAPI_FP_OPS");
  const Crossbar pair{.hosts = 2, .speed = 1e9, .bandwidth = 1e6, .latency = 0.5};
  Simulation sim{make_platform(pair), config, MockCounters{"PAPI_FP_OPS"}};
  sim.launch(2, [&](Rank& self) -> Task<> {
    const Buffer megabyte = phantom<std::byte>(1'000'000);
    if (self.world().rank() == 0) {
      sim.counters().add("PAPI_FP_OPS", 2'000'000'000);
      co_await self.world().send(megabyte, 1);
    } else {
      co_await self.world().recv(megabyte, 0);
    }
  });
  CHECK(sim.run().makespan == 2.0 + 0.5 + 1.0);
}

TEST_CASE("a burst is worth the weighted sum of its counters, and the last one is charged too") {
  Counted sim{1, ideal(counted({{"work", 2}, {"other", 0.5}}))};
  sim.launch(1, [&](Rank& self) -> Task<> {
    sim.work(3);
    sim.counters().add("other", 4);
    const double time = co_await self.wtime();
    CHECK(time == 3 * 2 + 4 * 0.5);
    sim.work(1);
  });
  CHECK(sim.run().makespan == 10);
}

TEST_CASE("interleaved ranks are credited with their own counts, and with none of the simulator's") {
  struct Busybody final : Observer {
    void on_call_begin(const Rank& /*rank*/, const CallInfo& /*call*/) override { sim->work(1000); }
    void on_call_end(const Rank& /*rank*/, const CallInfo& /*call*/) override { sim->work(1000); }
    void on_counters(const Rank& rank, std::span<const std::int64_t> totals) override {
      if (rank.id() == 2) seen.push_back(totals[0]);
    }
    Counted* sim = nullptr;
    std::vector<std::int64_t> seen;
  } busybody;
  Counted sim{3};
  busybody.sim = &sim;
  sim.observe(busybody);
  sim.launch(3, [&](Rank& self) -> Task<> {
    for (int round = 1; round <= 3; ++round) {
      sim.work(self.id() + 1);
      co_await self.sleep(1);
      CHECK(self.counter("work") == round * (self.id() + 1));
    }
  });
  const Report report = sim.run();
  CHECK(report.finish_times == std::vector<double>{6, 9, 12});
  CHECK(report.counter(1, "work") == 6);
  CHECK(report.counter(1, "other") == 0);
  CHECK(busybody.seen == std::vector<std::int64_t>{0, 3, 6, 9, 9});  // init, three sleeps, finalize
  CHECK_ERROR(report.counter(0, "wrok"), "'wrok' is not counted; these are: work other");
  CHECK_ERROR(report.counter(3, "work"), "no rank 3");
}

TEST_CASE("counters alone take no time, and ranks of one core share it for counted work") {
  for (const bool is_charged : {false, true}) {
    Counted sim{1, ideal(is_charged ? counted("work") : declared())};
    sim.launch(2, [&](Rank& /*self*/) -> Task<> {
      sim.work(5);
      co_return;
    });
    const Report report = sim.run();
    CHECK(report.makespan == (is_charged ? 10 : 0));
    CHECK(report.counter(1, "work") == 5);
  }
}

TEST_CASE("a user's own source needs only names and read") {
  struct Odometer {
    static std::array<const char*, 1> names() { return {"miles"}; }
    void read(std::span<std::int64_t> totals) const { totals[0] = miles; }
    std::int64_t miles = 70'000;
  };
  static_assert(CounterSource<Odometer> && !CounterSource<int>);
  Simulation sim{slow_hosts(1), ideal(counted("miles")), Odometer{}};
  sim.launch(1, [&](Rank& /*self*/) -> Task<> {
    sim.counters().miles += 7;
    co_return;
  });
  CHECK(sim.run().makespan == 7);
}

TEST_CASE("charging by an event that is not counted is refused at once") {
  CHECK_ERROR(Counted(1, ideal(counted("flops"))), "'flops' is not counted");
  CHECK_ERROR(Counted(1, ideal(counted("work", -1))), "cannot be worth -1");
  CHECK_ERROR(Simulation<>(slow_hosts(1), ideal(counted("work"))), "needs counters");
  CHECK_ERROR(Simulation(slow_hosts(1), ideal(), MockCounters{"a", "a"}), "named twice");
}

TEST_CASE("unmeasured code is left out, and may make no call") {
  Counted sim{1};
  sim.launch(1, [&](Rank& self) -> Task<> {
    sim.work(1);
    {
      const Unmeasured outer{self};
      sim.work(10);
      {
        const Unmeasured inner{self};
      }
      sim.work(100);
      CHECK_ERROR(self.sleep(1), "Unmeasured");
    }
    sim.work(2);
    co_return;
  });
  CHECK(sim.run().makespan == 3);
}

TEST_CASE("a measured rank that blocks outside a call is refused, for it would be billed for others") {
  const auto run = [](bool as_call) {
    Counted sim{2};
    sim.launch(1, [&](Rank& self) -> Task<> {
      sim.work(3);
      Task<> transfer = self.transfer(sim.platform().host(1), 1000);
      if (as_call) transfer = self.block(std::move(transfer));
      co_await std::move(transfer);
    });
    return sim.run().makespan;
  };
  CHECK(run(true) == 3 + 1 + 1);
  CHECK_ERROR(run(false), "rank 0 blocked outside any call");
}

/// The makespan of a rank that spins for 2 ms of CPU time, and really sleeps for 30 ms.
double timed_makespan(const ComputeConfig& compute) {
  Simulation sim{make_platform(Crossbar{.speed = 1e9}), ideal(compute)};
  sim.launch(1, [](Rank& /*self*/) -> Task<> {
    spin(2e-3);
    usleep(30'000);
    co_return;
  });
  return sim.run().makespan;
}

TEST_CASE("timed charges CPU time at the host speed, unless it is below the threshold") {
  double natural = 0;
  const double used = cpu_seconds_of([&] { natural = timed_makespan(timed()); });
  CHECK(natural > 1.9e-3);
  CHECK(natural < 1.01 * used);
  CHECK(timed_makespan(timed(1e12)) > 1.9);
  for (const double threshold : {1e6, -1.0}) {
    ComputeConfig compute = timed();
    compute.cpu_threshold = threshold;
    CHECK(timed_makespan(compute) == 0);
  }
}

struct ScriptedClocks {
  [[nodiscard]] std::int64_t wall() const { return ran + waited; }
  std::int64_t cpu() {
    ++cpu_readings;
    return ran;
  }
  std::int64_t ran = 5;
  std::int64_t waited = 1'000'000'000;
  int cpu_readings = 0;
};

TEST_CASE("preemption is never billed, within a short burst, a long one, or between two") {
  BurstClock<ScriptedClocks> clock;
  for (const std::int64_t length : {200, 2'000, 50'000, 7'000'000}) {
    for (const std::int64_t before : {0, 4'000, 3'000'000}) {
      for (const std::int64_t within : {0, 4'000, 3'000'000}) {
        clock.clocks.ran += 100;
        clock.clocks.waited += before;
        clock.start();
        clock.clocks.ran += length;
        clock.clocks.waited += within;
        CHECK(clock.stop() * 1e9 == doctest::Approx(length));
      }
    }
  }
}

TEST_CASE("short bursts hardly ever read the CPU clock") {
  BurstClock<ScriptedClocks> clock;
  for (int burst = 0; burst < 10'000; ++burst) {
    clock.start();
    clock.clocks.ran += 400;
    clock.stop();
    clock.clocks.ran += 100;
  }
  CHECK(clock.clocks.cpu_readings == 5);  // once a millisecond
}

TEST_CASE("init, wtime, sleep, test and iprobe cost what the options say") {
  Config config = ideal(counted("work"));
  for (const char* option :
       {"smpisim/defaults:simgrid", "smpi/init:100", "smpi/wtime:10", "smpi/test:2", "smpi/iprobe:3"}) {
    set_option(config, option);
  }
  Counted sim{1, config};
  sim.launch(1, [&](Rank& self) -> Task<> {
    CHECK(self.now() == 100);
    sim.work(5);
    const double time = co_await self.wtime();
    CHECK(time == 105);  // the clock is read before its cost is paid
    CHECK(self.now() == 115);
    co_await self.sleep(0.5);
    CHECK(self.now() == 115.5);
    Request request = co_await self.world().irecv(bytes(1), 0);
    for (int poll = 0; poll < 2; ++poll) co_await self.test(request);
    CHECK(self.now() == 115.5 + 2 + 4);
    for (int poll = 0; poll < 2; ++poll) co_await self.world().iprobe(0, 7);
    CHECK(self.now() == 121.5 + 3 + 6);
    co_await self.cancel(request);
    co_await request;
  });
  CHECK(sim.run().counter(0, "work") == 5);
}

TEST_CASE("a sleep leaves the core to others, and SimGrid's probe does not") {
  for (const bool probes : {false, true}) {
    Config config = ideal();
    config.costs.iprobe = 4;
    config.costs.like_waits = false;
    Simulation sim{slow_hosts(1), config};
    sim.launch(2, [&](Rank& self) -> Task<> {
      if (self.id() == 0) {
        co_await self.compute(4);
      } else if (probes) {
        co_await self.world().iprobe(0);
      } else {
        co_await self.sleep(4);
      }
    });
    CHECK(sim.run().makespan == (probes ? 8 : 4));
  }
}

TEST_CASE("smpi/papi-events takes presets and native names from its first default set") {
  using Names = std::vector<std::string>;
  CHECK(parse_event_list(" ").empty());
  CHECK(parse_event_list("default:PAPI_L3_LDM:PAPI_L2_LDM") == Names{"PAPI_L3_LDM", "PAPI_L2_LDM"});
  CHECK(parse_event_list(";x:A; Default::PAPI_A::PAPI_B:PAPI_A:;default:C") == Names{"PAPI_A", "PAPI_B"});
  CHECK(parse_event_list("default:perf::PAGE-FAULTS:sde:::a::b:LO_RX_BYTES") ==
        Names{"perf::PAGE-FAULTS", "sde:::a::b", "LO_RX_BYTES"});
  CHECK(parse_event_list("default:UOPS:ANY, PAPI_A,") == Names{"UOPS:ANY", "PAPI_A"});
  CHECK_ERROR(parse_event_list("PAPI_TOT_CYC"), "expected default:EVENT");
  CHECK_ERROR(parse_event_list("default:"), "expected default:EVENT");
}

}  // namespace measure_test
