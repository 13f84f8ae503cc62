#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  int me, np;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &np);
  double v[25] = {0}, w[75];
  int counts[3] = {25, 25, 25}, offsets[3] = {0, 25, 50};
  if (me == 0) MPI_Send(v, 25, MPI_DOUBLE, 1, 4, MPI_COMM_WORLD);
  if (me == 1) MPI_Recv(v, 25, MPI_DOUBLE, 0, 4, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Bcast(v, 25, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  MPI_Allgatherv(v, 25, MPI_DOUBLE, w, counts, offsets, MPI_DOUBLE, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
