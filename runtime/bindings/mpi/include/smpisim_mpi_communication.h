/* Part of mpi.h: the functions that move data between ranks. */
#ifndef SMPISIM_MPI_COMMUNICATION_H
#define SMPISIM_MPI_COMMUNICATION_H

#include "smpisim_mpi_types.h"

/* Point-to-point */
SMPISIM_CALL(MPI_Send, (const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
SMPISIM_CALL(MPI_Isend, (const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                         MPI_Request* request));
SMPISIM_CALL(MPI_Ssend, (const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
SMPISIM_CALL(MPI_Issend, (const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                          MPI_Request* request));
SMPISIM_CALL(MPI_Bsend, (const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
SMPISIM_CALL(MPI_Ibsend, (const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                          MPI_Request* request));
SMPISIM_CALL(MPI_Rsend, (const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
SMPISIM_CALL(MPI_Irsend, (const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                          MPI_Request* request));
SMPISIM_CALL(MPI_Send_init, (const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                             MPI_Request* request));
SMPISIM_CALL(MPI_Ssend_init, (const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                              MPI_Request* request));
SMPISIM_CALL(MPI_Bsend_init, (const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                              MPI_Request* request));
SMPISIM_CALL(MPI_Rsend_init, (const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                              MPI_Request* request));
SMPISIM_CALL(MPI_Recv,
             (void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Status* status));
SMPISIM_CALL(MPI_Irecv,
             (void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Recv_init,
             (void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Sendrecv,
             (const void* sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag, void* recvbuf,
              int recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm, MPI_Status* status));
SMPISIM_CALL(MPI_Sendrecv_replace, (void* buf, int count, MPI_Datatype datatype, int dest, int sendtag, int source,
                                    int recvtag, MPI_Comm comm, MPI_Status* status));
SMPISIM_CALL(MPI_Isendrecv,
             (const void* sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag, void* recvbuf,
              int recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Probe, (int source, int tag, MPI_Comm comm, MPI_Status* status));
SMPISIM_CALL(MPI_Iprobe, (int source, int tag, MPI_Comm comm, int* flag, MPI_Status* status));
SMPISIM_CALL(MPI_Mprobe, (int source, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status));
SMPISIM_CALL(MPI_Improbe, (int source, int tag, MPI_Comm comm, int* flag, MPI_Message* message, MPI_Status* status));
SMPISIM_CALL(MPI_Mrecv, (void* buf, int count, MPI_Datatype datatype, MPI_Message* message, MPI_Status* status));
SMPISIM_CALL(MPI_Imrecv, (void* buf, int count, MPI_Datatype datatype, MPI_Message* message, MPI_Request* request));
SMPISIM_CALL(MPI_Buffer_attach, (void* buffer, int size));
SMPISIM_CALL(MPI_Buffer_detach, (void* buffer_addr, int* size));

/* Requests */
SMPISIM_CALL(MPI_Start, (MPI_Request * request));
SMPISIM_CALL(MPI_Cancel, (MPI_Request * request));
SMPISIM_CALL(MPI_Request_free, (MPI_Request * request));
SMPISIM_CALL(MPI_Startall, (int count, MPI_Request requests[]));
SMPISIM_CALL(MPI_Wait, (MPI_Request * request, MPI_Status* status));
SMPISIM_CALL(MPI_Waitall, (int count, MPI_Request requests[], MPI_Status* statuses));
SMPISIM_CALL(MPI_Waitany, (int count, MPI_Request requests[], int* index, MPI_Status* status));
SMPISIM_CALL(MPI_Waitsome, (int count, MPI_Request requests[], int* outcount, int indices[], MPI_Status* statuses));
SMPISIM_CALL(MPI_Testsome, (int count, MPI_Request requests[], int* outcount, int indices[], MPI_Status* statuses));
SMPISIM_CALL(MPI_Test, (MPI_Request * request, int* flag, MPI_Status* status));
SMPISIM_CALL(MPI_Testall, (int count, MPI_Request requests[], int* flag, MPI_Status* statuses));
SMPISIM_CALL(MPI_Testany, (int count, MPI_Request requests[], int* index, int* flag, MPI_Status* status));
SMPISIM_CALL(MPI_Request_get_status, (MPI_Request request, int* flag, MPI_Status* status));
SMPISIM_CALL(MPI_Grequest_start, (MPI_Grequest_query_function * query_fn, MPI_Grequest_free_function* free_fn,
                                  MPI_Grequest_cancel_function* cancel_fn, void* extra_state, MPI_Request* request));
SMPISIM_CALL(MPI_Grequest_complete, (MPI_Request request));

/* Collectives */
SMPISIM_CALL(MPI_Barrier, (MPI_Comm comm));
SMPISIM_CALL(MPI_Ibarrier, (MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Bcast, (void* buf, int count, MPI_Datatype datatype, int root, MPI_Comm comm));
SMPISIM_CALL(MPI_Ibcast, (void* buf, int count, MPI_Datatype datatype, int root, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Gather, (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
                          MPI_Datatype recvtype, int root, MPI_Comm comm));
SMPISIM_CALL(MPI_Igather, (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
                           MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Scatter, (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
                           MPI_Datatype recvtype, int root, MPI_Comm comm));
SMPISIM_CALL(MPI_Iscatter, (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
                            MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Gatherv,
             (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
              const int rdispls[], MPI_Datatype recvtype, int root, MPI_Comm comm));
SMPISIM_CALL(MPI_Igatherv,
             (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
              const int rdispls[], MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Scatterv, (const void* sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,
                            void* recvbuf, int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm));
SMPISIM_CALL(MPI_Iscatterv,
             (const void* sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype, void* recvbuf,
              int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Allgather, (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
                             MPI_Datatype recvtype, MPI_Comm comm));
SMPISIM_CALL(MPI_Iallgather, (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
                              MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Alltoall, (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
                            MPI_Datatype recvtype, MPI_Comm comm));
SMPISIM_CALL(MPI_Ialltoall, (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
                             MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Allgatherv, (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                              const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm));
SMPISIM_CALL(MPI_Iallgatherv,
             (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
              const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Alltoallv,
             (const void* sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype, void* recvbuf,
              const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm));
SMPISIM_CALL(MPI_Ialltoallv,
             (const void* sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype, void* recvbuf,
              const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Alltoallw, (const void* sendbuf, const int sendcounts[], const int sdispls[],
                             const MPI_Datatype sendtypes[], void* recvbuf, const int recvcounts[], const int rdispls[],
                             const MPI_Datatype recvtypes[], MPI_Comm comm));
SMPISIM_CALL(MPI_Ialltoallw,
             (const void* sendbuf, const int sendcounts[], const int sdispls[], const MPI_Datatype sendtypes[],
              void* recvbuf, const int recvcounts[], const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
              MPI_Request* request));
SMPISIM_CALL(MPI_Reduce, (const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, int root,
                          MPI_Comm comm));
SMPISIM_CALL(MPI_Ireduce, (const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, int root,
                           MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Allreduce,
             (const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm));
SMPISIM_CALL(MPI_Iallreduce, (const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                              MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Scan,
             (const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm));
SMPISIM_CALL(MPI_Iscan, (const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                         MPI_Request* request));
SMPISIM_CALL(MPI_Exscan,
             (const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm));
SMPISIM_CALL(MPI_Iexscan, (const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                           MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Reduce_scatter_block,
             (const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm));
SMPISIM_CALL(MPI_Ireduce_scatter_block, (const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype,
                                         MPI_Op op, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Reduce_scatter, (const void* sendbuf, void* recvbuf, const int recvcounts[], MPI_Datatype datatype,
                                  MPI_Op op, MPI_Comm comm));
SMPISIM_CALL(MPI_Ireduce_scatter, (const void* sendbuf, void* recvbuf, const int recvcounts[], MPI_Datatype datatype,
                                   MPI_Op op, MPI_Comm comm, MPI_Request* request));

/* Neighbourhood collectives */
SMPISIM_CALL(MPI_Neighbor_allgather, (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                                      int recvcount, MPI_Datatype recvtype, MPI_Comm comm));
SMPISIM_CALL(MPI_Ineighbor_allgather, (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                                       int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Neighbor_alltoall, (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                                     int recvcount, MPI_Datatype recvtype, MPI_Comm comm));
SMPISIM_CALL(MPI_Ineighbor_alltoall, (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                                      int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Neighbor_allgatherv,
             (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
              const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm));
SMPISIM_CALL(MPI_Ineighbor_allgatherv,
             (const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
              const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Neighbor_alltoallv,
             (const void* sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype, void* recvbuf,
              const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm));
SMPISIM_CALL(MPI_Ineighbor_alltoallv,
             (const void* sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype, void* recvbuf,
              const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request));
SMPISIM_CALL(MPI_Neighbor_alltoallw, (const void* sendbuf, const int sendcounts[], const MPI_Aint sdispls[],
                                      const MPI_Datatype sendtypes[], void* recvbuf, const int recvcounts[],
                                      const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm));
SMPISIM_CALL(MPI_Ineighbor_alltoallw,
             (const void* sendbuf, const int sendcounts[], const MPI_Aint sdispls[], const MPI_Datatype sendtypes[],
              void* recvbuf, const int recvcounts[], const MPI_Aint rdispls[], const MPI_Datatype recvtypes[],
              MPI_Comm comm, MPI_Request* request));

/* Windows */
SMPISIM_CALL(MPI_Win_create, (void* base, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, MPI_Win* win));
SMPISIM_CALL(MPI_Win_allocate,
             (MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void* baseptr, MPI_Win* win));
SMPISIM_CALL(MPI_Win_allocate_shared,
             (MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void* baseptr, MPI_Win* win));
SMPISIM_CALL(MPI_Win_create_dynamic, (MPI_Info info, MPI_Comm comm, MPI_Win* win));
SMPISIM_CALL(MPI_Win_attach, (MPI_Win win, void* base, MPI_Aint size));
SMPISIM_CALL(MPI_Win_detach, (MPI_Win win, const void* base));
SMPISIM_CALL(MPI_Win_free, (MPI_Win * win));
SMPISIM_CALL(MPI_Win_shared_query, (MPI_Win win, int rank, MPI_Aint* size, int* disp_unit, void* baseptr));
SMPISIM_CALL(MPI_Win_get_group, (MPI_Win win, MPI_Group* group));
SMPISIM_CALL(MPI_Win_fence, (int assertions, MPI_Win win));
SMPISIM_CALL(MPI_Win_post, (MPI_Group group, int assertions, MPI_Win win));
SMPISIM_CALL(MPI_Win_start, (MPI_Group group, int assertions, MPI_Win win));
SMPISIM_CALL(MPI_Win_complete, (MPI_Win win));
SMPISIM_CALL(MPI_Win_wait, (MPI_Win win));
SMPISIM_CALL(MPI_Win_test, (MPI_Win win, int* flag));
SMPISIM_CALL(MPI_Win_lock, (int lock_type, int rank, int assertions, MPI_Win win));
SMPISIM_CALL(MPI_Win_lock_all, (int assertions, MPI_Win win));
SMPISIM_CALL(MPI_Win_unlock, (int rank, MPI_Win win));
SMPISIM_CALL(MPI_Win_flush, (int rank, MPI_Win win));
SMPISIM_CALL(MPI_Win_flush_local, (int rank, MPI_Win win));
SMPISIM_CALL(MPI_Win_unlock_all, (MPI_Win win));
SMPISIM_CALL(MPI_Win_flush_all, (MPI_Win win));
SMPISIM_CALL(MPI_Win_flush_local_all, (MPI_Win win));
SMPISIM_CALL(MPI_Win_sync, (MPI_Win win));

/* One-sided operations */
SMPISIM_CALL(MPI_Put, (const void* origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
                       MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win));
SMPISIM_CALL(MPI_Rput,
             (const void* origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
              MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win, MPI_Request* request));
SMPISIM_CALL(MPI_Get, (void* origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
                       MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win));
SMPISIM_CALL(MPI_Rget,
             (void* origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank, MPI_Aint target_disp,
              int target_count, MPI_Datatype target_datatype, MPI_Win win, MPI_Request* request));
SMPISIM_CALL(MPI_Accumulate,
             (const void* origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
              MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win));
SMPISIM_CALL(MPI_Raccumulate, (const void* origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
                               MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op,
                               MPI_Win win, MPI_Request* request));
SMPISIM_CALL(MPI_Get_accumulate,
             (const void* origin_addr, int origin_count, MPI_Datatype origin_datatype, void* result_addr,
              int result_count, MPI_Datatype result_datatype, int target_rank, MPI_Aint target_disp, int target_count,
              MPI_Datatype target_datatype, MPI_Op op, MPI_Win win));
SMPISIM_CALL(MPI_Rget_accumulate,
             (const void* origin_addr, int origin_count, MPI_Datatype origin_datatype, void* result_addr,
              int result_count, MPI_Datatype result_datatype, int target_rank, MPI_Aint target_disp, int target_count,
              MPI_Datatype target_datatype, MPI_Op op, MPI_Win win, MPI_Request* request));
SMPISIM_CALL(MPI_Fetch_and_op, (const void* origin_addr, void* result_addr, MPI_Datatype datatype, int target_rank,
                                MPI_Aint target_disp, MPI_Op op, MPI_Win win));
SMPISIM_CALL(MPI_Compare_and_swap, (const void* origin_addr, const void* compare_addr, void* result_addr,
                                    MPI_Datatype datatype, int target_rank, MPI_Aint target_disp, MPI_Win win));

#endif
