/* Ends as its first argument says. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char** argv) {
  const char* const way = argc > 1 ? argv[1] : "well";
  MPI_Init(&argc, &argv);
  MPI_Barrier(MPI_COMM_WORLD);
  if (strcmp(way, "crash") == 0) abort();
  if (strcmp(way, "hang") == 0) pause();
  if (strcmp(way, "exit") == 0) exit(4);
  if (strcmp(way, "MPI_Abort") == 0) MPI_Abort(MPI_COMM_WORLD, 5);
  if (strcmp(way, "signal") == 0) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 1) { /* while the other waits for it */
      sleep(1);
      raise(atoi(argv[2]));
      sleep(1);
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return strcmp(way, "late") == 0 ? 6 : 0;
}
