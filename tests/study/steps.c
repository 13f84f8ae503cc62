/* steps [WORD...]: shares 1.2e8 flops among the ranks, then reduces 1 MB. The words add to that, in order:
 * "timed" also spins, "race" receives from any source, "fail" and "hang" go wrong on 3 ranks, "log FILE" appends the
 * number of ranks to a file, "gate FILE" holds 2 ranks until it exists, "scale FILE" multiplies the flops by it. */
#include <mpi.h>
#include <smpi/smpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static double in[125000], out[125000];

int main(int argc, char** argv) {
  int rank, size, token = 0;
  double scale = 1;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int i = 1; i < argc; ++i) {
    if (rank == 0) printf("[%s]", argv[i]);
    for (volatile int spin = 0; strcmp(argv[i], "timed") == 0 && spin < 200000;) spin = spin + 1;
    if (strcmp(argv[i], "race") == 0 && rank == 1) MPI_Send(&token, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    if (rank != 0) continue;
    if (strcmp(argv[i], "race") == 0 || (strcmp(argv[i], "hang") == 0 && size == 3)) {
      MPI_Recv(&token, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (strcmp(argv[i], "fail") == 0 && size == 3) MPI_Abort(MPI_COMM_WORLD, 7);
    while (strcmp(argv[i], "gate") == 0 && size == 2 && access(argv[i + 1], F_OK) != 0) continue;
    if (strcmp(argv[i], "log") == 0) {
      FILE* log = fopen(argv[i + 1], "a");
      fprintf(log, "%d\n", size);
      fclose(log);
    }
    if (strcmp(argv[i], "scale") == 0) {
      FILE* file = fopen(argv[i + 1], "r");
      if (fscanf(file, "%lf", &scale) != 1) MPI_Abort(MPI_COMM_WORLD, 1);
      fclose(file);
    }
  }
  if (rank == 0) printf("\n");
  smpi_execute_flops(scale * 1.2e8 / size);
  MPI_Allreduce(in, out, 125000, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
