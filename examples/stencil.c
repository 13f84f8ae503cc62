/* A stencil on a ring of ranks, with a hot spot of work that drifts: something for --explain and --report to show. */
#include <mpi.h>

enum { steps = 8, border = 60000 };

int main(int argc, char** argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int left = (rank + size - 1) % size, right = (rank + 1) % size;
  double* cells = SMPI_SHARED_MALLOC(4 * border * sizeof(double)); /* the values do not matter */
  for (int step = 0; step < steps; ++step) {
    MPI_Request requests[4];
    const int distance = rank - (2 + step * size / 11) % size;
    smpi_execute_flops(2e6 * (1 + 6.0 / (4 + distance * distance)));
    MPI_Irecv(cells, border, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(cells + border, border, MPI_DOUBLE, right, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(cells + 2 * border, border, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(cells + 3 * border, border, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    if (step % 4 == 3) MPI_Allreduce(MPI_IN_PLACE, cells, 1000, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  SMPI_SHARED_FREE(cells);
  MPI_Finalize();
  return 0;
}
