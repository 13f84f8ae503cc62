/* Makes one collective call from staggered starts, and prints when each rank ends. timing_test.cpp makes the same.
 * usage: one_call CALL COUNT ROOT OPERANDS, where OPERANDS is plain, ordered or derived. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void leave_alone(void* in, void* inout, int* count, MPI_Datatype* type) {
  (void)in, (void)inout, (void)count, (void)type;
}

/* Unequal counts, some of them zero if the root is even. */
static int share(int count, int root, int rank) { return count * ((rank + root) % 4) / 2 + root % 2; }

/* The blocking or the non-blocking form, as the name says. */
#define CALL(name, blocking, immediate, ...)             \
  if (strcmp(argv[1], name) == 0) blocking(__VA_ARGS__); \
  if (strcmp(argv[1], "i" name) == 0) immediate(__VA_ARGS__, &request)

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const MPI_Comm world = MPI_COMM_WORLD;
  const int n = atoi(argv[2]);
  const int root = atoi(argv[3]);
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &size);

  MPI_Datatype type = MPI_DOUBLE;
  MPI_Op op = MPI_SUM;
  if (strcmp(argv[4], "plain") != 0) MPI_Op_create(leave_alone, strcmp(argv[4], "ordered") != 0, &op);
  if (strcmp(argv[4], "derived") == 0) {
    MPI_Type_vector(1, 1, 2, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
  }

  const int salt = strstr(argv[1], "alltoallv") != NULL ? rank : 0;
  int* counts = calloc(size, sizeof(int));
  int* places = calloc(size + 1, sizeof(int));
  for (int k = 0; k < size; ++k) {
    counts[k] = share(n, root, k + salt);
    places[k + 1] = places[k] + counts[k];
  }
  double* in = calloc((size_t)(n + 1) * size * 2, sizeof(double));
  double* out = calloc((size_t)(n + 1) * size * 2, sizeof(double));

  usleep(rank * 37 % 11 * 7);
  MPI_Request request = MPI_REQUEST_NULL;
  CALL("barrier", MPI_Barrier, MPI_Ibarrier, world);
  CALL("bcast", MPI_Bcast, MPI_Ibcast, out, n, type, root, world);
  CALL("reduce", MPI_Reduce, MPI_Ireduce, in, out, n, type, op, root, world);
  CALL("allreduce", MPI_Allreduce, MPI_Iallreduce, in, out, n, type, op, world);
  CALL("scan", MPI_Scan, MPI_Iscan, in, out, n, type, op, world);
  CALL("exscan", MPI_Exscan, MPI_Iexscan, in, out, n, type, op, world);
  CALL("reduce_scatter", MPI_Reduce_scatter, MPI_Ireduce_scatter, in, out, counts, type, op, world);
  CALL("reduce_scatter_block", MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, in, out, n, type, op, world);
  CALL("gather", MPI_Gather, MPI_Igather, in, n, type, out, n, type, root, world);
  CALL("gatherv", MPI_Gatherv, MPI_Igatherv, in, counts[rank], type, out, counts, places, type, root, world);
  CALL("scatter", MPI_Scatter, MPI_Iscatter, in, n, type, out, n, type, root, world);
  CALL("scatterv", MPI_Scatterv, MPI_Iscatterv, in, counts, places, type, out, counts[rank], type, root, world);
  CALL("allgather", MPI_Allgather, MPI_Iallgather, in, n, type, out, n, type, world);
  CALL("allgatherv", MPI_Allgatherv, MPI_Iallgatherv, in, counts[rank], type, out, counts, places, type, world);
  CALL("alltoall", MPI_Alltoall, MPI_Ialltoall, in, n, type, out, n, type, world);
  CALL("alltoallv", MPI_Alltoallv, MPI_Ialltoallv, in, counts, places, type, out, counts, places, type, world);
  if (argv[1][0] == 'i') {
    usleep(rank % 3 * 40);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  printf("@ %d %.15e\n", rank, MPI_Wtime());

  free(in);
  free(out);
  free(counts);
  free(places);
  MPI_Finalize();
  return 0;
}
