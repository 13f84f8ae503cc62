#include <numeric>
#include <random>
#include <vector>

#include "tests/mpi/harness.hpp"

namespace point_to_point_test {

using namespace smpisim;
using namespace harness;
using doctest::Approx;

/// Rank 0 sends at time 0, and rank 1 receives from time 10.
Report late_receiver(SendMode mode, std::size_t size, const Config& config = round_config()) {
  return run(
      2,
      [&](Rank& self) -> Task<> {
        const Comm world = self.world();
        if (world.rank() == 1) {
          co_await self.sleep(10);
          co_await world.recv(bytes(size), 0);
        } else if (mode == SendMode::synchronous) {
          co_await world.ssend(bytes(size), 1);
        } else if (mode == SendMode::buffered) {
          co_await world.bsend(bytes(size), 1);
        } else if (mode == SendMode::ready) {
          co_await world.rsend(bytes(size), 1);
        } else {
          co_await world.send(bytes(size), 1);
        }
      },
      config);
}

void check_times(const Report& report, double sender, double receiver) {
  CHECK(report.finish_times[0] == Approx(sender));
  CHECK(report.finish_times[1] == Approx(receiver));
}

TEST_CASE("the mode and the size choose the protocol") {
  check_times(late_receiver(SendMode::standard, 999), 0, 11.999);
  check_times(late_receiver(SendMode::standard, 1000), 12, 12);
  check_times(late_receiver(SendMode::ready, 1000), 12, 12);
  check_times(late_receiver(SendMode::synchronous, 500), 11.5, 11.5);
  check_times(late_receiver(SendMode::buffered, 5000), 0, 16);

  Config eager = round_config();
  eager.protocol.eager_below = 600;
  check_times(late_receiver(SendMode::standard, 500, eager), 0, 10);
  check_times(late_receiver(SendMode::standard, 600, eager), 0, 11.6);
  check_times(late_receiver(SendMode::synchronous, 500, eager), 11.5, 11.5);
}

TEST_CASE("detached sends pay both overheads, synchronous ones the sender's, and a rendezvous neither") {
  Config config = round_config();
  config.protocol.send_overhead = SegmentTable{"0:2:0.002"};
  config.protocol.receive_overhead = SegmentTable{0.25};
  check_times(late_receiver(SendMode::standard, 500, config), 3, 11.75);
  check_times(late_receiver(SendMode::synchronous, 5000, config), 18, 18);
  check_times(late_receiver(SendMode::standard, 5000, config), 16, 16);
}

TEST_CASE("a size beyond 32 bits is a rendezvous like any other") {
  check_times(late_receiver(SendMode::standard, 3'000'000'000), 3'000'011, 3'000'011);
}

TEST_CASE("a completed send's buffer may be used again before the message is received") {
  run(2, [](Rank& self) -> Task<> {
    const Comm world = self.world();
    std::vector<int> data{1, 2, 3};
    if (world.rank() == 0) {
      co_await world.send(data, 1, 7);
      data[0] = 10;
      Request request = co_await world.isend(data, 1, 8);
      co_await request;
      data[0] = -1;
      co_return;
    }
    co_await self.sleep(5);
    data.assign(5, 0);
    const Status second = co_await world.recv(data, any_source, 8);
    CHECK(data == std::vector{10, 2, 3, 0, 0});
    CHECK(second.count<int>() == 3);
    const Status first = co_await world.recv(data, 0, any_tag);
    CHECK(data[0] == 1);
    CHECK(first.tag == 7);
    CHECK(first.source == 0);
  });
}

TEST_CASE("messages of one sender and tag are never overtaken, under any protocol and mixture of wildcards") {
  constexpr int each = 40;
  constexpr int senders = 3;
  for (unsigned seed = 0; seed < 10; ++seed) {
    Config config = round_config();
    config.protocol.eager_below = seed % 2 == 0 ? 0 : 500;
    run(
        senders + 1,
        [&](Rank& self) -> Task<> {
          const Comm world = self.world();
          std::mt19937 random{seed * 10 + self.id()};
          std::vector<std::vector<int>> data;
          std::vector<Request> requests;
          for (int i = 0; i < (world.rank() == 0 ? senders * each : each); ++i) {
            co_await self.sleep(random() % 3);
            if (world.rank() == 0) {
              requests.push_back(co_await world.irecv(data.emplace_back(400), any_source, i % 2 == 0 ? any_tag : 5));
            } else {
              requests.push_back(co_await world.isend(data.emplace_back(1 + random() % 400, i), 0, 5));
            }
          }
          std::vector<Status> statuses(requests.size());
          co_await self.wait_all(requests, statuses);
          std::vector<int> next(senders + 1);
          for (std::size_t i = 0; world.rank() == 0 && i < data.size(); ++i) {
            REQUIRE(data[i][0] == next[static_cast<std::size_t>(statuses[i].source)]++);
          }
        },
        config);
  }
}

TEST_CASE("a wildcard receive prefers an eager message to an earlier one of another sender") {
  Config config = round_config();
  config.protocol.eager_below = 100;
  run(
      3,
      [](Rank& self) -> Task<> {
        const Comm world = self.world();
        co_await self.sleep(world.rank());
        if (world.rank() == 0) {
          co_await world.send(bytes(500), 2);
          co_await world.send(bytes(1), 2);
        } else if (world.rank() == 1) {
          co_await world.send(bytes(2), 2);
        } else {
          for (const std::size_t expected : std::array<std::size_t, 3>{2, 500, 1}) {
            const Status status = co_await world.recv(bytes(500), any_source);
            CHECK(status.bytes == expected);
          }
        }
      },
      config);
}

TEST_CASE("sendrecv shifts data around a ring, and is free with itself and with proc_null") {
  const Report report = run(4, [](Rank& self) -> Task<> {
    const Comm world = self.world();
    const int me = world.rank();
    int value = -1;
    co_await world.sendrecv(me, me, value, me);
    const Status none = co_await world.sendrecv(me, proc_null, value, proc_null);
    CHECK(none.source == proc_null);
    CHECK(self.now() == 0);
    co_await world.sendrecv_replace(value, (me + 1) % 4, 0, (me + 3) % 4, 0);
    CHECK(value == (me + 3) % 4);
  });
  CHECK(report.makespan == Approx(1.004));
  CHECK(report.messages == 4);
}

TEST_CASE("isendrecv overlaps both halves with computation, and completes with the receive's status") {
  const Report report = run(3, [](Rank& self) -> Task<> {
    const Comm world = self.world();
    const int me = world.rank();
    int value = -1;
    Request pair = co_await world.isendrecv(me, (me + 1) % 3, 7, value, any_source, any_tag);
    co_await self.sleep(0.5);
    CHECK(self.now() == 0.5);
    const Status status = co_await self.wait(pair);
    CHECK(self.now() == Approx(1.004));
    CHECK(value == (me + 2) % 3);
    CHECK(status.source == value);
    CHECK(status.tag == 7);
    CHECK(status.bytes == sizeof value);

    pair = co_await world.isendrecv(me, proc_null, 0, value, proc_null, 0);
    const Status none = co_await self.wait(pair);
    CHECK(none.source == proc_null);
    CHECK(self.now() == Approx(1.004));
  });
  CHECK(report.messages == 3);
}

TEST_CASE("a persistent request sends what its buffer holds at each start, at the blocking form's cost") {
  Config config = round_config();
  config.protocol.send_overhead = SegmentTable{10.0};
  config.protocol.isend_overhead = SegmentTable{1000.0};
  const Report report = run(
      2,
      [](Rank& self) -> Task<> {
        const Comm world = self.world();
        int value = 0;
        Request request = world.rank() == 0 ? world.send_init(value, 1) : world.recv_init(value, 0);
        for (int round = 1; round <= 3; ++round) {
          if (world.rank() == 0) value = round;
          co_await self.start(request);
          co_await request;
          CHECK(value == round);
        }
      },
      config);
  check_times(report, 30, 31.004);
}

TEST_CASE("a cancelled send or receive matches nothing, and a matched one cannot be cancelled") {
  run(1, [](Rank& self) -> Task<> {
    const Comm world = self.world();
    int out = 1;
    int in = 0;
    Request request = co_await world.irecv(in, 0);
    co_await self.cancel(request);
    Status status = co_await request;
    CHECK(status.cancelled);
    request = co_await world.issend(out, 0);
    co_await self.cancel(request);
    status = co_await request;
    CHECK(status.cancelled);

    request = co_await world.irecv(in, 0);
    out = 2;
    co_await world.send(out, 0);
    co_await self.cancel(request);
    status = co_await request;
    CHECK_FALSE(status.cancelled);
    CHECK(in == 2);
  });
}

TEST_CASE("a detached request still delivers") {
  const std::vector<int> out(1000, 9);
  run(2, [&](Rank& self) -> Task<> {
    std::vector<int> in(1000);
    if (self.id() == 0) {
      Request request = co_await self.world().isend(out, 1);
      request.detach();
    } else {
      co_await self.sleep(1);
      co_await self.world().recv(in, 0);
      CHECK(in == out);
    }
  });
}

template <class Data>
concept CanIsend = requires(const Comm world) { world.isend(std::declval<Data>(), 0); };
static_assert(CanIsend<std::vector<int>&> && !CanIsend<std::vector<int>>, "a temporary would die before it is sent");

}  // namespace point_to_point_test
