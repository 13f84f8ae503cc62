#include "smpisim/mpi/sampling.hpp"

#include <array>

#include "tests/measure/support.hpp"

namespace measure_test {

inline Config first_iterations_only() {
  Config config = ideal(counted("work"));
  config.spread_samples = false;
  return config;
}

TEST_CASE("a loop whose iterations grow is charged in full, even if its first ones agree") {
  for (const SampleRule& rule : {SampleRule{.limit = 20},
                                 {.limit = 20, .threshold = 0.01},
                                 {.limit = 1},
                                 {.limit = 1'000'000, .threshold = 0.2}}) {
    for (const std::int64_t base : {1, 5000}) {
      Counted sim{1};
      std::int64_t ran = 0;
      sim.launch(1, [&](Rank& self) -> Task<> {
        for (const std::size_t i : sampled(self, 2001, rule)) {
          sim.work(base + static_cast<std::int64_t>(i));
          ++ran;
        }
        co_return;
      });
      CHECK(sim.run().makespan == doctest::Approx(2001.0 * static_cast<double>(base + 1000)).epsilon(0.001));
      CHECK(ran <= std::min<std::int64_t>(rule.limit, 100));
    }
  }
}

TEST_CASE("a sampled loop runs up to its limit, and is charged its mean for every iteration") {
  Counted sim{2, first_iterations_only()};
  sim.launch(2, [&](Rank& self) -> Task<> {
    for (int visit = 1; visit <= 2; ++visit) {
      std::size_t ran = 0;
      sim.work(1);
      for (const std::size_t i : sampled(self, 100, {.limit = 3})) {
        CHECK(i == ran++);
        sim.work(static_cast<std::int64_t>(i + 1) * (self.id() + 1));
      }
      sim.work(2);
      const double time = co_await self.wtime();
      CHECK(ran == (visit == 1 ? 3 : 0));
      CHECK(time == visit * (1 + 200 * (self.id() + 1) + 2));
    }
  });
  CHECK(sim.run().counter(0, "work") == 2 * 3 + 6);
}

TEST_CASE("sampling stops once the relative error is below the threshold") {
  // The errors after 2, 3 and 4 of these are 0.354, 0.236 and 0.177.
  constexpr std::array work{10, 30, 20, 20, 20, 20};
  for (const auto& [threshold, expected] : {std::pair{0.4, 2}, {0.3, 3}, {0.2, 4}, {0.0, 6}}) {
    Counted sim{1, first_iterations_only()};
    int ran = 0;
    const SampleRule rule{.limit = 6, .threshold = threshold};
    sim.launch(1, [&](Rank& self) -> Task<> {
      for (const std::size_t i : sampled(self, 50, rule)) sim.work(work.at(ran = static_cast<int>(i)));
      co_return;
    });
    CHECK(sim.run().makespan == 50 * 20);
    CHECK(ran + 1 == expected);
  }
}

TEST_CASE("global samples serve later ranks, and a tag keeps samples apart") {
  Counted sim{4};
  std::array<int, 4> ran{};
  sim.launch(4, [&](Rank& self) -> Task<> {
    const SampleRule rule{.limit = 5, .is_global = true, .tag = self.id() == 3 ? "odd one" : ""};
    for ([[maybe_unused]] const std::size_t i : sampled(self, 3, rule)) {
      sim.work(self.id() == 3 ? 7 : 2);
      ++ran.at(self.id());
    }
    co_return;
  });
  CHECK(sim.run().finish_times == std::vector<double>{6, 6, 6, 21});
  CHECK(ran == std::array{3, 2, 0, 3});
}

TEST_CASE("a loop that is empty, left early or nested is charged for what it stands for") {
  Counted sim{1};
  sim.launch(1, [&](Rank& self) -> Task<> {
    for ([[maybe_unused]] const std::size_t i : sampled(self, 0)) sim.work(1);
    for (const std::size_t i : sampled(self, 1000)) {
      sim.work(4);
      if (i == 1) break;
    }
    const double time = co_await self.wtime();
    CHECK(time == 8);
    for ([[maybe_unused]] const std::size_t i : sampled(self, 10, {.limit = 2})) {
      sim.work(1);
      for ([[maybe_unused]] const std::size_t j : sampled(self, 100, {.limit = 1})) sim.work(3);
      sim.work(1);
    }
  });
  CHECK(sim.run().makespan == 8 + 10 * (1 + 300 + 1));
}

TEST_CASE("sampling times its body whether or not other code is timed") {
  for (const ComputeConfig& compute : {declared(), timed()}) {
    Simulation sim{slow_hosts(1), ideal(compute)};
    sim.launch(1, [](Rank& self) -> Task<> {
      for ([[maybe_unused]] const std::size_t i : sampled(self, 100, {.limit = 2})) {
        for ([[maybe_unused]] const std::size_t j : sampled(self, 10, {.limit = 2})) spin(1e-3);
      }
      co_return;
    });
    double makespan = 0;
    const double used = cpu_seconds_of([&] { makespan = sim.run().makespan; });
    CHECK(makespan > 0.95);
    CHECK(makespan < 1.01 * used * 100 * 10 / 2);  // two iterations run in all
  }
}

TEST_CASE("a call inside a sampled block is an error that says so") {
  Simulation sim{slow_hosts(2), ideal()};
  sim.launch(2, [](Rank& self) -> Task<> {
    for ([[maybe_unused]] const std::size_t i : sampled(self, 9, {}, {"loop.cpp", 12})) {
      co_await self.world().send(bytes(1), 1, 0, {"loop.cpp", 13});
    }
  });
  CHECK_ERROR(sim.run(), "rank 0: send (loop.cpp:13): no MPI call may be made inside the sampled block at loop.cpp:12");
}

}  // namespace measure_test
