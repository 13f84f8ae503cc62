/* Each rank in turn makes a note in a library that all share. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static int rank;

__attribute__((destructor)) static void say_goodbye(void) { printf("rank %d ends\n", rank); }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  void* const library = dlopen("./journal.so", RTLD_NOW);
  for (int turn = 0; turn < 2; ++turn) {
    if (turn == rank) ((void (*)(int))dlsym(library, "note"))(rank);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  if (strcmp(argv[1], "dlclose") == 0) dlclose(library);
  if (strcmp(argv[1], "fail") == 0 && rank == 0) return 7;
  if (strcmp(argv[1], "fail") == 0) MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
