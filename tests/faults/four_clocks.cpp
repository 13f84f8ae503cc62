#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

#include <chrono>
#include <ctime>

int main(int argc, char** argv) {
  int me, np;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &np);
  static char buf[4000000];
  timeval g0, g1;
  gettimeofday(&g0, nullptr);
  auto c0 = std::chrono::steady_clock::now();
  time_t s0 = time(nullptr);
  double w0 = MPI_Wtime();
  if (me == 0) MPI_Send(buf, sizeof buf, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  if (me == 1) {
    MPI_Recv(buf, sizeof buf, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    gettimeofday(&g1, nullptr);
    std::chrono::duration<double> c = std::chrono::steady_clock::now() - c0;
    printf("MPI_Wtime %.4f  gettimeofday %.4f  steady_clock %.4f  time() %ld\n", MPI_Wtime() - w0,
           g1.tv_sec - g0.tv_sec + (g1.tv_usec - g0.tv_usec) * 1e-6, c.count(), (long)(time(nullptr) - s0));
  }
  MPI_Finalize();
  return 0;
}
