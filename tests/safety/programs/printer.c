/* Prints, and says on standard error which calls reported a failure. It always ends with status 0. */
#include <errno.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  const char* const way = argv[1];
  MPI_Init(&argc, &argv);
  if (strcmp(way, "freopen") == 0 && freopen("/dev/full", "w", stdout) == NULL) return 1;
  fputs(strcmp(way, "unfinished") == 0 ? "no end" : "line\n", stdout);
  if (strcmp(way, "fflush") == 0 && fflush(stdout) != 0 && errno == ENOSPC && ferror(stdout)) {
    fputs("fflush failed\n", stderr);
  }
  if (strcmp(way, "fclose") == 0 && fclose(stdout) != 0) fputs("fclose failed\n", stderr);
  if (strcmp(way, "left-open") == 0) fputs("result\n", fopen("/dev/full", "w"));
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
