/* Preloaded into a real MPI program by bench/accuracy.py. It cuts rank 0's time from MPI_Init to MPI_Finalize at each
 * reduction, barrier and exchange, and prints the stretches. Another process spoils a few of them, not the whole. */
#include <mpi.h>
#include <stdio.h>

enum { MOST = 1 << 18 };
static double marks[MOST];
static int count;

static int mark(int result) {
  if (count < MOST - 1) marks[count++] = PMPI_Wtime();
  return result;
}

int MPI_Init(int* argc, char*** argv) { return mark(PMPI_Init(argc, argv)); }

int MPI_Barrier(MPI_Comm comm) { return mark(PMPI_Barrier(comm)); }

int MPI_Allreduce(const void* in, void* out, int elements, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  return mark(PMPI_Allreduce(in, out, elements, type, op, comm));
}

int MPI_Sendrecv(const void* out, int sent, MPI_Datatype out_type, int to, int out_tag, void* in, int room,
                 MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm, MPI_Status* status) {
  return mark(PMPI_Sendrecv(out, sent, out_type, to, out_tag, in, room, in_type, from, in_tag, comm, status));
}

int MPI_Finalize(void) {
  int rank;
  marks[count++] = PMPI_Wtime();
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 1; i < count && rank == 0; ++i) printf("stretch %.9f\n", marks[i] - marks[i - 1]);
  return PMPI_Finalize();
}
