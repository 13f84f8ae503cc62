/* Two-rank programs for bench/accuracy.py, none of which a calibration sees: `accuracy NAME` runs one 101 times,
 * and prints the median seconds, which other processes disturb far less than the total.
 * The last three go where the model does not follow a real MPI, to show by how much. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
enum { WORDS = 1 << 18, REPEATS = 101 };
static int rank, peer;
static double *a, *b, *c;

/* Latency-bound: a counter passes to and fro. */
static void token(void) {
  long counter = 0;
  for (int hop = 0; hop < 200; ++hop) {
    if (hop % 2 == rank) {
      ++counter;
      MPI_Send(&counter, 1, MPI_LONG, peer, hop % 7, WORLD);
    } else {
      MPI_Recv(&counter, 1, MPI_LONG, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
    }
  }
}

/* Latency-bound: reductions, with less than a microsecond of work between them. */
static void dots(void) {
  for (int step = 0; step < 200; ++step) {
    double dot = 0;
    for (int i = 0; i < 500; ++i) dot += a[i] * b[i];
    MPI_Allreduce(&dot, &c[step % 8], 1, MPI_DOUBLE, MPI_SUM, WORLD);
  }
}

/* Bandwidth-bound: 750 kB pass to and fro. */
static void relay(void) {
  for (int hop = 0; hop < 4; ++hop) {
    if (hop % 2 == rank) {
      MPI_Send(a, 93750, MPI_DOUBLE, peer, 0, WORLD);
    } else {
      MPI_Recv(a, 93750, MPI_DOUBLE, peer, 0, WORLD, MPI_STATUS_IGNORE);
    }
  }
}

/* Bandwidth-bound: both ranks send the same 200 kB again and again. */
static void shift(void) {
  for (int step = 0; step < 10; ++step) {
    MPI_Sendrecv(a, 25000, MPI_DOUBLE, peer, 0, b, 25000, MPI_DOUBLE, peer, 0, WORLD, MPI_STATUS_IGNORE);
  }
}

/* A relaxation on 48 rows of 200 points, with a row exchanged at each step. */
static void jacobi(void) {
  enum { ROWS = 48, WIDTH = 200 };
  for (int step = 0; step < 40; ++step) {
    double *from = step % 2 ? a : b, *to = step % 2 ? b : a;
    MPI_Request requests[2];
    MPI_Irecv(from, WIDTH, MPI_DOUBLE, peer, 0, WORLD, &requests[0]);
    MPI_Isend(from + WIDTH, WIDTH, MPI_DOUBLE, peer, 0, WORLD, &requests[1]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    for (int i = WIDTH; i < ROWS * WIDTH; ++i)
      to[i] = (from[i - 1] + from[i + 1] + from[i - WIDTH] + from[i + WIDTH]) / 4;
  }
}

/* Data-parallel training: a gradient of 400 kB is computed, summed and applied. */
static void gradient(void) {
  for (int step = 0; step < 4; ++step) {
    for (int i = 0; i < 50000; ++i) b[i] = a[i] - step;
    MPI_Allreduce(b, c, 50000, MPI_DOUBLE, MPI_SUM, WORLD);
    for (int i = 0; i < 50000; ++i) a[i] -= 1e-3 * c[i];
  }
}

/* Compute-bound: all pairs of 600 bodies on a line. */
static void bodies(void) {
  enum { OWN = 300 };
  for (int step = 0; step < 2; ++step) {
    MPI_Allgather(a, OWN, MPI_DOUBLE, b, OWN, MPI_DOUBLE, WORLD);
    for (int i = 0; i < OWN; ++i) {
      double force = 0;
      for (int j = 0; j < 2 * OWN; ++j) force += (b[j] - a[i]) / sqrt(1 + (b[j] - a[i]) * (b[j] - a[i]));
      a[i] += 1e-6 * force;
    }
  }
}

/* Computation that would hide an exchange of 200 kB, if the MPI moved data meanwhile. */
static void overlap(void) {
  for (int step = 0; step < 10; ++step) {
    MPI_Request requests[2];
    MPI_Irecv(b, 25000, MPI_DOUBLE, peer, 0, WORLD, &requests[0]);
    MPI_Isend(a, 25000, MPI_DOUBLE, peer, 0, WORLD, &requests[1]);
    for (int i = 0; i < 20000; ++i) c[0] = c[0] * 0.999 + 1;
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  }
}

/* Blocking sends of 1 kB, all one way. */
static void flood(void) {
  for (int step = 0; step < 200; ++step) {
    if (rank == 0) MPI_Send(a, 125, MPI_DOUBLE, 1, 0, WORLD);
    if (rank == 1) MPI_Recv(a, 125, MPI_DOUBLE, 0, 0, WORLD, MPI_STATUS_IGNORE);
  }
}

/* Sixteen messages of 16 kB in flight at a time, all one way. */
static void window(void) {
  for (int step = 0; step < 4; ++step) {
    MPI_Request requests[16];
    for (int i = 0; i < 16; ++i) {
      if (rank == 0) MPI_Isend(a + 2000 * i, 2000, MPI_DOUBLE, 1, 0, WORLD, &requests[i]);
      if (rank == 1) MPI_Irecv(a + 2000 * i, 2000, MPI_DOUBLE, 0, 0, WORLD, &requests[i]);
    }
    for (int i = 0; i < 16; ++i) MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
  }
}

static int ascending(const void* left, const void* right) {
  return (*(const double*)left > *(const double*)right) - (*(const double*)left < *(const double*)right);
}

static double* filled(void) {
  double* words = malloc(WORDS * sizeof *words);
  for (int i = 0; words != NULL && i < WORDS; ++i) words[i] = rank + i % 1000;
  return words;
}

int main(int argc, char** argv) {
  const struct {
    const char* name;
    void (*run)(void);
  } programs[] = {{"token", token},   {"dots", dots},         {"relay", relay},   {"shift", shift},
                  {"jacobi", jacobi}, {"gradient", gradient}, {"bodies", bodies}, {"overlap", overlap},
                  {"flood", flood},   {"window", window}};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  peer = 1 - rank;
  a = filled();
  b = filled();
  c = filled();
  for (size_t i = 0; argc > 1 && i < sizeof programs / sizeof *programs; ++i) {
    if (strcmp(argv[1], programs[i].name) != 0) continue;
    double seconds[REPEATS];
    MPI_Barrier(WORLD);
    for (int repeat = 0; repeat < REPEATS; ++repeat) {
      const double begin = MPI_Wtime();
      programs[i].run();
      MPI_Barrier(WORLD);
      seconds[repeat] = MPI_Wtime() - begin;
    }
    qsort(seconds, REPEATS, sizeof *seconds, ascending);
    if (rank == 0) printf("seconds %.9f\n", seconds[REPEATS / 2]);
  }
  MPI_Finalize();
  return 0;
}
