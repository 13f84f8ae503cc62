#include "tests/project/other_unit.hpp"

namespace smpisim::two_units_test {

Task<> visit_and_send(Rank& self) {
  ++self.host().extension<Visits>().count;
  const Comm world = self.world();
  int answer = 42;
  if (world.rank() == 0) co_await world.send(answer, 1);
}

}  // namespace smpisim::two_units_test
