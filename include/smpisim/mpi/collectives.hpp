// The collective calls of Comm.
#pragma once

#include "smpisim/coll/team.hpp"
#include "smpisim/mpi/point_to_point.hpp"

namespace smpisim {

class Collectives : public PointToPoint {
 public:
  using PointToPoint::PointToPoint;
};

}  // namespace smpisim
