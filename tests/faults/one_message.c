#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  int me, np;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &np);
  int bytes = atoi(argv[1]);
  char* buf = calloc(bytes + 1, 1);
  double t0 = MPI_Wtime();
  if (me == 0) MPI_Send(buf, bytes, MPI_BYTE, np - 1, 0, MPI_COMM_WORLD);
  if (me == np - 1) {
    MPI_Recv(buf, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("%d bytes arrived after %.9f s\n", bytes, MPI_Wtime() - t0);
  }
  free(buf);
  MPI_Finalize();
  return 0;
}
