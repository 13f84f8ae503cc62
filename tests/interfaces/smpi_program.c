/* Uses SMPI's own interfaces, in the way that its first argument names. Hosts compute 10 Gflop/s. */
#include <smpi/mpi.h>
#include <smpi/smpi.h>
#include <string.h>

#include "expect.h"

static int rank;

static int took(double seconds) {
  static double last;
  const double elapsed = MPI_Wtime() - last;
  last += elapsed;
  return elapsed > seconds - 1e-6 && elapsed < seconds + 1e-6;
}

static void spin(void) {
  for (volatile int i = 0; i < 300000; ++i) continue;
}

/* With smpi/host-speed:20Gf. */
static void declare(void) {
  smpi_execute_flops(3e10);
  EXPECT(took(3));
  smpi_execute_flops_benched(1e10);
  EXPECT(took(1));
  smpi_execute(2);
  EXPECT(took(4));
  smpi_execute_benched(2);
  EXPECT(took(2));
  SMPI_SAMPLE_DELAY(0.5) { EXPECT(0); }
  SMPI_SAMPLE_FLOPS(5e10) { EXPECT(0); }
  smpi_sleep(1);
  smpi_usleep(500000);
  EXPECT(took(1 + 5 + 1.5));
}

static int leave_early(void) {
  SMPI_SAMPLE_LOCAL(int i = 0, i < 1000000, ++i, 10, -1) {
    spin();
    if (i == 2) return i;
  }
  return -1;
}

static void sample(void) {
  int local = 0, global = 0, tagged = 0;
  double times[3] = {MPI_Wtime()};
  for (int visit = 1; visit <= 2; ++visit) {
    SMPI_SAMPLE_LOCAL(int i = 0, i < 3000 * visit, i += 3, 4, -1) {
      spin();
      ++local;
    }
    times[visit] = MPI_Wtime();
  }
  const double first = times[1] - times[0], second = times[2] - times[1];
  EXPECT(local == 4 && first > 0.01 && second > 1.99 * first && second < 2.01 * first);
  EXPECT(leave_early() == 2 && MPI_Wtime() - times[2] < first / 2);

  SMPI_SAMPLE_GLOBAL(int i = 0, i < 3, ++i, 5, -1) { ++global; }
  SMPI_SAMPLE_GLOBAL_TAG(int i = 0, i < 9, ++i, 2, -1, rank == 0 ? "root" : "rest") { ++tagged; }
  MPI_Allreduce(MPI_IN_PLACE, &global, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &tagged, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  EXPECT(global == 5 && tagged == 4);
}

static void share(void) {
  const size_t gibibyte = (size_t)1 << 30, offsets[] = {8, gibibyte - 8};
  char* const whole = (char*)SMPI_SHARED_MALLOC(gibibyte);
  char* const partial = (char*)SMPI_PARTIAL_SHARED_MALLOC(gibibyte, offsets, 1);
  partial[7] = partial[gibibyte - 8] = (char)(rank == 0);
  MPI_Allreduce(MPI_IN_PLACE, whole, (int)(gibibyte / sizeof(int)), MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  EXPECT(partial[7] == (rank == 0));
  MPI_Bcast(partial, (int)gibibyte, MPI_CHAR, 0, MPI_COMM_WORLD);
  EXPECT(partial[7] == 1 && partial[gibibyte - 8] == 1);
  SMPI_SHARED_FREE(whole);
  SMPI_SHARED_FREE(partial);
}

static void time_two_stretches(void) {
#line 100
  const double begin = MPI_Wtime();
  spin();
  const double middle = MPI_Wtime();
  smpi_bench_end();
  for (int i = 0; i < 200; ++i) spin();
  smpi_bench_begin();
  printf("%.17g %.17g\n", middle - begin, MPI_Wtime() - middle);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (strcmp(argv[1], "declare") == 0) declare();
  if (strcmp(argv[1], "sample") == 0) sample();
  if (strcmp(argv[1], "share") == 0) share();
  if (strcmp(argv[1], "time") == 0) time_two_stretches();
  if (strcmp(argv[1], "bad-free") == 0) SMPI_SHARED_FREE(&rank);
  if (strcmp(argv[1], "call-in-sample") == 0) {
#line 200
    SMPI_SAMPLE_LOCAL(int i = 0, i < 9, ++i, 2, -1) { MPI_Barrier(MPI_COMM_WORLD); }
  }
  return MPI_Finalize();
}
