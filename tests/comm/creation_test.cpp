#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <vector>

#include "smpisim/p2p/contexts.hpp"
#include "tests/mpi/harness.hpp"

namespace creation_test {

using namespace smpisim;
using doctest::Contains;
using harness::failure;
using harness::run;

/// What a communicator is to its users: who answers, and in which order.
Task<std::vector<RankId>> roll_call(Rank& self, Comm comm) {
  const RankId own = self.id();
  std::vector<RankId> all(static_cast<std::size_t>(comm.remote_size()));
  co_await comm.allgather(own, all);
  CHECK(all == groups::members(comm.remote_group()));
  CHECK(comm.group()[comm.rank()] == own);
  co_return all;
}

struct Choices {
  Choices(std::mt19937& random, std::size_t ranks) : colors(ranks), keys(ranks) {
    for (int& color : colors) color = static_cast<int>(random() % 4) - 1;
    for (int& key : keys) key = static_cast<int>(random() % 5) - 2;
  }

  /// Those of `ranks` with the colour of `id`, by key.
  [[nodiscard]] std::vector<RankId> part(std::vector<RankId> ranks, RankId id) const {
    std::erase_if(ranks, [&](RankId other) { return colors[other] != colors[id] || colors[id] == no_color; });
    std::multimap<int, RankId> by_key;  // keeps equal keys in order
    for (const RankId other : ranks) by_key.emplace(keys[other], other);
    ranks.clear();
    for (const auto& entry : by_key) ranks.push_back(entry.second);
    return ranks;
  }

