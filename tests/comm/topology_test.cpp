#include <doctest/doctest.h>

#include <array>
#include <climits>
#include <vector>

#include "tests/mpi/harness.hpp"

namespace topology_test {

using namespace smpisim;
using harness::run;
using Ints = std::vector<int>;

Ints dims_for(int ranks, Ints dims) {
  dims_create(ranks, dims);
  return dims;
}

TEST_CASE("dims_create finds the most even grid") {
  for (int ranks = 1; ranks <= 400; ++ranks) {
    int least_spread = INT_MAX;
    for (int a = 1; a <= ranks; ++a) {
      for (int b = 1; b <= a; ++b) {
        if (ranks % (a * b) == 0 && ranks / (a * b) <= b) least_spread = std::min(least_spread, a - ranks / (a * b));
      }
    }
    const Ints dims = dims_for(ranks, {0, 0, 0});
    REQUIRE(dims[0] * dims[1] * dims[2] == ranks);
    REQUIRE(std::is_sorted(dims.rbegin(), dims.rend()));
    REQUIRE(dims[0] - dims[2] == least_spread);
  }
  CHECK(dims_for(6, {0, 3, 0}) == Ints{2, 3, 1});
  CHECK(dims_for(INT_MAX, {0, 0}) == Ints{INT_MAX, 1});
  CHECK(dims_for(2'095'133'040, Ints(12)).front() == 19);
  CHECK_THROWS_WITH(dims_for(7, {0, 3, 0}), "the lengths that are given do not divide 7 ranks");
  CHECK_THROWS_WITH(dims_for(4, {2, 1}), "the dimensions do not hold 4 ranks");
}

TEST_CASE("a grid wraps around only where it is periodic") {
  const Grid grid{Ints{3, 4}, Ints{1, 0}};
  CHECK(grid.coordinates(7) == Ints{1, 3});
  CHECK(grid.rank_at(Ints{-4, 1}) == 9);
  CHECK_THROWS_WITH(static_cast<void>(grid.rank_at(Ints{0, 4})), "coordinate 4 is outside dimension 1 of 4");
  CHECK(grid.shift(7, 0, 5).destination == 3);
  CHECK(grid.shift(7, 0, 5).source == 11);
  CHECK(grid.shift(7, 1, 1).destination == proc_null);
  CHECK(grid.shift(7, 1, -3).destination == 4);
}

TEST_CASE("a Cartesian communicator leaves out the surplus, is cut into sub-grids and survives a dup") {
  run(13, [](Rank& self) -> Task<> {
    const std::array dims{2, 3, 2};
    const std::array periods{1, 0, 0};
    const Comm cart = co_await self.world().cart_create(dims, periods);
    REQUIRE(cart.is_null() == (self.id() == 12));
    if (cart.is_null()) co_return;
    const Comm copy = co_await cart.dup();
    const std::array kept{1, 0, 1};
    const Comm plane = co_await copy.cart_sub(kept);
    const Ints place = cart.cart_coordinates();
    CHECK(plane.cart_coordinates() == Ints{place[0], place[2]});
    CHECK(plane.grid().periods() == Ints{1, 0});
    CHECK(plane.group()[0] == 2 * place[1]);
    const std::array none{0, 0};
    const Comm point = co_await plane.cart_sub(none);
    CHECK(point.size() == 1);
    CHECK(point.grid().dims().empty());
    CHECK(self.world().topology() == TopologyKind::none);
  });
}

TEST_CASE("what is sent down a ring of two arrives from above, and nothing comes over an edge") {
  run(4, [](Rank& self) -> Task<> {
    const std::array dims{2, 2};
    const std::array periods{1, 0};
    const Comm cart = co_await self.world().cart_create(dims, periods);
    const int r = cart.rank();
    const Ints out{10 * r, 10 * r + 1, 10 * r + 2, 10 * r + 3};
    Ints in(4, -1);
    co_await cart.neighbor_alltoall(out, in);
    CHECK(in == Ints{10 * (r ^ 2) + 1, 10 * (r ^ 2), r % 2 == 1 ? 10 * r - 7 : -1, r % 2 == 0 ? 10 * r + 12 : -1});
  });
}

TEST_CASE("the three ways to describe a graph give the same neighbours") {
  run(4, [](Rank& self) -> Task<> {
    const Comm world = self.world();
    const Ints index{2, 3, 4, 6};
    const Ints ends{1, 3, 0, 3, 0, 2};
    const Graph graph{index, ends};
    const Ints expected(graph.neighbors(world.rank()).begin(), graph.neighbors(world.rank()).end());
    const Adjacency own{expected, expected};
    std::vector<Edge> edges;
    for (int node = 0; node < 4 && world.rank() == 2; ++node) {
      for (const int end : graph.neighbors(node)) edges.push_back({node, end, 10 * node + end});
    }
    std::array<Comm, 3> comms;
    comms[0] = co_await world.graph_create(index, ends);
    comms[1] = co_await world.dist_graph_create_adjacent(own);
    comms[2] = co_await world.dist_graph_create(edges, true);
    CHECK(comms[2].neighbors().source_weights[0] == 10 * expected[0] + world.rank());
    for (const Comm& comm : comms) {
      const int rank = comm.rank();
      Ints heard(expected.size());
      Request request = co_await comm.ineighbor_allgather(rank, heard);
      co_await request;
      CHECK(heard == expected);
      CHECK(comm.neighbors().destinations == expected);
    }
  });
}

TEST_CASE("a topology that does not fit, or that ranks describe differently, is refused") {
  const auto create = [](int length_per_rank, int length) {
    return harness::failure<UsageError>(4, [=](Rank& self) -> Task<> {
      const std::array dims{length + length_per_rank * self.world().rank()};
      co_await self.world().cart_create(dims);
    });
  };
  CHECK(create(0, 5).c_str() == doctest::Contains("5 nodes are more than the 4 ranks"));
  CHECK(create(0, 0).c_str() == doctest::Contains("dimension 0 has a length of 0"));
  CHECK(create(-1, 4).c_str() == doctest::Contains("the ranks describe different topologies"));
}

}  // namespace topology_test
