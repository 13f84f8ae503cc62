/* At each step every rank sends to its right and receives from its left.
 * Messages: ranks * STEPS. With 0 steps it measures start-up and shutdown. */
#include "workload.h"

int main(int argc, char** argv) {
  const char* usage = "usage: ring STEPS BYTES";
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int steps = int_arg(argc, argv, 1, 0, usage);
  int words = words_arg(argc, argv, 2, usage);

  int left = (rank + size - 1) % size;
  int right = (rank + 1) % size;
  uint64_t* out = allocate(words, sizeof *out);
  uint64_t* in = allocate(words, sizeof *in);
  uint64_t checksum = 0;
  for (int step = 0; step < steps; step++) {
    stamp(out, words, message_key(rank, right, step));
    MPI_Sendrecv(out, words, MPI_UINT64_T, right, 0, in, words, MPI_UINT64_T, left, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    checksum += verify(in, words, message_key(left, rank, step));
  }

  report(checksum);
  free(in);
  free(out);
  MPI_Finalize();
  return 0;
}
