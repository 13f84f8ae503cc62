#include <random>
#include <vector>

#include "smpisim/analysis/verdict.hpp"
#include "tests/analysis/support.hpp"

namespace analysed {

inline SimulationBase::Program ring_of_sends(int rounds, bool is_ordered, SendMode mode = SendMode::standard) {
  return [=](Rank& self) -> Task<> {
    const Comm world = self.world();
    const int previous = (world.rank() + world.size() - 1) % world.size();
    const int next = (world.rank() + 1) % world.size();
    const bool receives_first = is_ordered && world.rank() == 1;
    for (int round = 0; round < rounds; ++round) {
      if (receives_first) co_await world.recv(bytes(8), previous, 3);
      if (mode == SendMode::buffered) co_await world.bsend(bytes(8), next, 3);
      if (mode == SendMode::standard) co_await world.send(bytes(8), next, 3, {"ring.c", 5});
      if (!receives_first) co_await world.recv(bytes(8), previous, 3);
    }
  };
}

TEST_CASE("ranks that all send before they receive are told so") {
  for (const int rounds : {1, 2000}) {
    const Explanation run = explain(3, ring_of_sends(rounds, false));
    REQUIRE(run.buffered_send);
    const std::string warning = buffering_warning(*run.buffered_send);
    CHECK(warning.find("rank 0's send at ring.c:5 (8 bytes to rank 1, tag 3)") != std::string::npos);
    CHECK(warning.find("cycle of 3 ranks") != std::string::npos);
  }
  CHECK(!explain(3, ring_of_sends(2000, true)).buffered_send);
  CHECK(!explain(3, ring_of_sends(1, false, SendMode::buffered)).buffered_send);
}

TEST_CASE("a message that is never received relies on buffering") {
  const Explanation run = explain(2, [](Rank& self) -> Task<> {
    if (self.id() == 1) co_await self.world().send(bytes(8), 0);
  });
  REQUIRE(run.buffered_send);
  CHECK(run.buffered_send->rank == 1);
  CHECK(run.buffered_send->cycle == 0);
}

TEST_CASE("the warning comes exactly when the program deadlocks without buffering") {
  struct Operation {
    bool is_send;
    int peer;
    int tag;
    bool blocks;
  };
  int unsafe = 0;
  constexpr unsigned seeds = 200;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    // In the order of their tags the messages are safe. Moving a send earlier is safe only with buffering.
    std::mt19937 random{seed};
    std::vector<std::vector<Operation>> plans(4);
    for (int tag = 0; tag < 8; ++tag) {
      const auto from = random() % 4;
      const auto to = (from + 1 + random() % 3) % 4;
      const auto earlier = static_cast<std::ptrdiff_t>(random() % 3 == 0 ? random() % (plans[from].size() + 1) : 0);
      plans[from].insert(plans[from].end() - earlier, {true, static_cast<int>(to), tag, random() % 4 != 0});
      plans[to].push_back({false, static_cast<int>(from), tag, random() % 4 != 0});
    }
    const SimulationBase::Program program = [&](Rank& self) -> Task<> {
      const Comm world = self.world();
      const Buffer data = bytes(8);
      std::vector<Request> requests;
      for (const Operation& step : plans[self.id()]) {
        Task<Request> posting =
            step.is_send ? world.isend(data, step.peer, step.tag) : world.irecv(data, step.peer, step.tag);
        Request request = co_await std::move(posting);
        if (step.blocks) co_await request;
        requests.push_back(std::move(request));
      }
      co_await self.wait_all(requests);
    };
    Config unbuffered = harness::round_config();
    unbuffered.protocol.detached_below = 0;
    bool deadlocks = false;
    try {
      harness::run(4, program, unbuffered);
    } catch (const Deadlock&) {
      deadlocks = true;
    }
    unsafe += deadlocks ? 1 : 0;
    CHECK(explain(4, program).buffered_send.has_value() == deadlocks);
  }
  CHECK(unsafe > 20);
  CHECK(unsafe < seeds - 20);
}

}  // namespace analysed
