/* Each round draws a random cycle through all ranks; every rank sends a message
 * of random size to its successor. Rounds are not synchronised, so flows start
 * and finish at distinct times. Messages: ranks * ROUNDS. */
#include "workload.h"

enum { FEISTEL_ROUNDS = 4 };

/* A keyed permutation of [0, size), or its inverse, in constant memory: a
 * Feistel network applied until the result falls within range. */
static int permute(int x, int size, uint64_t key, int inverse) {
  int half = 1;
  while ((int64_t)1 << 2 * half < size) half++;
  uint64_t mask = ((uint64_t)1 << half) - 1, value = (uint64_t)x;
  do {
    uint64_t part[2] = {value & mask, value >> half};
    for (int i = 0; i < FEISTEL_ROUNDS; i++) {
      int r = inverse ? FEISTEL_ROUNDS - 1 - i : i;
      part[r & 1] ^= mix(key ^ (part[~r & 1] * FEISTEL_ROUNDS + r)) & mask;
    }
    value = part[1] << half | part[0];
  } while (value >= (uint64_t)size);
  return (int)value;
}

static int draw_words(uint64_t key, int min, int max) { return min + (int)(mix(key) % (uint64_t)(max - min + 1)); }

int main(int argc, char** argv) {
  const char* usage = "usage: randompairs ROUNDS MIN_BYTES MAX_BYTES SEED";
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int rounds = int_arg(argc, argv, 1, 0, usage);
  int min_words = words_arg(argc, argv, 2, usage);
  int max_words = words_arg(argc, argv, 3, usage);
  int seed = int_arg(argc, argv, 4, 0, usage);
  if (min_words > max_words) fail(usage);

  uint64_t* out = allocate(max_words, sizeof *out);
  uint64_t* in = allocate(max_words, sizeof *in);
  uint64_t checksum = 0;
  for (int round = 0; round < rounds; round++) {
    uint64_t key = mix((uint64_t)seed << 32 | (uint64_t)round);
    int position = permute(rank, size, key, 0);
    int to = permute((position + 1) % size, size, key, 1);
    int from = permute((position + size - 1) % size, size, key, 1);
    uint64_t out_key = message_key(rank, to, key);
    uint64_t in_key = message_key(from, rank, key);
    int out_words = draw_words(out_key, min_words, max_words);

    MPI_Request requests[2];
    MPI_Status statuses[2];
    int in_words;
    stamp(out, out_words, out_key);
    MPI_Irecv(in, max_words, MPI_UINT64_T, from, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, out_words, MPI_UINT64_T, to, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    MPI_Get_count(&statuses[0], MPI_UINT64_T, &in_words);
    if (in_words != draw_words(in_key, min_words, max_words)) fail("wrong message size");
    checksum += verify(in, in_words, in_key);
  }

  report(checksum);
  free(in);
  free(out);
  MPI_Finalize();
  return 0;
}
