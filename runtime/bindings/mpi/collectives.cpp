// The collective calls. One line of translation defines both the blocking and the non-blocking form of each.
#include "runtime/bindings/mpi/operands.hpp"

namespace smpisim::bindings {

// `parameters` end in `comm`. The arguments of `method` follow, with `o` for the Operands and `here` for the Location.
#define SMPISIM_DEFINE_COLLECTIVE(blocking, immediate, method, parameters, ...)       \
  SMPISIM_DEFINE(blocking) parameters {                                               \
    return call(comm, [&](Location here) {                                            \
      Operands o{comm, Operands::Lifetime::call};                                     \
      block_on(o.comm.method(__VA_ARGS__));                                           \
    });                                                                               \
  }                                                                                   \
  SMPISIM_DEFINE(immediate)(SMPISIM_LIST parameters, MPI_Request * request) {         \
    return call(comm, [&](Location here) {                                            \
      auto resources = std::make_unique<Operands>(comm, Operands::Lifetime::request); \
      Operands& o = *resources;                                                       \
      issue(request, comm, MPI_DATATYPE_NULL, o.comm.i##method(__VA_ARGS__));         \
      entry_of(*request).resources = std::move(resources);                            \
    });                                                                               \
  }

#define SMPISIM_SEND const void *sendbuf, int sendcount, MPI_Datatype sendtype
#define SMPISIM_RECV void *recvbuf, int recvcount, MPI_Datatype recvtype
#define SMPISIM_SEND_V const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype
#define SMPISIM_RECV_V void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype
#define SMPISIM_BOTH_W(Displacement)                                                                         \
  const void *sendbuf, const int sendcounts[], const Displacement sdispls[], const MPI_Datatype sendtypes[], \
      void *recvbuf, const int recvcounts[], const Displacement rdispls[], const MPI_Datatype recvtypes[]
#define SMPISIM_REDUCTION const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op

SMPISIM_DEFINE_COLLECTIVE(MPI_Barrier, MPI_Ibarrier, barrier, (MPI_Comm comm), here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Bcast, MPI_Ibcast, bcast,
                          (void* buf, int count, MPI_Datatype datatype, int root, MPI_Comm comm),
                          root != MPI_PROC_NULL ? o.data(buf, count, datatype, plain_names) : Buffer{}, root, here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Gather, MPI_Igather, gather, (SMPISIM_SEND, SMPISIM_RECV, int root, MPI_Comm comm),
                          o.contributes(root) ? o.sent(sendbuf, sendcount, sendtype) : Buffer{},
                          o.is_root(root) ? o.received(recvbuf, recvcount, recvtype, o.peers()) : Buffer{}, root, here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Gatherv, MPI_Igatherv, gatherv, (SMPISIM_SEND, SMPISIM_RECV_V, int root, MPI_Comm comm),
                          o.contributes(root) ? o.sent(sendbuf, sendcount, sendtype) : Buffer{},
                          o.is_root(root) ? o.listed(recvbuf, recvcounts, rdispls, recvtype, o.peers(), receive_blocks)
                                          : Blocks{},
                          root, here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Scatter, MPI_Iscatter, scatter, (SMPISIM_SEND, SMPISIM_RECV, int root, MPI_Comm comm),
                          o.is_root(root) ? o.sent(sendbuf, sendcount, sendtype, o.peers()) : Buffer{},
                          o.contributes(root) ? o.received(recvbuf, recvcount, recvtype) : Buffer{}, root, here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Scatterv, MPI_Iscatterv, scatterv,
                          (SMPISIM_SEND_V, SMPISIM_RECV, int root, MPI_Comm comm),
                          o.is_root(root) ? o.listed(sendbuf, sendcounts, sdispls, sendtype, o.peers(), send_blocks)
                                          : Blocks{},
                          o.contributes(root) ? o.received(recvbuf, recvcount, recvtype) : Buffer{}, root, here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Allgather, MPI_Iallgather, allgather, (SMPISIM_SEND, SMPISIM_RECV, MPI_Comm comm),
                          o.sent(sendbuf, sendcount, sendtype), o.received(recvbuf, recvcount, recvtype, o.peers()),
                          here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv, allgatherv, (SMPISIM_SEND, SMPISIM_RECV_V, MPI_Comm comm),
                          o.sent(sendbuf, sendcount, sendtype),
                          o.listed(recvbuf, recvcounts, rdispls, recvtype, o.peers(), receive_blocks), here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, alltoall, (SMPISIM_SEND, SMPISIM_RECV, MPI_Comm comm),
                          o.sent(sendbuf, sendcount, sendtype, o.peers()),
                          o.received(recvbuf, recvcount, recvtype, o.peers()), here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv, alltoallv, (SMPISIM_SEND_V, SMPISIM_RECV_V, MPI_Comm comm),
                          o.listed(sendbuf, sendcounts, sdispls, sendtype, o.peers(), send_blocks),
                          o.listed(recvbuf, recvcounts, rdispls, recvtype, o.peers(), receive_blocks), here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Alltoallw, MPI_Ialltoallw, alltoallw, (SMPISIM_BOTH_W(int), MPI_Comm comm),
                          o.listed(sendbuf, sendcounts, sdispls, sendtypes, o.peers(), send_blocks),
                          o.listed(recvbuf, recvcounts, rdispls, recvtypes, o.peers(), receive_blocks), here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Reduce, MPI_Ireduce, reduce, (SMPISIM_REDUCTION, int root, MPI_Comm comm),
                          o.contributes(root) ? o.operand(sendbuf, count, datatype) : Buffer{},
                          o.is_root(root) ? o.result(recvbuf, count, datatype) : Buffer{},
                          root != MPI_PROC_NULL ? o.reduction(op, datatype) : predefined_op(MPI_SUM), root, here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Allreduce, MPI_Iallreduce, allreduce, (SMPISIM_REDUCTION, MPI_Comm comm),
                          o.operand(sendbuf, count, datatype), o.result(recvbuf, count, datatype),
                          o.reduction(op, datatype), here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Scan, MPI_Iscan, scan, (SMPISIM_REDUCTION, MPI_Comm comm),
                          o.operand(sendbuf, count, datatype), o.result(recvbuf, count, datatype),
                          o.reduction(op, datatype), here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Exscan, MPI_Iexscan, exscan, (SMPISIM_REDUCTION, MPI_Comm comm),
                          o.operand(sendbuf, count, datatype),
                          o.comm.rank() != 0 || sendbuf == MPI_IN_PLACE ? o.result(recvbuf, count, datatype) : Buffer{},
                          o.reduction(op, datatype), here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, reduce_scatter_block,
                          (SMPISIM_REDUCTION, MPI_Comm comm), o.operand(sendbuf, count, datatype, o.comm.size()),
                          o.result(recvbuf, count, datatype, sendbuf == MPI_IN_PLACE ? o.comm.size() : 1),
                          o.reduction(op, datatype), here)

SMPISIM_DEFINE_COLLECTIVE(
    MPI_Reduce_scatter, MPI_Ireduce_scatter, reduce_scatter,
    (const void* sendbuf, void* recvbuf, const int recvcounts[], MPI_Datatype datatype, MPI_Op op, MPI_Comm comm),
    o.operand(sendbuf, o.total(recvcounts), datatype),
    o.result(recvbuf, sendbuf == MPI_IN_PLACE ? o.total(recvcounts) : o.shares(recvcounts).data()[o.comm.rank()],
             datatype),
    o.shares(recvcounts), o.reduction(op, datatype), here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, neighbor_allgather,
                          (SMPISIM_SEND, SMPISIM_RECV, MPI_Comm comm), o.sent(sendbuf, sendcount, sendtype),
                          o.received(recvbuf, recvcount, recvtype, o.sources()), here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, neighbor_allgatherv,
                          (SMPISIM_SEND, SMPISIM_RECV_V, MPI_Comm comm), o.sent(sendbuf, sendcount, sendtype),
                          o.listed(recvbuf, recvcounts, rdispls, recvtype, o.sources(), receive_blocks), here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, neighbor_alltoall,
                          (SMPISIM_SEND, SMPISIM_RECV, MPI_Comm comm),
                          o.sent(sendbuf, sendcount, sendtype, o.destinations()),
                          o.received(recvbuf, recvcount, recvtype, o.sources()), here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, neighbor_alltoallv,
                          (SMPISIM_SEND_V, SMPISIM_RECV_V, MPI_Comm comm),
                          o.listed(sendbuf, sendcounts, sdispls, sendtype, o.destinations(), send_blocks),
                          o.listed(recvbuf, recvcounts, rdispls, recvtype, o.sources(), receive_blocks), here)

SMPISIM_DEFINE_COLLECTIVE(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, neighbor_alltoallw,
                          (SMPISIM_BOTH_W(MPI_Aint), MPI_Comm comm),
                          o.listed(sendbuf, sendcounts, sdispls, sendtypes, o.destinations(), send_blocks),
                          o.listed(recvbuf, recvcounts, rdispls, recvtypes, o.sources(), receive_blocks), here)

}  // namespace smpisim::bindings
