/* Repeated MPI_Alltoall. Messages: STEPS * ranks * (ranks - 1) with a direct
 * algorithm; a linear one puts all those of a step in flight together. */
#include "workload.h"

int main(int argc, char** argv) {
  const char* usage = "usage: alltoall STEPS BYTES_PER_PAIR";
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int steps = int_arg(argc, argv, 1, 0, usage);
  int words = words_arg(argc, argv, 2, usage);

  uint64_t* out = allocate((size_t)size * words, sizeof *out);
  uint64_t* in = allocate((size_t)size * words, sizeof *in);
  uint64_t checksum = 0;
  for (int step = 0; step < steps; step++) {
    for (int peer = 0; peer < size; peer++) stamp(out + (size_t)peer * words, words, message_key(rank, peer, step));
    MPI_Alltoall(out, words, MPI_UINT64_T, in, words, MPI_UINT64_T, MPI_COMM_WORLD);
    for (int peer = 0; peer < size; peer++)
      checksum += verify(in + (size_t)peer * words, words, message_key(peer, rank, step));
  }

  report(checksum);
  free(in);
  free(out);
  MPI_Finalize();
  return 0;
}
