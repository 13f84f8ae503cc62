// Critical paths and profiles worked out by hand.
#include <array>
#include <memory>
#include <optional>

#include "smpisim/mpi/window.hpp"
#include "smpisim/platform/builder.hpp"
#include "tests/analysis/support.hpp"

namespace analysed {

using enum Part;

TEST_CASE("a late sender is waited for, and the network is blamed only for the transfer") {
  const Explanation run = explain(2, [](Rank& self) -> Task<> {
    if (self.id() == 0) {
      co_await self.compute(2);
      co_await self.world().send(bytes(3000), 1, 0, {"dir/a.c", 7});
    } else {
      co_await self.world().recv(bytes(3000), 0, 0, {"dir/a.c", 9});
      co_await self.compute(0.5);
    }
  });
  check_parts(run.path.parts, {{compute, 2.5}, {latency, 1}, {transfer, 3}});
  check_parts(run.profile.ranks[0], {{compute, 2}, {latency, 1}, {transfer, 3}});
  check_parts(run.profile.ranks[1], {{waiting, 2}, {latency, 1}, {transfer, 3}, {compute, 0.5}});
  CHECK(run.path.messages == 1);
  CHECK(run.path.lines.front().text() == "send at a.c:7");
  CHECK(run.profile.lines.front().text() == "recv at a.c:9");
  CHECK(run.path.computers.front().rank == 0);
  CHECK(run.profile.links.front().busy == doctest::Approx(3));
}

TEST_CASE("a late receiver is on the path, unless the message is eager and has arrived") {
  const auto program = [](Rank& self) -> Task<> {
    if (self.id() == 0) {
      co_await self.world().send(bytes(500), 1);
    } else {
      co_await self.compute(5);
      co_await self.world().recv(bytes(500), 0);
    }
  };
  check_parts(explain(2, program).path.parts, {{compute, 5}, {latency, 1}, {transfer, 0.5}});
  Run eager;
  eager.config.protocol.eager_below = 1000;
  check_parts(explain(2, program, eager).path.parts, {{compute, 5}});
}

TEST_CASE("a transfer that is hidden behind computation is off the path") {
  const Explanation run = explain(2, [](Rank& self) -> Task<> {
    if (self.id() == 0) co_return co_await self.world().send(bytes(3000), 1);
    const Buffer room = bytes(3000);
    Request request = co_await self.world().irecv(room, 0);
    co_await self.compute(3);
    co_await request;
  });
  check_parts(run.path.parts, {{latency, 1}, {transfer, 3}});
  check_parts(run.profile.ranks[1], {{compute, 3}, {transfer, 1}});
}

TEST_CASE("contention is the time beyond what a transfer takes alone, and falls on the shared link") {
  const Explanation run = explain(4, [](Rank& self) -> Task<> {
    if (self.id() != 0) co_return co_await self.world().send(bytes(2000), 0);
    const Buffer room = bytes(2000);
    std::array<Request, 3> requests;
    for (Request& request : requests) request = co_await self.world().irecv(room, any_source);
    co_await self.wait_all(requests);
  });
  check_parts(run.path.parts, {{latency, 1}, {transfer, 2}, {contention, 4}});
  CHECK(run.path.links.front().name == run.profile.links.front().name);
  CHECK(run.path.links.front().name.ends_with("0_DOWN"));
  CHECK(run.path.links.front().contention == doctest::Approx(4));
  CHECK(run.profile.links.front().busy == doctest::Approx(6));
}

inline Platform one_wire(std::shared_ptr<const Profile> bandwidth_profile = {}) {
  PlatformBuilder builder;
  const ZoneId zone = PlatformBuilder::top;
  builder.add_host(zone, "a");
  builder.add_host(zone, "b");
  builder.add_link(
      {.name = "wire", .bandwidth = 1000, .latency = 1, .bandwidth_profile = std::move(bandwidth_profile)});
  builder.add_route(zone, {.from = "a", .to = "b", .links = {builder.link("wire")}});
  return std::move(builder).build();
}

inline Task<> send_4000_bytes(Rank& self) {
  if (self.id() == 0) co_return co_await self.world().send(bytes(4000), 1);
  co_await self.world().recv(bytes(4000), 0);
}

TEST_CASE("correction factors, cross-traffic and bandwidth profiles are not contention") {
  Run corrected;
  corrected.config.network.cross_traffic = true;
  corrected.config.network.latency_factor = SegmentTable{3};
  corrected.config.network.bandwidth_factor = SegmentTable{0.5};
  check_parts(explain_on(one_wire(), 2, send_4000_bytes, corrected).path.parts, {{latency, 3}, {transfer, 8 * 1.05}});

  // 1,000 bytes go from 1 s to 2 s, and the other 3,000 at 100 a second.
  const auto slows = std::make_shared<const Profile>(std::vector<Profile::Step>{{2, 100}});
  check_parts(explain_on(one_wire(slows), 2, send_4000_bytes).path.parts, {{latency, 1}, {transfer, 31}});
}

TEST_CASE("receive overheads queue up behind the first message, not the last") {
  Run run;
  run.config.protocol.send_overhead = SegmentTable{"0:0.25:0"};
  run.config.protocol.receive_overhead = SegmentTable{"0:2:0"};
  const auto program = [](Rank& self) -> Task<> {
    if (self.id() == 2) co_await self.compute(1);
    if (self.id() != 0) co_return co_await self.world().send(bytes(100), 0);
    const Buffer room = bytes(100);
    std::array<Request, 2> requests;
    for (Request& request : requests) request = co_await self.world().irecv(room, any_source);
    co_await self.wait_all(requests);
  };
  check_parts(explain(3, program, run).path.parts, {{overhead, 4.25}, {latency, 1}, {transfer, 0.1}});
}

/// Rank 0 sends after 10 s. Rank 1 tests, and computes for `between` seconds after each failure.
inline Explanation poll_for_message(double between, const Run& run = {}) {
  const auto program = [between](Rank& self) -> Task<> {
    const Buffer data = bytes(100);
    if (self.id() == 0) {
      co_await self.compute(10);
      co_return co_await self.world().send(data, 1);
    }
    Request request = co_await self.world().irecv(data, 0);
    for (;;) {
      const std::optional<Status> status = co_await self.test(request);
      if (status) break;
      co_await self.compute(between);
    }
  };
  return explain(2, program, run);
}

TEST_CASE("a rank that polls is waiting for its partner, unless it mostly computes") {
  // The tests end at 1, 3, 6, 10 and 15 s, and the message arrives at 11.1 s.
  const Explanation spinning = poll_for_message(0);
  check_parts(spinning.path.parts, {{compute, 10}, {latency, 1}, {transfer, 0.1}, {polling, 3.9}});
  check_parts(spinning.profile.ranks[1], {{polling, 15}});
  check_parts(poll_for_message(20).path.parts, {{compute, 20}, {polling, 3}});

  Run with_fee;
  with_fee.config.protocol.receive_overhead = SegmentTable{"0:2:0"};
  const Explanation paying = poll_for_message(0, with_fee);
  check_parts(paying.path.parts, {{compute, 10}, {latency, 1}, {transfer, 0.1}, {polling, 3.9}, {overhead, 2}});
  check_parts(paying.profile.ranks[1], {{polling, 15}, {overhead, 2}});
}

TEST_CASE("a probe depends on the posting of the message") {
  const Explanation run = explain(2, [](Rank& self) -> Task<> {
    if (self.id() == 0) {
      co_await self.compute(4);
      co_return co_await self.world().send(bytes(100), 1);
    }
    co_await self.world().probe(any_source);  // looks at 1, 3 and 6 s
    co_await self.world().recv(bytes(100), 0);
  });
  check_parts(run.path.parts, {{compute, 4}, {polling, 2}, {latency, 1}, {transfer, 0.1}});
}

TEST_CASE("the wait for a non-blocking collective is split by what the collective did meanwhile") {
  const Explanation run = explain(2, [](Rank& self) -> Task<> {
    const Buffer data = bytes(3000);
    if (self.id() == 0) co_await self.compute(5);
    Request request = co_await self.world().ibcast(data, 0);
    if (self.id() == 1) co_await self.compute(4);
    co_await request;
  });
  check_parts(run.path.parts, {{compute, 5}, {latency, 1}, {transfer, 3}});
  check_parts(run.profile.ranks[1], {{compute, 4}, {waiting, 1}, {latency, 1}, {transfer, 3}});
}

TEST_CASE("the path goes through the holder of a lock") {
  const auto program = [](bool locks) {
    return [locks](Rank& self) -> Task<> {
      const Buffer memory = bytes(2000);
      const Window window = co_await Window::create(self.world(), memory);
      co_await self.sleep(100 + self.id() - self.now());
      if (!locks || self.id() == 0) co_return;
      co_await window.lock(LockType::exclusive, 0);
      co_await self.compute(self.id() == 1 ? 7 : 3);
      co_await window.put(memory, {0});
      co_await window.flush(0);
      co_await window.unlock(0);
    };
  };
  // Rank 1 holds the lock from 101 s to 111 s, and rank 2 has asked for it at 102 s.
  const Explanation run = explain(3, program(true));
  const Explanation before = explain(3, program(false));
  CHECK(run.makespan == doctest::Approx(117));
  CHECK(run.path.parts[compute] == doctest::Approx(10));
  CHECK(run.profile.ranks[2][waiting] - before.profile.ranks[2][waiting] == doctest::Approx(9));
  CHECK(run.profile.ranks[2][transfer] - before.profile.ranks[2][transfer] == doctest::Approx(2));
}

TEST_CASE("ranks on one core compute for longer, until one migrates") {
  const auto program = [](Rank& self) -> Task<> {
    co_await self.compute(2);
    if (self.id() == 1) co_await self.migrate(self.simulation().platform().host(1));
    co_await self.compute(self.id() + 1);
    co_await self.sleep(0.5);
  };
  const Explanation run = explain(2, program, {.hosts = {0, 0}});
  check_parts(run.path.parts, {{compute, 6}, {sleep, 0.5}});
  CHECK(run.profile.core_sharing == doctest::Approx(4));
}

TEST_CASE("the path goes through an actor that a rank spawns and joins") {
  Analysis analysis;
  Simulation sim{harness::slow_platform(2), harness::round_config()};
  sim.observe(analysis);
  sim.launch(1, [&](Rank& self) -> Task<> {
    co_await self.sleep(2);
    Actor& helper = sim.spawn(sim.platform().host(1), [](Actor& actor) { return actor.compute(5); });
    co_await Actor::join(helper);
    co_await self.compute(1);
  });
  sim.run();
  check_parts(analysis.explanation().path.parts, {{sleep, 2}, {compute, 6}});
  check_parts(analysis.explanation().profile.ranks[0], {{sleep, 2}, {waiting, 5}, {compute, 1}});
}

TEST_CASE("a measured burst counts for the call that ends it") {
  Config config = harness::round_config();
  config.compute = counted("flops");
  Analysis analysis;
  Simulation sim{harness::slow_platform(1), config, MockCounters{"flops"}};
  sim.observe(analysis);
  sim.launch(1, [&](Rank& self) -> Task<> {
    sim.counters().add("flops", 3);
    co_await self.world().barrier({"a.c", 12});
  });
  sim.run();
  CHECK(analysis.explanation().path.lines.front().text() == "code before a.c:12");
  check_parts(analysis.explanation().path.parts, {{compute, 3}});
}

TEST_CASE("a run too long to keep whole has exact totals") {
  constexpr int rounds = 20'000;
  const Explanation run = explain(4, [](Rank& self) -> Task<> {
    const int partner = static_cast<int>(self.id() ^ 1U);
    for (int round = 0; round < rounds; ++round) {
      if (round % 2 == static_cast<int>(self.id() % 2)) {
        co_await self.compute(self.id() < 2 ? 0.25 : 0.5);
        co_await self.world().send(bytes(500), partner);
      } else {
        co_await self.world().recv(bytes(500), partner);
      }
    }
  });
  check_parts(run.path.parts, {{compute, rounds * 0.5}, {latency, rounds}, {transfer, rounds * 0.5}});
  CHECK(run.path.messages == rounds);
  CHECK(run.path.computers.size() == 2);
}

}  // namespace analysed
