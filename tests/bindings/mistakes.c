/* Makes the mistake that its argument names, on rank 1 and under the default error handler. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#define MISTAKE(name, call) \
  if (rank == 1 && strcmp(argv[argc - 1], name) == 0) printf("returned %d\n", call)

int main(int argc, char** argv) {
  int rank = 1, data[2] = {0, 0}, provided;
  MPI_Request request;
  MPI_Datatype loose;
  MPI_File file;
  MISTAKE("early", MPI_Comm_rank(MPI_COMM_WORLD, &rank));
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  if (provided != MPI_THREAD_FUNNELED) return 9;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Type_contiguous(2, MPI_INT, &loose);
  MISTAKE("again", MPI_Init(NULL, NULL));
  MISTAKE("count", MPI_Send(data, -3, MPI_INT, 0, 0, MPI_COMM_WORLD));
  MISTAKE("rank", MPI_Isend(data, 1, MPI_INT, 2, 0, MPI_COMM_WORLD, &request));
  MISTAKE("type", MPI_Sendrecv(data, 1, MPI_INT, 0, 0, data, 1, loose, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  MISTAKE("comm", MPI_Barrier(MPI_COMM_NULL));
  MISTAKE("op", MPI_Allreduce(MPI_IN_PLACE, data, 1, MPI_FLOAT, MPI_BOR, MPI_COMM_WORLD));
  MISTAKE("file", MPI_File_open(MPI_COMM_SELF, "name", MPI_MODE_RDONLY, MPI_INFO_NULL, &file));
  MISTAKE("abort", MPI_Abort(MPI_COMM_WORLD, 7));
  MISTAKE("abort256", MPI_Abort(MPI_COMM_WORLD, 256));
  if (rank == 0) MPI_Send(data, 2, MPI_INT, 1, 0, MPI_COMM_WORLD);
  MISTAKE("truncate", MPI_Recv(data, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  MPI_Finalize();
  MISTAKE("late", MPI_Barrier(MPI_COMM_WORLD));
  return 0;
}
