// Applies smpi/comp-adjustment-file to a simulation. It is opt-in, so that no other program compiles its reader.
#pragma once

#include "smpisim/base/linkage.hpp"
#include "smpisim/measure/adjustment_table.hpp"
#include "smpisim/mpi/world.hpp"

namespace smpisim {

/// Before the run: reads the file that the configuration names, once, and throws InputError if it is malformed. Returns
/// its table, which lives as long as the simulation and says which rows were used, or null if there is no such file.
SMPISIM_INLINE const AdjustmentTable* apply_adjustment_file(World& world);

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/mpi/adjustments.ipp"
#endif
