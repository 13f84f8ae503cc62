#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  int me, np;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &np);
  int bytes = atoi(argv[1]);
  char* buf = calloc(bytes, 1);
  MPI_Send(buf, bytes, MPI_BYTE, 1 - me, 3, MPI_COMM_WORLD); /* both ranks send first */
  MPI_Recv(buf, bytes, MPI_BYTE, 1 - me, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (me == 0) puts("finished");
  free(buf);
  MPI_Finalize();
  return 0;
}
