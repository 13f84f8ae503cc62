// All that a simulation needs, with nothing to link. Platform files, traces, PAPI and the like are opt-in headers.
#pragma once

#if __cplusplus < 202002L
#error "smpisim needs C++20: compile with -std=c++20"
#else
#include "smpisim/base/version.hpp"
#include "smpisim/measure/mock_counters.hpp"
#include "smpisim/mpi/simulation.hpp"
#include "smpisim/platform/crossbar.hpp"
#endif
