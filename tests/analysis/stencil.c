/* A stencil on a ring of ranks, with a hot spot that drifts. With an argument, its sends rely on buffering. */
#include <mpi.h>
#include <stdlib.h>

enum { steps = 8, border = 60000, unsafe_border = 100 };

int main(int argc, char** argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int left = (rank + size - 1) % size, right = (rank + 1) % size;
  double* cells = calloc(4 * border, sizeof(double));
  if (argc > 1) {
    MPI_Send(cells, unsafe_border, MPI_DOUBLE, right, 3, MPI_COMM_WORLD);
    if (argv[1][0] == 'a') MPI_Abort(MPI_COMM_WORLD, 7);
    MPI_Recv(cells, unsafe_border, MPI_DOUBLE, left, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  for (int step = 0; step < steps; ++step) {
    MPI_Request requests[4];
    const int distance = abs(rank - (2 + step * size / 11) % size);
    smpi_execute_flops(1e6 * (1 + 1.5 / (1 + distance * distance)));
    MPI_Irecv(cells, border, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(cells + border, border, MPI_DOUBLE, right, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(cells + 2 * border, border, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(cells + 3 * border, border, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    if (step % 4 == 3) MPI_Allreduce(MPI_IN_PLACE, cells, 1000, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  free(cells);
  MPI_Finalize();
  return 0;
}
