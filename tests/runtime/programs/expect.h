/* For programs that check themselves: a false claim names its line and ends the run. */
#ifndef EXPECT_H
#define EXPECT_H

#include <mpi.h>
#include <stdio.h>

#define EXPECT(claim) expect_at(claim, #claim, __FILE__, __LINE__)

static inline int world_rank(void) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

static inline int world_size(void) {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

static inline void expect_at(int holds, const char* claim, const char* file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: rank %d: not true: %s\n", file, line, world_rank(), claim);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Every other rank runs before this returns. */
static inline void let_others_run(void) { MPI_Barrier(MPI_COMM_WORLD); }

#endif
