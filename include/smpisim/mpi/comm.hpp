// One rank's handle on a communicator: a small value, to be copied freely.
#pragma once

#include "smpisim/mpi/neighborhoods.hpp"

namespace smpisim {

class Comm : public Neighborhoods<Comm> {
 public:
  using Neighborhoods::Neighborhoods;
};

}  // namespace smpisim
