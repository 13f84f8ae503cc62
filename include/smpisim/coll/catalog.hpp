// Collective algorithms by name. Those that SimGrid has keep its names. Using this header compiles every algorithm.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "smpisim/base/linkage.hpp"
#include "smpisim/coll/algorithms.hpp"
#include "smpisim/coll/mpich.hpp"
#include "smpisim/coll/ompi.hpp"

namespace smpisim {

/// The valid values of each key of Config::algorithms.
SMPISIM_INLINE std::map<std::string, std::vector<std::string>> algorithm_names();

/// Applies Config::algorithms: the selector, and over it the choice for each operation. Operations that neither names
/// keep their algorithm. Throws InputError, listing the valid names, for an unknown one.
SMPISIM_INLINE void select_algorithms(Algorithms& algorithms, const std::map<std::string, std::string>& choices);

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/coll/catalog.ipp"
#endif
