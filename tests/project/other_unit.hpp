// What other_unit.cpp offers to two_units_test.cpp.
#pragma once

#include "smpisim/smpisim.hpp"

namespace smpisim::two_units_test {

struct Visits {
  explicit Visits(const Host& /*host*/) {}
  int count = 0;
};

/// Counts a visit to its host; then rank 0 sends 42 to rank 1.
Task<> visit_and_send(Rank& self);

}  // namespace smpisim::two_units_test
