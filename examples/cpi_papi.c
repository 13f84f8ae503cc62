/* Finds pi with plain MPI and PAPI. Under smpisim each rank gets its own counts, and the simulated network's.
 *
 *   smpisim-cc -O2 cpi_papi.c -o cpi_papi -lpapi && smpisim run -np 4 ./cpi_papi
 */
#include <math.h>
#include <mpi.h>
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>

enum { events_per_set = 2 };

/* An event set of those of the events that can be counted here. */
static int make_set(const char* first, const char* second, int rank) {
  const char* const names[events_per_set] = {first, second};
  int set = PAPI_NULL;
  PAPI_create_eventset(&set);
  for (int i = 0; i < events_per_set; ++i) {
    const int status = PAPI_add_named_event(set, names[i]);
    if (status != PAPI_OK && rank == 0) printf("going on without %s: %s\n", names[i], PAPI_strerror(status));
  }
  return set;
}

static void print_set(int set, const long long* values) {
  int codes[events_per_set], count = events_per_set;
  PAPI_list_events(set, codes, &count);
  for (int i = 0; i < count; ++i) {
    char name[PAPI_MAX_STR_LEN];
    PAPI_event_code_to_name(codes[i], name);
    printf(", %s %lld", name, values[i]);
  }
}

int main(int argc, char** argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) MPI_Abort(MPI_COMM_WORLD, 1);
  const int network = make_set("ETH0_TX_PACKETS", "ETH0_RX_PACKETS", rank);
  const int processor = make_set("PAPI_FP_OPS", "PAPI_TOT_CYC", rank);
  long long packets[events_per_set], work[events_per_set];

  const long long begin = PAPI_get_real_usec();
  PAPI_start(network);
  long intervals = argc > 1 ? atol(argv[1]) : 10000000;
  MPI_Bcast(&intervals, 1, MPI_LONG, 0, MPI_COMM_WORLD);

  PAPI_start(processor);
  double part = 0, pi = 0;
  for (long i = rank; i < intervals; i += size) {
    const double x = (i + 0.5) / intervals;
    part += 4 / (1 + x * x);
  }
  part /= intervals;
  PAPI_stop(processor, work);

  MPI_Reduce(&part, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  PAPI_stop(network, packets);
  printf("rank %d: %lld us", rank, PAPI_get_real_usec() - begin);
  print_set(network, packets);
  print_set(processor, work);
  printf("\n");
  if (rank == 0) printf("pi is about %.16f, an error of %.1e\n", pi, fabs(pi - acos(-1.0)));
  return MPI_Finalize();
}
