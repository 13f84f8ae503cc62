#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  int me, np;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &np);
  int peer = 1 - me, out = me, in = -1;
  MPI_Request incoming, outgoing[3] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  MPI_Irecv(&in, 1, MPI_INT, peer, 6, MPI_COMM_WORLD, &incoming);
  MPI_Isend(&out, 1, MPI_INT, peer, 6, MPI_COMM_WORLD, &outgoing[1]);
  MPI_Waitall(3, outgoing, MPI_STATUSES_IGNORE); /* must leave `incoming` pending */
  MPI_Wait(&incoming, MPI_STATUS_IGNORE);
  printf("rank %d got %d\n", me, in);
  MPI_Finalize();
  return 0;
}
