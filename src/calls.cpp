// The precompiled calls of Rank and Comm, with the default collective algorithms.
#include "smpisim/coll/exchange.ipp"
#include "smpisim/coll/team.ipp"
#include "smpisim/mpi/comm/collectives.ipp"
#include "smpisim/mpi/comm/communicators.ipp"
#include "smpisim/mpi/comm/neighborhoods.ipp"
#include "smpisim/mpi/comm/point_to_point.ipp"
#include "smpisim/mpi/comm/topologies.ipp"
#include "smpisim/mpi/message.ipp"
#include "smpisim/mpi/rank.ipp"
#include "smpisim/p2p/request.ipp"

template class smpisim::BasicComm<>;
