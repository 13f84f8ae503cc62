/* Repeated MPI_Allreduce (sum of 64-bit integers); every element is checked.
 * Messages per step: ranks * log2(ranks) by recursive doubling,
 * 2 * (ranks - 1) by reduce then broadcast. */
#include "workload.h"

int main(int argc, char** argv) {
  const char* usage = "usage: allreduce STEPS BYTES";
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int steps = int_arg(argc, argv, 1, 0, usage);
  int words = words_arg(argc, argv, 2, usage);

  int64_t* out = allocate(words, sizeof *out);
  int64_t* in = allocate(words, sizeof *in);
  int64_t rank_sum = (int64_t)size * (size - 1) / 2;
  uint64_t checksum = 0;
  for (int step = 0; step < steps; step++) {
    for (int i = 0; i < words; i++) out[i] = (int64_t)rank + step + i;
    MPI_Allreduce(out, in, words, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < words; i++)
      if (in[i] != rank_sum + (int64_t)size * (step + i)) fail("wrong sum");
    checksum += (uint64_t)in[words - 1];
  }

  report(checksum);
  free(in);
  free(out);
  MPI_Finalize();
  return 0;
}