  std::vector<int> colors;
  std::vector<int> keys;
};

TEST_CASE("splits of splits agree with a stable sort") {
  std::mt19937 random{3};
  for (std::size_t ranks = 1; ranks <= 40; ++ranks) {
    const std::array levels{Choices{random, ranks}, Choices{random, ranks}};
    run(static_cast<int>(ranks), [&](Rank& self) -> Task<> {
      Comm comm = self.world();
      for (const Choices& level : levels) {
        const std::vector<RankId> expected = level.part(groups::members(comm.group()), self.id());
        co_await self.sleep(self.id() * 7 % 5);
        comm = co_await comm.split(level.colors[self.id()], level.keys[self.id()]);
        REQUIRE(comm.is_null() == expected.empty());
        if (comm.is_null()) break;
        const std::vector<RankId> answered = co_await roll_call(self, comm);
        REQUIRE(answered == expected);
      }
    });
  }
}

TEST_CASE("a split of an inter-communicator pairs equal colours") {
  std::mt19937 random{4};
  for (std::size_t ranks = 2; ranks <= 20; ++ranks) {
    const Choices choices{random, ranks};
    run(static_cast<int>(ranks), [&](Rank& self) -> Task<> {
      const int side = self.id() % 3 == 1 ? 1 : 0;
      const Comm half = co_await self.world().split(side);
      const Comm inter = co_await half.create_inter(0, self.world(), 1 - side);
      const Comm part = co_await inter.split(choices.colors[self.id()], choices.keys[self.id()]);
      const std::vector<RankId> remote = choices.part(groups::members(inter.remote_group()), self.id());
      REQUIRE(part.is_null() == remote.empty());
      if (part.is_null()) co_return;
      CHECK(groups::members(part.group()) == choices.part(groups::members(half.group()), self.id()));
      const std::vector<RankId> answered = co_await roll_call(self, part);
      CHECK(answered == remote);
    });
  }
}

TEST_CASE("an inter-communicator is duplicated, narrowed and merged") {
  run(5, [](Rank& self) -> Task<> {
    const bool is_low = self.id() < 2;
    const Comm half = co_await self.world().split(is_low ? 0 : 1);
    const Comm first = co_await half.create_inter(1, self.world(), is_low ? 3 : 1, 9);
    const Comm inter = co_await first.dup();
    CHECK(inter.is_inter());
    CHECK(inter.compare(first) == Similarity::congruent);
    CHECK(inter.compare(half) == Similarity::unequal);
    co_await first.free();
    co_await roll_call(self, inter);

    const Comm merged = co_await inter.merge(is_low);
    const std::vector<RankId> order = co_await roll_call(self, merged);
    CHECK(order == std::vector<RankId>{2, 3, 4, 0, 1});
    CHECK(merged.compare(self.world()) == Similarity::similar);

    const Group last = half.group().slice(half.size() - 1, 1);
    const Comm pair = co_await inter.create(last);
    REQUIRE(pair.is_null() == (self.id() != 1 && self.id() != 4));
    if (pair.is_null()) co_return;
    const RankId own = self.id();
    RankId other = 0;
    co_await pair.sendrecv(own, 0, other, 0);
    CHECK(own + other == 5);
  });
}

TEST_CASE("one create makes a communicator of each disjoint group, and create_group involves only its members") {
  run(7, [](Rank& self) -> Task<> {
    const Group own = self.id() % 2 == 0 ? Group{4, 3, -2} : Group{1, 3, 2};
    const Comm made = co_await self.world().create(own);
    REQUIRE(made.is_null() == (self.id() == 6));
    if (made.is_null()) co_return;
    const std::vector<RankId> answered = co_await roll_call(self, made);
    CHECK(answered == groups::members(own));
    for (int size = 3; size > made.rank(); --size) {  // one tag and one first member, which runs ahead
      const Group some = own.slice(0, size);
      const Comm smaller = co_await self.world().create_group(some);
      CHECK(smaller.group() == some);
    }
  });
}

TEST_CASE("a duplicate has messages of its own, even for a rank many duplicates ahead") {
  run(2, [](Rank& self) -> Task<> {
    std::vector<Comm> copies(50);
    for (Comm& copy : copies) copy = co_await self.world().dup();
    CHECK(self.now() == doctest::Approx(self.id() * 50 * 1.004));
    for (int i = 0; i < 50; ++i) {
      int value = i;
      if (self.id() == 0) co_await copies[static_cast<std::size_t>(i)].send(value, 1);
      if (self.id() == 0) continue;
      co_await copies[static_cast<std::size_t>(49 - i)].recv(value, 0);
      CHECK(value == 49 - i);
    }
  });
}

TEST_CASE("idup lets a rank go on before the others have called it") {
  run(2, [](Rank& self) -> Task<> {
    if (self.id() == 0) co_await self.world().recv({}, 1);
    Comm copy;
    Request request = co_await self.world().idup(copy);
    if (self.id() == 1) co_await self.world().ssend({}, 0);
    co_await request;
    co_await roll_call(self, copy);
    CHECK(copy.compare(self.world()) == Similarity::congruent);
  });
}

TEST_CASE("a split by host follows where the ranks are when they call it") {
  Simulation sim{harness::slow_platform(2), harness::round_config()};
  sim.launch(5, [&](Rank& self) -> Task<> {
    if (self.id() == 4) co_await self.sleep(3);
    if (self.id() == 4) co_await self.migrate(sim.platform().host(1));
    const Comm local = co_await self.world().split_by_host(-self.world().rank(), self.id() != 3);
    CHECK(self.now() == 3);
    REQUIRE(local.is_null() == (self.id() == 3));
    if (local.is_null()) co_return;
    CHECK(groups::members(local.group()) ==
          (self.id() % 4 == 2 || self.id() == 0 ? std::vector<RankId>{2, 0} : std::vector<RankId>{4, 1}));
    CHECK(self.comm_self().compare(self.comm_self()) == Similarity::identical);
    co_await roll_call(self, self.comm_self());
  });
  sim.run();
}

TEST_CASE("operations under way outlive a freed communicator, whose memory is then used again") {
  Config config = harness::round_config();
  config.protocol.isend_overhead = SegmentTable{"0:1:0"};
  const auto program = [](Rank& self) -> Task<> {
    const Comm copy = co_await self.world().dup();
    const int own = copy.rank() + 1;
    int got = 0;
    int sum = 0;
    std::array<Request, 3> requests{copy.send_init(own, 1 - copy.rank()), copy.recv_init(got, 1 - copy.rank())};
    requests[2] = co_await copy.iallreduce(own, sum, ops::sum);
    co_await copy.free();
    for (int i = 0; i < 100; ++i) {
      const Comm brief = co_await self.world().dup();
      co_await brief.barrier();
      co_await brief.free();
    }
    co_await self.start_all(std::span{requests}.first(2));
    co_await self.wait_all(requests);
    CHECK(got == 3 - own);
    CHECK(sum == 3);
    CHECK(detail::contexts_of(detail::endpoint_of(self)).in_use() <= 4);
  };
  run(2, program, config);
}

TEST_CASE("a matched probe keeps its message from every other receive") {
  run(2, [](Rank& self) -> Task<> {
    const Comm world = self.world();
    std::array values{1, 2};
    if (self.id() == 0) {
      co_await self.sleep(1.5);
      for (const int& value : values) co_await world.send(value, 1, 7);
      co_return;
    }
    const std::optional<Message> none = co_await world.improbe(0, 7);
    CHECK_FALSE(none.has_value());
    Message first = co_await world.mprobe(any_source, any_tag);
    CHECK(first.status().bytes == sizeof(int));
    co_await world.recv(values[0], 0, 7);
    const Status status = co_await first.recv(values[1]);
    CHECK(values == std::array{2, 1});
    CHECK(status.tag == 7);
    CHECK(self.now() == doctest::Approx(1 + 2 + 2 * 1.004));
    CHECK_THROWS_AS(static_cast<void>(first.status()), UsageError);
    Message nobody = co_await world.mprobe(proc_null);
    Request request = co_await nobody.irecv(values);
    const Status empty = co_await request;
    CHECK(empty.source == proc_null);
  });
}

void check_refusal(const char* words, const SimulationBase::Program& program) {
  CHECK(failure<UsageError>(2, program).c_str() == Contains(words));
}

TEST_CASE("misuse of a communicator names the rule") {
  check_refusal("does not match comm_dup", [](Rank& self) -> Task<> {
    if (self.id() == 0) co_await self.world().dup();
    co_await self.world().barrier();
  });
  check_refusal("colour -2 is negative", [](Rank& self) -> Task<> { co_await self.world().split(-2); });
  check_refusal("predefined communicator", [](Rank& self) -> Task<> { co_await self.comm_self().free(); });
  check_refusal("not an inter-communicator", [](Rank& self) -> Task<> { co_await self.world().merge(true); });
  check_refusal("member that is not in the communicator",
                [](Rank& self) -> Task<> { co_await self.comm_self().create(self.world().group()); });
  check_refusal("gives another tag", [](Rank& self) -> Task<> {
    const int rank = self.world().rank();
    co_await self.comm_self().create_inter(0, self.world(), 1 - rank, rank);
  });
  check_refusal("was freed", [](Rank& self) -> Task<> {
    const Comm copy = co_await self.comm_self().dup();
    co_await copy.free();
    co_await self.comm_self().dup();
    co_await copy.barrier();
  });
}

}  // namespace creation_test
