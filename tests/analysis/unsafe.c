/* Two ranks that both send before they receive. With an argument, they abort in between. */
#include <mpi.h>

int main(int argc, char** argv) {
  int rank;
  double data[100] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Send(data, 100, MPI_DOUBLE, 1 - rank, 3, MPI_COMM_WORLD);
  if (argc > 1) MPI_Abort(MPI_COMM_WORLD, 7);
  MPI_Recv(data, 100, MPI_DOUBLE, 1 - rank, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
