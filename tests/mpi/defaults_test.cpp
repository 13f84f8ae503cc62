// The defaults that describe a real MPI, beside SimGrid's.
#include <random>

#include "smpisim/config/option_lookup.hpp"
#include "smpisim/p2p/polling.hpp"
#include "tests/mpi/harness.hpp"

namespace defaults_test {

using namespace smpisim;
using doctest::Approx;
using harness::bytes;

Report run(int ranks, const SimulationBase::Program& program, const Config& config = Config::ideal()) {
  return harness::run(ranks, program, config);
}

Task<> announce_spin(Rank& self) { return detail::announce_spin(detail::endpoint_of(self), {}); }

TEST_CASE("SimGrid's defaults replace those that the user has not chosen, in any order, and can be left again") {
  Config first;
  Config last;
  set_option(first, "smpisim/defaults:simgrid");
  for (Config* config : {&first, &last}) {
    set_option(*config, "smpi/grow-injected-times:no");
    config->costs.iprobe = 7;
  }
  set_option(last, "smpisim/defaults:SimGrid");
  for (const Config* config : {&first, &last}) {
    CHECK(config->costs.test == 1e-4);
    CHECK(config->costs.iprobe == 7);
    CHECK(!config->costs.grow);
    CHECK(config->network.model == NetworkModel::smpi);
  }

  Config changed;
  for (const Defaults defaults : {Defaults::simgrid, Defaults::smpisim}) {
    set_option(changed, "smpisim/defaults", defaults == Defaults::simgrid ? "simgrid" : "smpisim");
    Config expected = Config::of(defaults);
    for (const Option& option : option_table(changed)) {
      CAPTURE(option.key);
      CHECK(option.field.text() == detail::find_option(expected, option.key).field.text());
    }
  }
}

TEST_CASE("a platform may ask for SimGrid's defaults, and its own options apply under them") {
  const std::vector<Setting> settings{{"smpi/test", "3", ""}, {"smpisim/defaults", "simgrid", ""}};
  for (const Defaults defaults : {Defaults::smpisim, Defaults::simgrid}) {
    Config config = Config::of(defaults);
    apply_settings(config, settings);
    CHECK(config.costs.test == 3);
    CHECK(config.costs.iprobe == 1e-4);
  }
  Config refusing;
  set_option(refusing, "smpisim/defaults:smpisim");
  apply_settings(refusing, settings);
  CHECK(refusing.costs.iprobe == Config{}.costs.iprobe);
}

TEST_CASE("a table of factors brings the model that it was fitted for, unless another is chosen") {
  Config config;
  CHECK(config.network.chosen_model() == NetworkModel::raw);
  set_option(config, "smpi/bw-factor:0.5");
  CHECK(config.network.chosen_model() == NetworkModel::smpi);
  set_option(config, "network/model:raw");
  CHECK(config.network.chosen_model() == NetworkModel::raw);
}

TEST_CASE("each kind of spin ends when a wait would, after few polls") {
  std::mt19937 random{1};
  for (int trial = 0; trial < 30; ++trial) {
    const double delay = std::exp(std::uniform_real_distribution{-12.0, 8.0}(random));
    const int kind = trial % 5;
    CAPTURE(kind);
    int polls = 0;
    const Report report = run(2, [&](Rank& self) -> Task<> {
      const Comm world = self.world();
      if (world.rank() == 0) {
        co_await self.sleep(delay);
        co_await world.send(bytes(500), 1);
        co_return;
      }
      std::array<Request, 2> requests;
      if (kind < 3) requests[1] = co_await world.irecv(bytes(500), 0);
      for (bool done = false; !done;) {
        if (kind == 0) done = (co_await self.test(requests[1])).has_value();
        if (kind == 1) done = (co_await self.test_any(requests)).has_value();
        if (kind == 2) done = co_await self.test_all(requests);
        if (kind == 3) done = (co_await world.iprobe(0)).has_value();
        if (kind == 4) done = (co_await world.probe(0)).bytes == 500;
        ++polls;
        co_await announce_spin(self);
      }
      if (kind >= 3) co_await world.recv(bytes(500), 0);
    });
    CHECK(std::abs(report.makespan - (delay + 1.5)) < 1e-7);
    CHECK(polls < 500);
  }
}

TEST_CASE("a loop that counts its polls takes their time, whatever the other ranks do") {
  const Report report = run(2, [](Rank& self) -> Task<> {
    if (self.id() == 0) co_await self.sleep(100);
    for (int poll = 0; poll < 100'000 && self.id() == 1; ++poll) co_await self.world().iprobe(0);
  });
  CHECK(report.finish_times[1] == Approx(100'000 * Config{}.costs.iprobe));
}

TEST_CASE("a loop that works between its polls is no spin") {
  const Report report = run(2, [](Rank& self) -> Task<> {
    if (self.id() == 0) co_await self.sleep(100);
    for (int poll = 0; poll < 1000 && self.id() == 1; ++poll) {
      co_await self.world().iprobe(0);
      co_await announce_spin(self);
      co_await self.compute(1e-6);
    }
  });
  CHECK(report.finish_times[1] == Approx(1000 * (1e-6 + Config{}.costs.iprobe)).epsilon(1e-6));
}

TEST_CASE("a spin that watches the clock ends by its own timeout, and one that cannot end is a deadlock") {
  for (const bool has_timeout : {true, false}) {
    const auto program = [=](Rank& self) -> Task<> {
      for (double now = 0; now < 3600;) {
        co_await self.world().iprobe(any_source);
        co_await announce_spin(self);
        if (has_timeout) now = co_await self.wtime();
      }
    };
    Config config = Config::ideal();
    config.poll_limit = 1 << 24;
    if (has_timeout) {
      CHECK(run(2, program, config).makespan == Approx(3600).epsilon(0.005));
    } else {
      CHECK_THROWS_AS(run(2, program, config), Deadlock);
    }
  }
}

TEST_CASE("one poll looks at all the requests of a call") {
  run(1, [](Rank& self) -> Task<> {
    std::vector<Request> requests;
    for (int tag = 0; tag < 100; ++tag) requests.push_back(co_await self.world().irecv(bytes(1), 0, tag));
    const bool done = co_await self.test_all(requests);
    CHECK(!done);
    CHECK(self.now() == Config{}.costs.test);
    for (Request& request : requests) co_await self.cancel(request);
    co_await self.wait_all(requests);
  });
}

TEST_CASE("a sender stays a bounded way ahead of a busy receiver") {
  Config config = Config::ideal();
  config.protocol.backlog_bytes = 10'000;
  int received = 0;
  int most_ahead = 0;
  const Report report = run(
      2,
      [&](Rank& self) -> Task<> {
        for (int i = 0; i < 100; ++i) {
          if (self.id() == 0) {
            co_await self.world().send(bytes(1000), 1);
            most_ahead = std::max(most_ahead, i - received);
          } else {
            co_await self.sleep(8);
            co_await self.world().recv(bytes(1000), 0);
            ++received;
          }
        }
      },
      config);
  CHECK(most_ahead == 9);
  CHECK(report.makespan == Approx(1000));
}

TEST_CASE("holding a sender back never causes a deadlock") {
  Config config = Config::ideal();
  config.protocol.backlog_bytes = 1000;
  for (int kind = 0; kind < 5; ++kind) {
    CAPTURE(kind);
    Signal sent;
    const auto program = [&](Rank& self) -> Task<> {
      const Comm world = self.world();
      const int other = 1 - world.rank();
      for (int i = 0; i < 50 && (world.rank() == 0 || kind == 0); ++i) co_await world.send(bytes(100), other, 1);
      if (world.rank() == 0) {
        co_await world.send(bytes(1), 1, 2);
        sent.notify_all();
      } else {
        if (kind == 1) co_await world.probe(0, 2);
        for (bool found = kind != 2; !found;) found = (co_await world.iprobe(0, 2)).has_value();
        if (kind == 3) co_await self.block(sent.wait(self.engine()));
        co_await world.recv(bytes(1), 0, 2);
      }
      for (int i = 0; i < 50 && (world.rank() == 1 || kind == 0); ++i) co_await world.recv(bytes(100), other, 1);
    };
    CHECK(run(2, program, config).messages == (kind == 0 ? 101 : 51));
  }
}

}  // namespace defaults_test
