/* Two ranks bounce one message with blocking calls.
 * Messages: 2 * ROUND_TRIPS. */
#include "workload.h"

int main(int argc, char** argv) {
  const char* usage = "usage: pingpong ROUND_TRIPS BYTES (on 2 ranks)";
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int trips = int_arg(argc, argv, 1, 0, usage);
  int words = words_arg(argc, argv, 2, usage);
  if (size != 2) fail(usage);

  int peer = 1 - rank;
  uint64_t* buffer = allocate(words, sizeof *buffer);
  uint64_t checksum = 0;
  for (int hop = 0; hop < 2 * trips; hop++) {
    if (hop % 2 == rank) {
      stamp(buffer, words, message_key(rank, peer, hop));
      MPI_Send(buffer, words, MPI_UINT64_T, peer, 0, MPI_COMM_WORLD);
    } else {
      MPI_Recv(buffer, words, MPI_UINT64_T, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      checksum += verify(buffer, words, message_key(peer, rank, hop));
    }
  }

  report(checksum);
  free(buffer);
  MPI_Finalize();
  return 0;
}
