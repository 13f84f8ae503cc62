/* Each round rank 0 sends one task to every worker, which answers with BURST
 * results tagged 0..BURST-1. Rank 0 receives from MPI_ANY_SOURCE, last tag
 * first, so it searches an unexpected queue of up to (ranks - 1) * BURST
 * messages. The checksum does not depend on the order of arrival.
 * Messages: ROUNDS * (ranks - 1) * (BURST + 1). */
#include "workload.h"

static uint64_t master(int size, int round, int burst, int words, uint64_t* buffer) {
  uint64_t checksum = 0;
  for (int worker = 1; worker < size; worker++) {
    uint64_t task;
    stamp(&task, 1, message_key(0, worker, round));
    MPI_Send(&task, 1, MPI_UINT64_T, worker, 0, MPI_COMM_WORLD);
  }
  for (int tag = burst - 1; tag >= 0; tag--) {
    for (int i = 1; i < size; i++) {
      MPI_Status status;
      MPI_Recv(buffer, words, MPI_UINT64_T, MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &status);
      checksum += verify(buffer, words, message_key(status.MPI_SOURCE, 0, (uint64_t)round * burst + tag));
    }
  }
  return checksum;
}

static uint64_t worker(int rank, int round, int burst, int words, uint64_t* buffer, MPI_Request* requests) {
  uint64_t task;
  MPI_Recv(&task, 1, MPI_UINT64_T, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int tag = 0; tag < burst; tag++) {
    uint64_t* result = buffer + (size_t)tag * words;
    stamp(result, words, message_key(rank, 0, (uint64_t)round * burst + tag));
    MPI_Isend(result, words, MPI_UINT64_T, 0, tag, MPI_COMM_WORLD, &requests[tag]);
  }
  MPI_Waitall(burst, requests, MPI_STATUSES_IGNORE);
  return verify(&task, 1, message_key(0, rank, round));
}

int main(int argc, char** argv) {
  const char* usage = "usage: masterworker ROUNDS BURST BYTES (on 2 ranks or more, BURST < 32000)";
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int rounds = int_arg(argc, argv, 1, 0, usage);
  int burst = int_arg(argc, argv, 2, 1, usage);
  int words = words_arg(argc, argv, 3, usage);
  if (size < 2 || burst >= TAG_REPORT) fail(usage);

  uint64_t* buffer = allocate((size_t)burst * words, sizeof *buffer);
  MPI_Request* requests = allocate(burst, sizeof *requests);
  uint64_t checksum = 0;
  for (int round = 0; round < rounds; round++)
    checksum +=
        rank == 0 ? master(size, round, burst, words, buffer) : worker(rank, round, burst, words, buffer, requests);

  report(checksum);
  free(requests);
  free(buffer);
  MPI_Finalize();
  return 0;
}
