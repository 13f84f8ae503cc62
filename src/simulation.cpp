// The precompiled simulation, with the kernel and the models that it runs.
#include "smpisim/call/boundary.ipp"
#include "smpisim/flow/actor.ipp"
#include "smpisim/mpi/adjustments.ipp"
#include "smpisim/mpi/network_counters.ipp"
#include "smpisim/mpi/simulation_base.ipp"
#include "smpisim/mpi/world.ipp"
