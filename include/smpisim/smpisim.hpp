// All that a simulation needs, with nothing to link. Platform files, traces, PAPI and the like are opt-in headers.
#pragma once

#include "smpisim/base/version.hpp"
#include "smpisim/mpi/simulation.hpp"
#include "smpisim/platform/crossbar.hpp"
