#include <algorithm>
#include <memory>
#include <vector>

#include "tests/mpi/harness.hpp"

namespace failure_test {

using namespace smpisim;
using namespace harness;
using doctest::Contains;

#define CHECK_SAYS(text, part) CHECK(doctest::String{(text).c_str()} == Contains{part})

Task<> send_around_ring(Rank& self) {
  const Comm world = self.world();
  co_await world.send(bytes(4000), (world.rank() + 1) % world.size(), 7, Location{"ring.cpp", 12});
}

TEST_CASE("a deadlock names each rank's call, line, peer, tag and size, and the cycle") {
  CHECK(failure<Deadlock>(2, send_around_ring) ==
        "deadlock at 0 s: 2 of 2 ranks are blocked\n"
        "  rank 0 in send (ring.cpp:12): sending 4000 bytes to rank 1, tag 7\n"
        "  rank 1 in send (ring.cpp:12): sending 4000 bytes to rank 0, tag 7\n"
        "These ranks wait for each other: 0 -> 1 -> 0");
}

TEST_CASE("alike ranks share a line of the report") {
  const std::string report = failure<Deadlock>(5000, send_around_ring);
  CHECK_SAYS(report, "ranks 0-4999 in send (ring.cpp:12): sending 4000 bytes to rank+1, tag 7");
  CHECK_SAYS(report, "(5000 ranks)");
  CHECK(std::count(report.begin(), report.end(), '\n') == 2);
}

TEST_CASE("the report stays short when every rank is at another line") {
  const std::string report = failure<Deadlock>(500, [](Rank& self) -> Task<> {
    co_await self.world().recv(bytes(self.id()), any_source, 0, Location{"trace", self.id()});
  });
  CHECK_SAYS(report, "ranks 0-499 in recv");
  CHECK(report.size() < 300);
}

TEST_CASE("a deadlock shows the message that nearly fits, and the line of an awaited request") {
  int line = 0;
  const std::string report = failure<Deadlock>(2, [&](Rank& self) -> Task<> {
    if (self.id() == 0) co_return co_await self.world().send(bytes(8), 1, 7);
    Request request = co_await self.world().irecv(bytes(8), 0, 8);
    line = __LINE__ + 1;
    co_await request;
  });
  CHECK_SAYS(report,
             concat("failure_test.cpp:", line, "): receiving 8 bytes from rank 0 (which has finished), tag 8").c_str());
  CHECK_SAYS(report, "with tag 7");
  CHECK_SAYS(report, "only the tag differs");
}

TEST_CASE("a probe that can never succeed is a deadlock, but not while its sender is still busy") {
  Config config = round_config();
  config.costs.grow = false;
  config.poll_limit = 1000;
  const auto program = [](int tag) {
    return [tag](Rank& self) -> Task<> {
      if (self.id() == 0) {
        co_await self.world().probe(1, 3);
      } else {
        co_await self.sleep(9999.5);
        co_await self.world().send(bytes(1), 0, tag);
      }
    };
  };
  CHECK(run(2, program(3), config).makespan == doctest::Approx(10'000));
  CHECK_THROWS_WITH_AS(run(2, program(4), config), Contains("looking for a message from rank 1"), Deadlock);
}

TEST_CASE("a bad argument names the rank and the call") {
  const std::string peer = failure<UsageError>(2, [](Rank& self) -> Task<> {
    co_await self.world().recv(bytes(1), self.world().rank() + 1, 0, Location{"a.cpp", 3});
  });
  CHECK(peer == "rank 1: recv (a.cpp:3): source 2 is not a rank of this communicator of 2");
  const std::string tag = failure<UsageError>(1, [](Rank& self) { return self.world().send(bytes(1), 0, any_tag); });
  CHECK_SAYS(tag, "is negative");
  const std::string flops = failure<UsageError>(1, [](Rank& self) { return self.compute(-1); });
  CHECK_SAYS(flops, "rank 0 cannot compute -1 flops");
}

TEST_CASE("a truncated message throws in its receiver, and writes nothing past the buffer") {
  std::array<int, 3> in{};
  const std::string message = failure<UsageError>(2, [&](Rank& self) -> Task<> {
    const std::array out{1, 2, 3};
    if (self.id() == 0) co_return co_await self.world().send(out, 1);
    co_await self.world().recv(std::span{in}.first(2), 0, 0, Location{"a.cpp", 9});
  });
  CHECK_SAYS(message, "rank 1: recv (a.cpp:9): a receive of 8 bytes from rank 0");
  CHECK_SAYS(message, "of 12 bytes, which is truncated");
  CHECK(in == std::array{1, 2, 0});
}

TEST_CASE("a forgotten co_await fails the run") {
  const std::string call = failure<UsageError>(1, [](Rank& self) -> Task<> {
    static_cast<void>(self.sleep(1, Location{"a.cpp", 5}));
    co_return;
  });
  CHECK_SAYS(call, "rank 0: sleep (a.cpp:5) was never awaited");
  const std::string task = failure<UsageError>(1, [](Rank& self) -> Task<> {
    static_cast<void>(send_around_ring(self));
    co_return;
  });
  CHECK_SAYS(task, "rank 0: a task was never awaited");
}

TEST_CASE("a dropped request fails the run") {
  const std::string message = failure<UsageError>(2, [](Rank& self) -> Task<> {
    if (self.id() == 1) static_cast<void>(co_await self.world().isend(bytes(8), 0, 2));
  });
  CHECK_SAYS(message, "rank 1 dropped the request of a send of 8 bytes to rank 0 with tag 2");
}

TEST_CASE("a request that dies in unwinding lets go of its buffer, and its receiver gets an error") {
  const std::string message = failure<UsageError>(2, [](Rank& self) -> Task<> {
    std::vector<char> in(2000);
    if (self.id() == 1) {
      co_await self.world().recv(in, 0);
      co_return;
    }
    try {
      const std::vector<char> out(2000);
      const Request request = co_await self.world().isend(out, 1);
      throw std::runtime_error{"handled"};
    } catch (const std::runtime_error&) {
      in.clear();
    }
  });
  CHECK_SAYS(message, "whose request the sender destroyed");
}

TEST_CASE("an exception in one rank comes out of run, after all ranks are torn down") {
  const auto witness = std::make_shared<int>();
  Simulation sim{slow_platform(4), round_config()};
  sim.launch(4, [&](Rank& self) -> Task<> {
    const std::shared_ptr<const int> held = witness;
    std::vector<char> data(5000);
    const Request request = co_await self.world().isend(data, 0);
    if (self.id() == 0) co_await self.world().recv(bytes(5000), 1);
    if (self.id() == 1) co_await self.compute(100);
    co_await self.sleep(self.id() == 2 ? 2 : 50);
    CHECK(*held == 0);
    throw std::out_of_range{"from rank 2"};
  });
  CHECK_THROWS_WITH_AS(sim.run(), "from rank 2", std::out_of_range);
  CHECK(witness.use_count() == 1);
  CHECK(sim.now() == 2);
  CHECK_THROWS_AS(sim.run(), UsageError);
}

#undef CHECK_SAYS

}  // namespace failure_test
