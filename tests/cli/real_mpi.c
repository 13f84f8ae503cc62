/* Programs that a real MPI runs well. The argument names one. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

static int rank;
static char large[1000000];
static char attached[1500000];

/* Rank 0 spins over two requests and a probe, while rank 1 sleeps for an hour. */
static void spin(void) {
  int values[2] = {0}, done[3] = {0};
  MPI_Request requests[2];
  if (rank == 1) {
    for (int tag = 0; tag < 2; ++tag) {
      sleep(1800);
      MPI_Send(values, 1, MPI_INT, 0, 1 - tag, WORLD);
    }
    return;
  }
  for (int tag = 0; tag < 2; ++tag) MPI_Irecv(&values[tag], 1, MPI_INT, 1, tag, WORLD, &requests[tag]);
  while (!done[1]) {
    for (int i = 0; i < 2; ++i) MPI_Test(&requests[i], &done[i], MPI_STATUS_IGNORE);
    MPI_Iprobe(1, 9, WORLD, &done[2], MPI_STATUS_IGNORE);
  }
  printf("%.6f\n", MPI_Wtime());
  while (!done[0]) MPI_Test(&requests[0], &done[0], MPI_STATUS_IGNORE);
  printf("%.6f\n", MPI_Wtime());
}

static void count(void) {
  int found;
  if (rank == 1) sleep(10);
  for (int i = 0; i < 100000 && rank == 0; ++i) MPI_Iprobe(1, 0, WORLD, &found, MPI_STATUS_IGNORE);
  if (rank == 0) printf("%.6f\n", MPI_Wtime());
}

static void stuck(void) {
  for (int found = 0; !found;) MPI_Iprobe(1 - rank, 0, WORLD, &found, MPI_STATUS_IGNORE);
}

/* MPI forbids this use of one variable, but real ones have copied it by then. */
static void reuse(void) {
  int value = 0;
  MPI_Request requests[4], persistent;
  if (rank == 0) {
    for (value = 0; value < 3; ++value) MPI_Isend(&value, 1, MPI_INT, 1, 0, WORLD, &requests[value]);
    MPI_Send_init(&value, 1, MPI_INT, 1, 0, WORLD, &persistent);
    MPI_Start(&persistent);
    requests[value++] = persistent;
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Barrier(WORLD);
  for (int i = 0; i < 4 && rank == 1; ++i) {
    MPI_Recv(&value, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    printf("%d", value);
  }
}

/* The buffer has room for one message at a time. */
static void buffered(int sends_at_once) {
  MPI_Buffer_attach(attached, sizeof attached);
  for (int round = 0; round < 3; ++round) {
    for (int i = 0; i < sends_at_once && rank == 0; ++i) MPI_Bsend(large, sizeof large, MPI_CHAR, 1, 0, WORLD);
    MPI_Barrier(WORLD);
    for (int i = 0; i < sends_at_once && rank == 1; ++i) {
      MPI_Recv(large, sizeof large, MPI_CHAR, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(WORLD);
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  if (strcmp(argv[1], "spin") == 0) spin();
  if (strcmp(argv[1], "count") == 0) count();
  if (strcmp(argv[1], "stuck") == 0) stuck();
  if (strcmp(argv[1], "reuse") == 0) reuse();
  if (strcmp(argv[1], "buffered") == 0) buffered(1);
  if (strcmp(argv[1], "overflow") == 0) buffered(2);
  return MPI_Finalize();
}
