// A type's place among the extensions does not depend on which translation unit asks first.
#include <doctest/doctest.h>

#include "tests/project/other_unit.hpp"

namespace smpisim::two_units_test {

struct FirstAskedForHere {
  explicit FirstAskedForHere(const Host& /*host*/) {}
  int value = -1;
};

TEST_CASE("two translation units share one simulation and its host extensions") {
  int received = 0;
  int visits = 0;
  Simulation sim{make_platform(Crossbar{.hosts = 2})};
  sim.launch(2, [&](Rank& self) -> Task<> {
    const Comm world = self.world();
    self.host().extension<FirstAskedForHere>().value = 100;
    co_await visit_and_send(self);
    if (world.rank() == 1) co_await world.recv(received, 0);
    visits += self.host().extension<Visits>().count;
  });
  sim.run();
  CHECK(received == 42);
  CHECK(visits == 2);
}

}  // namespace smpisim::two_units_test
