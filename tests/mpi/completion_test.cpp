#include <functional>
#include <vector>

#include "tests/mpi/harness.hpp"

namespace completion_test {

using namespace smpisim;
using namespace harness;
using doctest::Approx;

using Waiting = std::function<Task<>(Rank&, std::vector<Request>&)>;

/// Rank 0 posts two receives, whose empty messages arrive at 8.5 and 2.5 s and cost it `overhead` each.
void with_two_receives(const Waiting& waiting, double overhead = 0, bool grow = true) {
  Config config = round_config();
  config.protocol.receive_overhead = SegmentTable{overhead};
  config.costs.grow = grow;
  run(
      3,
      [&](Rank& self) -> Task<> {
        const Comm world = self.world();
        if (world.rank() > 0) {
          co_await self.sleep(world.rank() == 1 ? 7.5 : 1.5);
          co_await world.send(bytes(0), 0);
          co_return;
        }
        std::vector<Request> requests;
        for (int source = 1; source <= 2; ++source) requests.push_back(co_await world.irecv(bytes(0), source));
        co_await waiting(self, requests);
        co_await self.wait_all(requests);
      },
      config);
}

TEST_CASE("wait_all pays each overhead as its message arrives") {
  const auto finishing_at = [](double time) {
    return [time](Rank& self, std::vector<Request>& requests) -> Task<> {
      co_await self.wait_all(requests);
      CHECK(self.now() == Approx(time));
    };
  };
  with_two_receives(finishing_at(8.5 + 1), 1);
  with_two_receives(finishing_at(2.5 + 10 + 10), 10);
}

TEST_CASE("wait_any gives the next request to be done, and then says that none is left") {
  with_two_receives(
      [](Rank& self, std::vector<Request>& requests) -> Task<> {
        Completed done = co_await self.wait_any(requests);
        CHECK(done.index == 1);
        CHECK(done.status.source == 2);
        CHECK(self.now() == Approx(2.75));
        done = co_await self.wait_any(requests);
        CHECK(done.index == 0);
        done = co_await self.wait_any(requests);
        CHECK(done.index == Completed::none);
      },
      0.25);
}

TEST_CASE("each failed test makes the next one dearer, unless growth is off") {
  const auto succeeding_at = [](double time) {
    return [time](Rank& self, std::vector<Request>& requests) -> Task<> {
      std::optional<Status> status;
      while (!status) status = co_await self.test(requests[0]);
      CHECK(self.now() == Approx(time));
    };
  };
  with_two_receives(succeeding_at(1 + 2 + 3 + 4 + 0.25), 0.25);
  with_two_receives(succeeding_at(9 + 0.25), 0.25, false);
}

TEST_CASE("a test_all that fails completes nothing") {
  with_two_receives([](Rank& self, std::vector<Request>& requests) -> Task<> {
    bool done = co_await self.test_all(requests);
    CHECK_FALSE(done);
    CHECK(self.now() == Approx(1 + 2));
    CHECK_FALSE(requests[1].is_null());
    while (!done) done = co_await self.test_all(requests);
    CHECK(self.now() == Approx(3 + 1 + 2 + 3));
    CHECK(requests[1].is_null());
  });
}

TEST_CASE("test_any, test_some and wait_some complete what is done and leave the rest") {
  with_two_receives([](Rank& self, std::vector<Request>& requests) -> Task<> {
    std::optional<Completed> done;
    while (!done) done = co_await self.test_any(requests);
    CHECK(done->index == 1);
    CHECK(self.now() == Approx(1 + 2));
  });
  with_two_receives([](Rank& self, std::vector<Request>& requests) -> Task<> {
    std::vector<Completed> done;
    co_await self.wait_some(requests, done);
    REQUIRE(done.size() == 1);
    CHECK(done[0].status.source == 2);
    CHECK(self.now() == Approx(2.5 + 1));
    co_await self.test_some(requests, done);
    CHECK(done.empty());
    CHECK(self.now() == Approx(3.5 + 2));
  });
}

TEST_CASE("a probe polls until the message is posted, and leaves it to be received") {
  run(2, [](Rank& self) -> Task<> {
    const Comm world = self.world();
    if (world.rank() == 0) {
      co_await self.sleep(4);
      co_await world.send(bytes(250), 1, 6);
      co_return;
    }
    const std::optional<Status> early = co_await world.iprobe(any_source, any_tag);
    CHECK_FALSE(early.has_value());
    const Status status = co_await world.probe(any_source, any_tag);
    CHECK(self.now() == Approx(1 + 2 + 3));
    CHECK(status.tag == 6);
    co_await world.recv(bytes(status.bytes), status.source, status.tag);
    CHECK(self.now() == Approx(6 + 1.25));
  });
}

TEST_CASE("a polling loop makes progress even when polls are free") {
  Config config = round_config();
  config.costs.test = 0;
  const Report report = run(
      2,
      [](Rank& self) -> Task<> {
        const int other = 1 - self.world().rank();
        Request request = co_await self.world().irecv(bytes(500), other);
        co_await self.world().send(bytes(500), other);
        std::optional<Status> status;
        while (!status) status = co_await self.test(request);
      },
      config);
  CHECK(report.makespan == Approx(1.5));
}

}  // namespace completion_test
