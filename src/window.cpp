// The precompiled groups, process topologies and windows.
#include "smpisim/data/group.ipp"
#include "smpisim/data/groups.ipp"
#include "smpisim/mpi/comm/process_topology.ipp"
#include "smpisim/mpi/window/accesses.ipp"
#include "smpisim/mpi/window/epochs.ipp"
#include "smpisim/mpi/window/life.ipp"
