/* Heat spreads over a square plate that is cut into strips, one for each rank. Plain MPI: it runs anywhere.
 * Usage: heat [SIDE [STEPS]] */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* One Jacobi step over rows 1 to `rows`. Returns the square of the change. */
static double relax(const double* now, double* next, long rows, long side) {
  double change = 0;
  for (long row = 1; row <= rows; row++) {
    for (long i = row * side + 1; i < (row + 1) * side - 1; i++) {
      next[i] = (now[i - side] + now[i + side] + now[i - 1] + now[i + 1]) / 4;
      change += (next[i] - now[i]) * (next[i] - now[i]);
    }
  }
  return change;
}

int main(int argc, char** argv) {
  int rank = 0;
  int size = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const long side = argc > 1 ? strtol(argv[1], NULL, 10) : 512;
  const long steps = argc > 2 ? strtol(argv[2], NULL, 10) : 100;
  const long rows = side / size + (rank < side % size);
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < size ? rank + 1 : MPI_PROC_NULL;

  double* plates = side >= size ? calloc(2 * (size_t)((rows + 2) * side), sizeof *plates) : NULL;
  if (plates == NULL) return MPI_Abort(MPI_COMM_WORLD, 1);
  double* now = plates;
  double* next = plates + (rows + 2) * side;
  for (long i = 0; rank == 0 && i < side; i++) now[i] = next[i] = 100; /* the hot edge */

  double residual = 0;
  for (long step = 0; step < steps; step++) {
    MPI_Sendrecv(now + side, (int)side, MPI_DOUBLE, above, 0, now + (rows + 1) * side, (int)side, MPI_DOUBLE, below, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(now + rows * side, (int)side, MPI_DOUBLE, below, 1, now, (int)side, MPI_DOUBLE, above, 1,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    const double change = relax(now, next, rows, side);
    MPI_Allreduce(&change, &residual, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    double* const old = now;
    now = next;
    next = old;
  }
  if (rank == 0) printf("residual %.4f\n", residual);
  free(plates);
  return MPI_Finalize();
}
