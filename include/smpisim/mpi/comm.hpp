// One rank's handle on a communicator: a small value, to be copied freely.
#pragma once

#include "smpisim/mpi/collectives.hpp"

namespace smpisim {

class Comm : public Collectives {
 public:
  using Collectives::Collectives;
};

}  // namespace smpisim
