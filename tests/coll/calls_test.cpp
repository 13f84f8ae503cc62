// What users see of collective calls beside their data and times: errors, overlap, and the choice of algorithm.
#include <doctest/doctest.h>

#include <array>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "smpisim/coll/catalog.hpp"
#include "smpisim/data/derived.hpp"
#include "smpisim/smpisim.hpp"
#include "tests/mpi/harness.hpp"

namespace smpisim::coll_calls_test {

using doctest::Contains;
using Choices = std::map<std::string, std::string>;

/// A second of latency, and no other cost worth counting.
Report run(int ranks, const SimulationBase::Program& program, const Choices& choices = {},
           Config config = Config::ideal()) {
  Simulation sim{make_platform(Crossbar{.hosts = ranks, .bandwidth = 1e15, .latency = 1}), config};
  select_algorithms(sim.algorithms(), choices);
  sim.launch(ranks, program);
  return sim.run();
}

/// The message of the UsageError that two ranks get from making one call each.
std::string misuse(Task<> (*call)(Comm)) {
  try {
    run(2, [&](Rank& self) -> Task<> { co_await call(self.world()); });
  } catch (const UsageError& error) {
    return error.what();
  }
  return "no error";
}

Task<> staggered_barrier(Rank& self) {
  co_await self.sleep(self.world().rank() == self.world().size() / 2 ? 100 : 0);
  co_await self.world().barrier();
}

Task<> staggered_ibarrier(Rank& self) {
  co_await self.sleep(self.world().rank() == self.world().size() / 2 ? 100 : 0);
  Request request = co_await self.world().ibarrier();
  co_await request;
}

TEST_CASE("no rank leaves any barrier before the last has entered") {
  const auto names = algorithm_names();
  for (const std::string& name : names.at("barrier")) {
    for (int ranks = 1; ranks <= (name == "ompi_two_procs" ? 2 : 33); ++ranks) {
      CAPTURE(name);
      CAPTURE(ranks);
      for (const double time : run(ranks, staggered_barrier, {{"barrier", name}}).finish_times) REQUIRE(time >= 100);
    }
  }
  for (const char* form : {"flat", "selected"}) {
    for (const double time : run(5, staggered_ibarrier, {{"coll-nonblocking", form}}).finish_times) CHECK(time >= 101);
  }
}

TEST_CASE("the finalization barrier holds every rank until the last has finished") {
  Config config = harness::ideal_simgrid();
  config.finalization_barrier = true;
  const auto program = [](Rank& self) -> Task<> { co_await self.sleep(10.0 * self.world().rank()); };
  CHECK(run(3, program, {}, config).finish_times[1] == doctest::Approx(22));
}

TEST_CASE("ranks that disagree on a collective get an error naming both calls") {
  const std::string kinds = misuse([](Comm w) { return w.rank() == 0 ? w.barrier() : w.bcast(phantom<int>(1), 0); });
  CHECK(kinds.c_str() == Contains("rank 1: bcast ("));
  CHECK(kinds.c_str() == Contains("does not match barrier ("));
  CHECK(kinds.c_str() == Contains("calls_test.cpp"));
  CHECK(kinds.ends_with("on rank 0"));
  CHECK(misuse([](Comm w) { return w.bcast(phantom<int>(1), w.rank()); }).ends_with("with root 0 on rank 0"));
  CHECK(misuse([](Comm w) { return w.bcast(phantom<int>(1 + w.rank()), 0); }).ends_with("of 4 bytes on rank 0"));
  const auto operations = [](Comm w) {
    return w.allreduce(in_place, phantom<int>(1), w.rank() == 0 ? Op{ops::sum} : Op{ops::max});
  };
  CHECK(misuse(operations).c_str() == Contains("with max does not match"));
  const auto lists = [](Comm w) {
    static const std::array<std::array<int, 2>, 2> counts{{{1, 2}, {2, 1}}};
    return w.allgatherv(phantom<int>(1), {phantom<int>(3), counts.at(w.rank()), {}});
  };
  CHECK(misuse(lists).ends_with("with another list of counts on rank 0"));
}

TEST_CASE("a disagreement is found even when one rank is many calls ahead") {
  const auto program = [](Rank& self) -> Task<> {
    const Comm world = self.world();
    for (int call = 0; call < 300; ++call) {
      co_await world.bcast(phantom<int>(call == 200 && world.rank() == 1 ? 999 : call), 0);
    }
  };
  CHECK_THROWS_WITH_AS(run(2, program), Contains("of 800 bytes on rank 0"), UsageError);
}

TEST_CASE("bad arguments are refused with the rank, the call and the reason") {
  static const std::array<int, 2> counts{1, 3};
  static const std::array<int, 2> negative{1, -1};
  static std::array<double, 3> reals{};
  static std::array<int, 2> whole{};
  const std::vector<std::pair<Task<> (*)(Comm), const char*>> mistakes{
      {[](Comm w) { return w.bcast(whole, 2); }, "root 2 is not a rank"},
      {[](Comm w) { return w.bcast(in_place, 0); }, "cannot be given in place"},
      {[](Comm w) { return w.reduce(in_place, whole, ops::sum, 1); }, "cannot be given in place"},
      {[](Comm w) { return w.allreduce(in_place, reals, ops::band); }, "band is not defined"},
      {[](Comm w) { return w.allreduce(in_place, reals, ops::replace); }, "one-sided calls only"},
      {[](Comm w) { return w.allreduce(whole, reals, ops::sum); }, "different datatypes"},
      {[](Comm w) { return w.scan(reals, reals[0], ops::sum); }, "has 3 elements but its buffer has 1"},
      {[](Comm w) { return w.gather(reals[0], reals, 0); }, "not one equal block for each of 2"},
      {[](Comm w) { return w.allgather(reals[0], whole); }, "sends 8 bytes to itself but expects 4"},
      {[](Comm w) { return w.allgatherv(reals[0], {reals, counts, counts}); }, "outside the buffer"},
      {[](Comm w) { return w.allgatherv(reals[0], {reals, negative, counts}); }, "negative"},
      {[](Comm w) { return w.scatterv({reals, counts, {}}, reals[0], 0); }, "an entry for each rank"},
      {[](Comm w) { return w.alltoall(whole, whole); }, "pass in_place"},
      {[](Comm w) { return w.reduce_scatter(reals, reals[0], counts, ops::sum); }, "do not add up"}};
  for (const auto& mistake : mistakes) {
    const std::string message = misuse(mistake.first);
    CHECK(message.starts_with("rank 0: "));
    CHECK(message.c_str() == Contains(mistake.second));
  }
}

TEST_CASE("non-blocking collectives overlap with work and with each other, and end in any order") {
  const auto program = [](Rank& self) -> Task<> {
    const Comm world = self.world();
    int sum = world.rank();
    int told = world.rank() == 2 ? 42 : 0;
    Request first = co_await world.iallreduce(in_place, sum, ops::sum);
    Request second = co_await world.ibcast(told, 2);
    co_await self.sleep(50);
    co_await second;
    co_await first;
    CHECK(sum == 10);
    CHECK(told == 42);
  };
  CHECK(run(5, program).makespan == 50);
  CHECK(run(5, program, {}, harness::ideal_simgrid()).makespan == 50);
  CHECK(run(5, program, {{"coll-selector", "mpich"}, {"coll-nonblocking", "selected"}}).makespan == 50);
}

TEST_CASE("minloc finds the lowest rank that has the least value") {
  run(6, [](Rank& self) -> Task<> {
    const int rank = self.world().rank();
    std::array<ValueIndex<double>, 2> best{{{rank % 2 == 1 ? -1.0 : 0.0, rank}, {10.0 - rank, rank}}};
    co_await self.world().allreduce(in_place, best, ops::minloc);
    CHECK(best == std::array<ValueIndex<double>, 2>{{{-1, 1}, {5, 5}}});
  });
}

TEST_CASE("operands whose elements interleave are reduced apart from each other") {
  const SharedType column = types::resized(types::vector(2, 1, 2, datatype_of<int>()), 0, sizeof(int));
  run(3, [&](Rank& self) -> Task<> {
    const int weight = self.world().rank() + 1;
    std::array matrix{weight, 10 * weight, 100 * weight, 1000 * weight};
    Request request = co_await self.world().iallreduce(in_place, {matrix.data(), 2, column}, ops::sum);
    co_await request;
    CHECK(matrix == std::array{6, 60, 600, 6000});
  });
}

Task<> chain_bcast(Team team, Buffer data, int root) {
  if (team.rank() != root) co_await team.recv(data, team.ahead(-1));
  if (team.ahead(1) != root) co_await team.send(data, team.ahead(1));
}

struct ChosenNames final : Observer {
  void on_call_begin(const Rank& /*rank*/, const CallInfo& call) override {
    if (call.type->family() != CallFamily::collective) return;
    by_call[call.type->name] = static_cast<const CollectiveArguments*>(call.details)->algorithm;
  }
  Choices by_call;
};

TEST_CASE("a user's algorithm is used, and observers learn the name of the one finally chosen") {
  Simulation sim{make_platform(Crossbar{.hosts = 8, .bandwidth = 1e15, .latency = 1}), Config::ideal()};
  select_algorithms(sim.algorithms(), {{"coll-selector", "ompi"}, {"barrier", "ompi_tree"}});
  sim.algorithms().bcast = {chain_bcast, "chain"};
  ChosenNames names;
  sim.observe(names);
  sim.launch(8, [](Rank& self) -> Task<> {
    co_await self.world().bcast(phantom<int>(1), 0);
    CHECK(self.now() == doctest::Approx(self.world().rank()));
    co_await self.world().allreduce(in_place, phantom<double>(1024), ops::sum);
    co_await self.world().barrier();
  });
  sim.run();
  CHECK(names.by_call == Choices{{"bcast", "chain"}, {"allreduce", "rab_rdb"}, {"barrier", "ompi_tree"}});
}

/// The names that observers get for a broadcast, and for a non-blocking allreduce and scan, on 8 ranks.
Choices chosen_names(const Config& config, const Choices& choices = {}) {
  Simulation sim{make_platform(Crossbar{.hosts = 8}), config};
  if (!choices.empty()) select_algorithms(sim.algorithms(), choices);
  ChosenNames names;
  sim.observe(names);
  sim.launch(8, [](Rank& self) -> Task<> {
    co_await self.world().bcast(phantom<int>(4), 0);
    Request sum = co_await self.world().iallreduce(in_place, phantom<int>(4), ops::sum);
    Request prefix = co_await self.world().iscan(in_place, phantom<int>(4), ops::sum);
    co_await sum;
    co_await prefix;
  });
  sim.run();
  return names.by_call;
}

TEST_CASE("Open MPI's algorithms serve where none is named, unless the defaults are SimGrid's") {
  const Choices openmpi{{"bcast", "openmpi_binary"}, {"iallreduce", "rdb"}, {"iscan", "openmpi_linear"}};
  const Choices simgrid{{"bcast", "binomial_tree"}, {"iallreduce", "default"}, {"iscan", "default"}};
  CHECK(chosen_names({}) == openmpi);
  CHECK(chosen_names(Config::simgrid()) == simgrid);
  CHECK(chosen_names({}, {{"coll-selector", "default"}}) == simgrid);
  CHECK(chosen_names(Config::simgrid(), {{"coll-selector", "openmpi"}, {"coll-nonblocking", "selected"}}) == openmpi);
  CHECK(chosen_names({}, {{"bcast", "default"}}).at("bcast") == "binomial_tree");
  CHECK(chosen_names({}, {{"allreduce", "rab_rdb"}}).at("iallreduce") == "rab_rdb");
  CHECK(chosen_names({}, {{"coll-nonblocking", "flat"}}).at("iallreduce") == "default");
}

TEST_CASE("a broadcast is cut in the same places on ranks whose elements differ in size") {
  constexpr int values = 3 * 100'001;
  const SharedType triple = types::contiguous(3, datatype_of<int>());
  run(16, [&](Rank& self) -> Task<> {
    const int rank = self.world().rank();
    std::vector<int> expected(values);
    std::iota(expected.begin(), expected.end(), 0);
    std::vector<int> data = rank == 5 ? expected : std::vector<int>(values);
    const Buffer own = rank % 2 == 0 ? Buffer{data.data(), values / 3, triple} : Buffer{data};
    co_await self.world().bcast(own, 5);
    CHECK(data == expected);
  });
}

TEST_CASE("an unknown name lists the valid ones, and names are never silently ignored") {
  Algorithms algorithms;
  CHECK_THROWS_WITH_AS(select_algorithms(algorithms, {{"alltoall", "pairs"}}),
                       Contains("did you mean 'pair'? The choices are: default, mpich, ompi, openmpi, basic_linear"),
                       InputError);
  CHECK_THROWS_WITH_AS(select_algorithms(algorithms, {{"coll-selector", "impi"}}), Contains("default, mpich, ompi"),
                       InputError);
  CHECK_THROWS_WITH_AS(select_algorithms(algorithms, {{"broadcast", "ompi"}}), Contains("'bcast'"), InputError);
  Simulation sim{make_platform(Crossbar{}), Config{.algorithms = {{"bcast", "NTSL"}}}};
  CHECK_THROWS_WITH_AS(sim.run(), Contains("select_algorithms"), InputError);
}

TEST_CASE("the selectors serve a large all-to-all on 5 ranks, which pairwise exchange refuses") {
  const auto program = [](Rank& self) -> Task<> {
    co_await self.world().alltoall(phantom<char>(3'000'000), phantom<char>(3'000'000));
  };
  CHECK(run(5, program).makespan == doctest::Approx(4));
  CHECK(run(5, program, {{"coll-selector", "mpich"}}).makespan == doctest::Approx(4));
  CHECK_THROWS_WITH_AS(run(5, program, {{"alltoall", "pair"}}), Contains("smpi/alltoall:pair needs"), InputError);
}

}  // namespace smpisim::coll_calls_test
