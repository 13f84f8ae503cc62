// The options that only a calibration sets. A message takes 1 s and 1 ms a byte; from 1,000 bytes it is a rendezvous.
#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

#include "tests/mpi/harness.hpp"

namespace smpisim::node_effects_test {

using doctest::Approx;
using Bytes = std::vector<char>;

/// The time of the second of two sends of 8,000 bytes, between which `change` is applied to the buffer.
double second_send(void (*change)(Bytes&), bool is_returned = false) {
  Config config = harness::round_config();
  set_option(config, "smpisim/resend-factor:4");
  double seconds = 0;
  const auto program = [&](Rank& self) -> Task<> {
    const Comm world = self.world();
    Bytes data(8000, 'a');
    for (int round = 0; round < 2; ++round) {
      const double begin = self.now();
      if (world.rank() == 0) {
        co_await world.send(data, 1);
        seconds = self.now() - begin;
        change(data);
        if (is_returned) co_await world.recv(data, 1);
      } else {
        co_await world.recv(data, 0);
        if (is_returned) co_await world.send(data, 0);
      }
    }
  };
  harness::run(2, program, config);
  return seconds;
}

TEST_CASE("a buffer moves faster as far as it is unchanged since it was last sent") {
  CHECK(second_send([](Bytes&) {}) == Approx(1 + 8.0 / 4));
  CHECK(second_send([](Bytes& data) { data[0] = data[4096] = data[7999] = 'b'; }) == Approx(1 + 8.0 / 4));
  CHECK(second_send([](Bytes& data) { std::fill_n(data.begin(), 4000, 'b'); }) == Approx(1 + 4 + 4.0 / 4));
  CHECK(second_send([](Bytes& data) { std::ranges::fill(data, 'b'); }) == Approx(1 + 8));
  CHECK(second_send([](Bytes&) {}, true) == Approx(1 + 8));
}

TEST_CASE("an allreduce writes what it sends, whatever the values") {
  const auto makespan = [](const char* factor) {
    Config config = harness::round_config();
    set_option(config, "smpisim/resend-factor", factor);
    const auto program = [](Rank& self) -> Task<> {
      const std::vector<double> in(1000, 1);
      std::vector<double> out(1000);
      for (int round = 0; round < 3; ++round) co_await self.world().allreduce(in, out, ops::sum);
    };
    return harness::run(2, program, config).makespan;
  };
  CHECK(makespan("4") == makespan("1"));
}

TEST_CASE("the local cost of a collective falls on its root, or else on every rank") {
  const auto finish_times = [](const char* option) {
    Config config = harness::round_config();
    set_option(config, option);
    const auto program = [](Rank& self) -> Task<> {
      co_await self.world().allgather(harness::bytes(100), harness::bytes(200));
      co_await self.world().gather(harness::bytes(100), harness::bytes(200), 1);
    };
    return harness::run(2, program, config).finish_times;
  };
  const std::vector<double> free = finish_times("smpisim/reduce-cost:5");
  const std::vector<double> everyone = finish_times("smpisim/allgather-cost:0:5:0.02");
  const std::vector<double> root = finish_times("smpisim/gather-cost:5");
  CHECK(free[1] == Approx(2 * 1.1));
  CHECK(everyone[0] == Approx(free[0] + 7));
  CHECK(everyone[1] == Approx(free[1] + 7));
  CHECK(root[0] == Approx(free[0]));
  CHECK(root[1] == Approx(free[1] + 5));
}

TEST_CASE("the overhead of timing is taken off each burst") {
  const auto makespan = [](double overhead) {
    Config config = harness::round_config();
    config.compute = timed();
    config.compute.burst_overhead = overhead;
    const auto program = [](Rank& self) -> Task<> {
      for (volatile int i = 0; i < 100'000;) i = i + 1;
      co_await self.wtime();
    };
    return harness::run(1, program, config).makespan;
  };
  CHECK(makespan(0) > 0);
  CHECK(makespan(100) == 0);
}

}  // namespace smpisim::node_effects_test
