// Collectives between two groups: the world's first two ranks, and its other three.
#include <doctest/doctest.h>

#include <vector>

#include "smpisim/smpisim.hpp"

namespace smpisim::coll_inter_test {

using Ints = std::vector<int>;

/// `program` gets the inter-communicator and its rank in the world.
Report run(Task<> (*program)(Rank&, Comm, int)) {
  Simulation sim{make_platform(Crossbar{.hosts = 5})};
  sim.launch(5, [&](Rank& self) -> Task<> {
    const Comm world = self.world();
    const Comm side = co_await world.split(world.rank() < 2 ? 0 : 1);
    const Comm both = co_await side.create_inter(0, world, world.rank() < 2 ? 2 : 0);
    co_await program(self, both, world.rank());
  });
  return sim.run();
}

TEST_CASE("a root in one group reaches all of the other, and none of its own") {
  run([](Rank& /*self*/, Comm both, int me) -> Task<> {
    const int root = me == 1 ? inter_root : me == 0 ? proc_null : 1;
    int value = me;
    co_await both.bcast(value, root);
    CHECK(value == (me == 0 ? 0 : 1));
    co_await both.reduce(me, value, ops::sum, root);
    CHECK(value == (me == 1 ? 9 : me == 0 ? 0 : 1));
    Ints all(3);
    co_await both.gather(me, all, root);
    CHECK(all == (me == 1 ? Ints{2, 3, 4} : Ints(3)));
    co_await both.scatter(all, value, root);
    CHECK(value == (me == 1 ? 9 : me));
  });
}

TEST_CASE("each group gets the other's contributions") {
  run([](Rank& /*self*/, Comm both, int me) -> Task<> {
    const Ints others = me < 2 ? Ints{2, 3, 4} : Ints{0, 1};
    Ints all(others.size());
    co_await both.allgather(me, all);
    CHECK(all == others);

    const Ints offers = me < 2 ? Ints{10 * me + 2, 10 * me + 3, 10 * me + 4} : Ints{10 * me, 10 * me + 1};
    co_await both.alltoall(offers, all);
    for (std::size_t k = 0; k < others.size(); ++k) CHECK(all[k] == 10 * others[k] + me);

    const Ints large(30000, me + 1);  // too large to be buffered
    Ints digits(large.size());
    const Op append = make_op<int>([](int a, int b) { return (b < 10 ? 10 : 100) * a + b; }, Commutes::no);
    Request request = co_await both.iallreduce(large, digits, append);
    co_await request;
    CHECK(digits == Ints(large.size(), me < 2 ? 345 : 12));

    const Ints operand{me, 2 * me, 3 * me, 4 * me, 5 * me, 6 * me};
    Ints share(6 / both.size());
    co_await both.reduce_scatter_block(operand, share, ops::sum);
    CHECK(share.front() == (me < 2 ? 9 * (3 * me + 1) : 2 * (me - 2) + 1));
  });
}

TEST_CASE("a barrier holds both groups") {
  const Report report = run([](Rank& self, Comm both, int me) -> Task<> {
    co_await self.sleep(me == 4 ? 100 : 0);
    co_await both.barrier();
  });
  for (const double time : report.finish_times) CHECK(time > 100);
}

}  // namespace smpisim::coll_inter_test
