/* Pipelined sweeps over a 2-D grid of ranks, from each corner in turn, with
 * blocking calls: per block, receive from the two upstream neighbours, then
 * send to the two downstream ones.
 * Messages on an X by Y grid: SWEEPS * BLOCKS * (2XY - X - Y). */
#include "workload.h"

/* The rank at (x, y), or -1 outside the grid. */
static int rank_at(int x, int y, int width, int height) {
  return x < 0 || x >= width || y < 0 || y >= height ? -1 : y * width + x;
}

int main(int argc, char** argv) {
  const char* usage = "usage: wavefront SWEEPS BLOCKS BYTES";
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int sweeps = int_arg(argc, argv, 1, 0, usage);
  int blocks = int_arg(argc, argv, 2, 1, usage);
  int words = words_arg(argc, argv, 3, usage);

  int height = root_divisor(size, 2);
  int width = size / height;
  int x = rank % width;
  int y = rank / width;
  uint64_t* buffer = allocate(words, sizeof *buffer);
  uint64_t checksum = 0;
  for (int sweep = 0; sweep < sweeps; sweep++) {
    int dx = sweep & 1 ? -1 : 1;
    int dy = sweep & 2 ? -1 : 1;
    int upstream[2] = {rank_at(x - dx, y, width, height), rank_at(x, y - dy, width, height)};
    int downstream[2] = {rank_at(x + dx, y, width, height), rank_at(x, y + dy, width, height)};
    for (int block = 0; block < blocks; block++) {
      uint64_t sequence = (uint64_t)sweep * blocks + block;
      for (int axis = 0; axis < 2; axis++) {
        if (upstream[axis] < 0) continue;
        MPI_Recv(buffer, words, MPI_UINT64_T, upstream[axis], 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        checksum += verify(buffer, words, message_key(upstream[axis], rank, sequence));
      }
      for (int axis = 0; axis < 2; axis++) {
        if (downstream[axis] < 0) continue;
        stamp(buffer, words, message_key(rank, downstream[axis], sequence));
        MPI_Send(buffer, words, MPI_UINT64_T, downstream[axis], 0, MPI_COMM_WORLD);
      }
    }
  }

  report(checksum);
  free(buffer);
  MPI_Finalize();
  return 0;
}
