/* The pattern of pattern_as_coroutines.cpp, call for call. */
#include <unistd.h>

#include "expect.h"

enum { largest = 20000 };
static double sent[largest], received[largest];

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int rank = world_rank(), size = world_size();
  for (int count = 2, step = 1; count <= largest; count *= 10, ++step) {
    MPI_Request requests[2];
    MPI_Irecv(received, count, MPI_DOUBLE, MPI_ANY_SOURCE, step, MPI_COMM_WORLD, &requests[0]);
    usleep(7 * (rank % 3));
    MPI_Isend(sent, count, MPI_DOUBLE, (rank + step) % size, step, MPI_COMM_WORLD, &requests[1]);
    for (int done = 0; !done;) MPI_Test(&requests[0], &done, MPI_STATUS_IGNORE);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Allreduce(sent, received, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Wtime();
    MPI_Bcast(sent, count, MPI_DOUBLE, step % size, MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
