/* Periodic 3-D stencil: six Irecv, six Isend, a Waitall and a one-word
 * Allreduce per step. Messages: STEPS * (6 * ranks + those of one Allreduce). */
#include "workload.h"

enum { FACES = 6 };

/* Face 2a looks down axis a and face 2a+1 looks up; axis 0 varies fastest. */
static void find_neighbours(int rank, int size, int neighbour[FACES]) {
  int extent[3];
  extent[2] = root_divisor(size, 3);
  extent[1] = root_divisor(size / extent[2], 2);
  extent[0] = size / extent[2] / extent[1];
  for (int axis = 0, stride = 1; axis < 3; stride *= extent[axis++]) {
    int n = extent[axis];
    int x = rank / stride % n;
    neighbour[2 * axis] = rank + ((x + n - 1) % n - x) * stride;
    neighbour[2 * axis + 1] = rank + ((x + 1) % n - x) * stride;
  }
}

int main(int argc, char** argv) {
  const char* usage = "usage: halo3d STEPS FACE_BYTES";
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int steps = int_arg(argc, argv, 1, 0, usage);
  int words = words_arg(argc, argv, 2, usage);

  int neighbour[FACES];
  find_neighbours(rank, size, neighbour);
  uint64_t* out = allocate((size_t)FACES * words, sizeof *out);
  uint64_t* in = allocate((size_t)FACES * words, sizeof *in);
  uint64_t checksum = 0;
  for (int step = 0; step < steps; step++) {
    /* A message is tagged with the face it leaves by, and enters by face ^ 1. */
    MPI_Request requests[2 * FACES];
    uint64_t sequence = (uint64_t)step * FACES;
    for (int face = 0; face < FACES; face++)
      MPI_Irecv(in + (size_t)face * words, words, MPI_UINT64_T, neighbour[face], face ^ 1, MPI_COMM_WORLD,
                &requests[face]);
    for (int face = 0; face < FACES; face++) {
      stamp(out + (size_t)face * words, words, message_key(rank, neighbour[face], sequence + face));
      MPI_Isend(out + (size_t)face * words, words, MPI_UINT64_T, neighbour[face], face, MPI_COMM_WORLD,
                &requests[FACES + face]);
    }
    MPI_Waitall(2 * FACES, requests, MPI_STATUSES_IGNORE);
    for (int face = 0; face < FACES; face++)
      checksum += verify(in + (size_t)face * words, words, message_key(neighbour[face], rank, sequence + (face ^ 1)));

    int64_t mine = (int64_t)rank + step, total;
    MPI_Allreduce(&mine, &total, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    if (total != (int64_t)size * (size - 1) / 2 + (int64_t)size * step) fail("wrong sum");
    checksum += (uint64_t)total;
  }

  report(checksum);
  free(in);
  free(out);
  MPI_Finalize();
  return 0;
}
