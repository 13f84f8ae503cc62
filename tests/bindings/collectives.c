/* Collectives, blocking and not, on three ranks. An argument that MPI ignores is given as nonsense. */
#include "tests/bindings/checks.h"

#define NOTHING NULL, -1, MPI_DATATYPE_NULL
#define NO_LISTS NULL, NULL, NULL, MPI_DATATYPE_NULL

static int rank;
static int blocks;
static MPI_Request request;

static int then_wait(int started) { return started != MPI_SUCCESS ? started : MPI_Wait(&request, MPI_STATUS_IGNORE); }

#define EITHER(blocking, immediate, ...) \
  OK(blocks ? blocking(__VA_ARGS__) : then_wait(immediate(__VA_ARGS__, &request)))

static void rooted_calls_ignore_what_they_should(void) {
  const int counts[] = {1, 0, 2}, displs[] = {3, 9, 0};
  int own[2] = {10 * rank, 10 * rank + 1}, all[4] = {0, 10, 0, 0};
  if (rank == 1) {
    EITHER(MPI_Gather, MPI_Igather, MPI_IN_PLACE, -1, MPI_DATATYPE_NULL, all, 1, MPI_INT, 1, WORLD);
    HOLDS(all, 0, 10, 20);
    EITHER(MPI_Gatherv, MPI_Igatherv, NULL, 0, MPI_INT, all, counts, displs, MPI_INT, 1, WORLD);
    HOLDS(all, 20, 21, 20, 0);
    EITHER(MPI_Scatter, MPI_Iscatter, all, 1, MPI_INT, MPI_IN_PLACE, -1, MPI_DATATYPE_NULL, 1, WORLD);
    EITHER(MPI_Scatterv, MPI_Iscatterv, all, counts, displs, MPI_INT, NULL, 0, MPI_INT, 1, WORLD);
    EITHER(MPI_Reduce, MPI_Ireduce, MPI_IN_PLACE, own, 2, MPI_INT, MPI_SUM, 1, WORLD);
    HOLDS(own, 30, 33);
  } else {
    EITHER(MPI_Gather, MPI_Igather, own, 1, MPI_INT, NOTHING, 1, WORLD);
    EITHER(MPI_Gatherv, MPI_Igatherv, own, counts[rank], MPI_INT, NO_LISTS, 1, WORLD);
    EITHER(MPI_Scatter, MPI_Iscatter, NOTHING, own, 1, MPI_INT, 1, WORLD);
    EXPECT(own[0] == 20);
    EITHER(MPI_Scatterv, MPI_Iscatterv, NO_LISTS, own, counts[rank], MPI_INT, 1, WORLD);
    EITHER(MPI_Reduce, MPI_Ireduce, own, NULL, 2, MPI_INT, MPI_SUM, 1, WORLD);
  }
  EITHER(MPI_Bcast, MPI_Ibcast, own, 2, MPI_INT, 2, WORLD);
  HOLDS(own, 20, 21);
  EITHER(MPI_Barrier, MPI_Ibarrier, WORLD);
}

