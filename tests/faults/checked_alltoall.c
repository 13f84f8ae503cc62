#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  int me, np;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &np);
  enum { BLOCK = 40000 }; /* ints per peer: a long message */
  int *out = malloc(sizeof(int) * BLOCK * np), *in = malloc(sizeof(int) * BLOCK * np), bad = 0, all;
  for (int i = 0; i < BLOCK * np; i++) out[i] = me * 100 + i / BLOCK;
  double t = MPI_Wtime(), slowest;
  MPI_Alltoall(out, BLOCK, MPI_INT, in, BLOCK, MPI_INT, MPI_COMM_WORLD);
  t = MPI_Wtime() - t;
  for (int i = 0; i < BLOCK * np; i++) bad += in[i] != i / BLOCK * 100 + me;
  MPI_Reduce(&bad, &all, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  MPI_Reduce(&t, &slowest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
  if (me == 0) printf("%.6f s, %d wrong values\n", slowest, all);
  free(out);
  free(in);
  MPI_Finalize();
  return 0;
}
