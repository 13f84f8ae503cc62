// What the stand-ins for libc, and the bindings, ask of the simulation.
#pragma once

#include <string>

#include "runtime/process/process.hpp"

namespace smpisim::runtime {

/// Simulated seconds. Between MPI_Init and MPI_Finalize this costs what MPI_Wtime does.
double read_clock(Process& process, const void* caller);
void sleep_for(Process& process, double seconds, const void* caller);
std::string host_name(const Process& process);

/// Whether the rank's own code takes simulated time. The burst that this cuts short is not charged.
void set_measured(Rank& rank, bool measured);
bool is_measured(Rank& rank);

/// Starts the rank's measurement anew, so that it is not billed for a switch.
void forget_burst(Process& process);

}  // namespace smpisim::runtime