static void blocks_land_in_their_places(void) {
  const int ones[] = {1, 1, 1}, forward[] = {0, 1, 2}, backward[] = {2, 1, 0}, bytes[] = {8, 4, 0};
  const MPI_Datatype ints[] = {MPI_INT, MPI_INT, MPI_INT};
  int out[3] = {rank, 10 + rank, 20 + rank}, in[3];
  EITHER(MPI_Allgather, MPI_Iallgather, out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
  HOLDS(in, 0, 1, 2);
  EITHER(MPI_Allgatherv, MPI_Iallgatherv, out, 1, MPI_INT, in, ones, backward, MPI_INT, WORLD);
  HOLDS(in, 2, 1, 0);
  EITHER(MPI_Alltoall, MPI_Ialltoall, out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
  HOLDS(in, 10 * rank, 10 * rank + 1, 10 * rank + 2);
  EITHER(MPI_Alltoallv, MPI_Ialltoallv, out, ones, forward, MPI_INT, in, ones, backward, MPI_INT, WORLD);
  HOLDS(in, 10 * rank + 2, 10 * rank + 1, 10 * rank);
  EITHER(MPI_Alltoallw, MPI_Ialltoallw, MPI_IN_PLACE, NULL, NULL, NULL, in, ones, bytes, ints, WORLD);
  HOLDS(in, out[2], out[1], out[0]);
}

static void reductions_give_each_rank_its_share(void) {
  const int counts[] = {2, 0, 1};
  int out[3] = {rank + 1, 10, 100}, in[3] = {0};
  EITHER(MPI_Scan, MPI_Iscan, out, in, 1, MPI_INT, MPI_PROD, WORLD);
  EXPECT(in[0] == (rank == 2 ? 6 : rank + 1));
  EITHER(MPI_Exscan, MPI_Iexscan, out, rank == 0 ? NULL : in, 1, MPI_INT, MPI_SUM, WORLD);
  EXPECT(in[0] == (rank == 2 ? 3 : 1));
  EITHER(MPI_Reduce_scatter, MPI_Ireduce_scatter, out, rank == 1 ? NULL : in, counts, MPI_INT, MPI_SUM, WORLD);
  EXPECT(rank == 0 ? in[0] == 6 && in[1] == 30 : rank == 1 || in[0] == 300);
  EITHER(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, MPI_IN_PLACE, out, 1, MPI_INT, MPI_SUM, WORLD);
  EXPECT(out[0] == (rank == 0 ? 6 : rank == 1 ? 30 : 300));
}

static void inter_communicators_pass_data_across(void) {
  MPI_Comm side, inter;
  int own = rank + 1, all[2] = {0, 0};
  OK(MPI_Comm_split(WORLD, rank == 2, 0, &side));
  OK(MPI_Intercomm_create(side, 0, rank == 1 ? MPI_COMM_NULL : WORLD, 2 - rank, 0, &inter));
  if (rank == 0) EITHER(MPI_Gather, MPI_Igather, NOTHING, all, 1, MPI_INT, MPI_ROOT, inter);
  if (rank == 1) EITHER(MPI_Gather, MPI_Igather, NOTHING, NOTHING, MPI_PROC_NULL, inter);
  if (rank == 2) EITHER(MPI_Gather, MPI_Igather, &own, 1, MPI_INT, NOTHING, 0, inter);
  HOLDS(all, rank == 0 ? 3 : 0, 0);
  EITHER(MPI_Allgather, MPI_Iallgather, &own, 1, MPI_INT, all, 1, MPI_INT, inter);
  EXPECT(rank == 2 ? all[0] == 1 && all[1] == 2 : all[0] == 3);
  OK(MPI_Comm_free(&inter));
  OK(MPI_Comm_free(&side));
}

static void neighbours_exchange_along_a_line(void) {
  const int ones[] = {1, 1}, swapped[] = {1, 0}, below = rank - 1, above = rank == 2 ? -1 : rank + 1;
  const MPI_Datatype ints[] = {MPI_INT, MPI_INT};
  const MPI_Aint bytes[] = {4, 0};
  int out[2] = {rank, rank}, in[5][2];
  MPI_Comm line;
  memset(in, -1, sizeof in);
  OK(MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 1, &line));
  EITHER(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, out, 1, MPI_INT, in[0], 1, MPI_INT, line);
  EITHER(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, out, 1, MPI_INT, in[1], 1, MPI_INT, line);
  EITHER(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, out, 1, MPI_INT, in[2], ones, swapped, MPI_INT, line);
  EITHER(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, out, ones, swapped, MPI_INT, in[3], ones, swapped, MPI_INT,
         line);
  EITHER(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, out, ones, bytes, ints, in[4], ones, bytes, ints, line);
  HOLDS(in, below, above, below, above, above, below, above, below, above, below);
  OK(MPI_Comm_free(&line));
}

/* Joins decimal digits, which does not commute. It sees its own rank, and a datatype that it can ask about. */
static void append_digits(void* in, void* inout, int* count, MPI_Datatype* type) {
  int size = 0;
  OK(MPI_Type_size(*type, &size));
  EXPECT(size == 8 && *count == 1 && world_rank() == rank);
  int *left = in, *right = inout;
  right[0] += left[0] * right[2];
  right[2] *= left[2];
}

static void a_pending_reduction_outlives_its_handles(void) {
  int out[3] = {rank + 1, -1, 10}, in[3] = {0, -2, 0}, commutes;
  MPI_Datatype type = every_other_int(2);
  MPI_Comm comm;
  MPI_Op op;
  OK(MPI_Op_create(append_digits, 0, &op));
  OK(MPI_Op_commutative(op, &commutes));
  OK(MPI_Comm_dup(WORLD, &comm));
  OK(MPI_Iallreduce(out, in, 1, type, op, comm, &request));
  OK(MPI_Op_free(&op));
  OK(MPI_Type_free(&type));
  OK(MPI_Comm_free(&comm));
  churn();
  OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  HOLDS(in, 123, -2, 1000);
  EXPECT(!commutes);
}

static void bad_arguments_join_no_collective(void) {
  int data[3] = {0};
  FAILS(MPI_ERR_ROOT, MPI_Bcast(data, 1, MPI_INT, 3, WORLD));
  FAILS(MPI_ERR_ROOT, MPI_Bcast(data, 1, MPI_INT, MPI_ROOT, WORLD));
  FAILS(MPI_ERR_BUFFER, MPI_Allreduce(data, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, WORLD));
  FAILS(MPI_ERR_OP, MPI_Allreduce(MPI_IN_PLACE, data, 1, MPI_INT, MPI_OP_NULL, WORLD));
  FAILS(MPI_ERR_COUNT, MPI_Allgatherv(data, 1, MPI_INT, data, ((int[]){1, -1, 1}), data, MPI_INT, WORLD));
  FAILS(MPI_ERR_TOPOLOGY, MPI_Neighbor_allgather(data, 1, MPI_INT, data + 1, 1, MPI_INT, WORLD));
}

int main(void) {
  begin(3);
  rank = world_rank();
  if (rank == 0) bad_arguments_join_no_collective();
  for (blocks = 0; blocks < 2; ++blocks) {
    rooted_calls_ignore_what_they_should();
    blocks_land_in_their_places();
    reductions_give_each_rank_its_share();
    inter_communicators_pass_data_across();
    neighbours_exchange_along_a_line();
  }
  a_pending_reduction_outlives_its_handles();
  return MPI_Finalize();
}
