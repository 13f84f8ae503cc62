/* Small scenes, chosen by the first argument, whose outcome is judged from outside. */
#define _GNU_SOURCE
#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "expect.h"

#define SCENE(name) if (strcmp(argv[1], name) == 0)

static int recurse(int depth) {
  volatile char frame[1000];
  frame[0] = (char)depth;
  return depth == 0 ? 0 : recurse(depth - 1) + frame[0];
}

static __attribute__((noinline)) int huge_frame(int index) {
  volatile char frame[12 << 20];
  frame[index] = 1;
  return frame[index];
}

static void* call_mpi(void* wanted) {
  if (wanted != NULL) MPI_Barrier(MPI_COMM_WORLD);
  return NULL;
}

static void streams(char** argv, int rank) {
  SCENE("lines") {
    for (int word = 0; word < 3; ++word) {
      printf("%d.%d%c", rank, word, word == 2 ? '\n' : ' ');
      fprintf(stderr, "e%d%c", rank, word == 2 ? '\n' : ' ');
      if (word == 1) fflush(stdout);
      let_others_run();
    }
  }
  SCENE("redirect") {
    if (rank == 1) EXPECT(freopen("one.txt", "w", stdout) != NULL);
    if (rank == 2) EXPECT(freopen("/dev/null", "w", stdout) != NULL);
    if (rank == 3) fclose(stdout);
    let_others_run();
    printf("from %d\n", rank);
  }
  SCENE("input") {
    for (int round = 0; round < 2; ++round) {
      int number = -1;
      const int count = scanf("%d", &number);
      printf("%d read %d\n", rank, count == 1 ? number : count);
      let_others_run();
    }
  }
}

static void fail(char** argv) {
  printf("last words");
  SCENE("null") argv[2][0] = 1; /* crash */
  SCENE("abort") abort();
  SCENE("recursion") recurse(1 << 30);
  SCENE("frame") huge_frame(0);
  SCENE("buffer") MPI_Send((void*)64, 100, MPI_INT, 0, 0, MPI_COMM_WORLD);
  SCENE("MPI_Abort") MPI_Abort(MPI_COMM_WORLD, 17);
  SCENE("exit") exit(9);
  SCENE("errx") errx(6, "no good");
}

static void waits(char** argv, int rank) {
  SCENE("send-first") {
    const int bytes = atoi(argv[2]);
    char* data = calloc(bytes, 1);
    MPI_Send(data, bytes, MPI_BYTE, 1 - rank, 3, MPI_COMM_WORLD); /* both send */
    MPI_Recv(data, bytes, MPI_BYTE, 1 - rank, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    free(data);
  }
  SCENE("poll") {
    for (int found = rank; !found;) MPI_Iprobe(1, 8, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE); /* in vain */
  }
  SCENE("endless") {
    if (rank == 0) printf("started\nunfinished"), fflush(stdout);
    for (;;) {
      while (rank == 0 && argv[2] != NULL) recurse(10);
      MPI_Barrier(MPI_COMM_WORLD); /* for ever */
    }
  }
}

static void measurements(char** argv, int rank) {
  SCENE("hosts") {
    char name[MPI_MAX_PROCESSOR_NAME];
    int length = 0;
    MPI_Get_processor_name(name, &length);
    printf("%d on %s\n", rank, name);
  }
  SCENE("transfer") {
    enum { bytes = 10000000 };
    char* data = calloc(bytes, 1);
    if (rank == 0) MPI_Send(data, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    if (rank == 1) MPI_Recv(data, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) printf("%.9f\n", MPI_Wtime());
    free(data);
  }
  SCENE("work") {
    for (int round = 0; round < 100000; ++round) recurse(100);
  }
  SCENE("deep") recurse(atoi(argv[2]));
  SCENE("thread") {
    pthread_t thread;
    pthread_create(&thread, NULL, call_mpi, argv[2]);
    pthread_join(thread, NULL);
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int rank = world_rank();
  streams(argv, rank);
  measurements(argv, rank);
  waits(argv, rank);
  SCENE("fail") {
    if (rank == world_size() - 2) fail(argv + 1);
  }
  SCENE("poll") return MPI_Finalize();
  let_others_run();
  MPI_Finalize();
  SCENE("late") {
    sleep(rank);
    printf("%d done\n", rank);
    return rank == 1 ? 5 : 0;
  }
  return 0;
}
