// Calls that SimGrid's trace format can express, among them those whose recording SimGrid itself cannot replay.
#include <mpi.h>
#include <stddef.h>

static double out[40000];
static double in[4][40000];

int main(int argc, char** argv) {
  int rank = 0;
  int size = 0;
  int index = 0;
  MPI_Request requests[4];
  MPI_Datatype strided;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Type_vector(100, 3, 5, MPI_DOUBLE, &strided);
  MPI_Type_commit(&strided);
  const int next = (rank + 1) % size;
  const int previous = (rank + size - 1) % size;

  MPI_Irecv(in[0], 40000, MPI_DOUBLE, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(in[1], 10, strided, next, 2, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(out, 10000 * (rank + 1), MPI_DOUBLE, next, 1, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(out, 10, strided, previous, 2, MPI_COMM_WORLD, &requests[3]);
  MPI_Waitall(2, requests + 2, MPI_STATUSES_IGNORE);
  MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
  for (int done = 0; !done;) MPI_Test(&requests[1 - index], &done, MPI_STATUS_IGNORE);

  MPI_Sendrecv(out, 500, MPI_DOUBLE, rank + 1 < size ? rank + 1 : MPI_PROC_NULL, 3, in[0], 500, MPI_DOUBLE,
               rank > 0 ? rank - 1 : MPI_PROC_NULL, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Bcast(out, 7, strided, 1, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, out, 3000, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Gather(out, 20, MPI_INT, rank == 2 ? in[0] : NULL, rank == 2 ? 20 : 0, MPI_INT, 2, MPI_COMM_WORLD);
  MPI_Alltoall(out, 900, MPI_FLOAT, in[0], 900, MPI_FLOAT, MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Type_free(&strided);
  MPI_Finalize();
  return 0;
}
