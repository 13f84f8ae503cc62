// The little that the stand-ins for libc ask of the simulation. Only their implementation compiles the kernel.
#pragma once

#include <string>

#include "tools/runtime/process.hpp"

namespace smpisim::runtime {

/// Simulated seconds. Between MPI_Init and MPI_Finalize this costs what MPI_Wtime does.
double read_clock(Process& process, const void* caller);
void sleep_for(Process& process, double seconds, const void* caller);
std::string host_name(const Process& process);

/// Starts the rank's measurement anew, so that it is not billed for a switch.
void forget_burst(Process& process);

}  // namespace smpisim::runtime
