/* Two ranks on two hosts use papi.h. The real libpapi counts their work exactly, as a software-defined event. */
#include <papi.h>
#include <sde_lib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "expect.h"

static const char* const work_event = "sde:::program::work";
static int rank;
static long long* work;

/* The library keeps one address for the event. Ranks share an address space, so they can all be told it. */
static void define_event(void) {
  if (rank == 0) {
    work = calloc(1, sizeof *work);
    papi_sde_register_counter(papi_sde_init("program"), "work", PAPI_SDE_RO | PAPI_SDE_DELTA, PAPI_SDE_long_long, work);
  }
  MPI_Bcast(&work, sizeof work, MPI_BYTE, 0, MPI_COMM_WORLD);
}

static void take_turns(int rounds) {
  for (int round = 0; round < rounds; ++round) {
    *work += rank + 1;
    usleep(1);
  }
}

static void check_names(void) {
  char name[PAPI_MAX_STR_LEN];
  int code = 0;
  EXPECT(PAPI_event_name_to_code("PAPI_TOT_CYC", &code) == PAPI_OK && code == PAPI_TOT_CYC);
  EXPECT(PAPI_event_code_to_name(PAPI_FP_OPS, name) == PAPI_OK && strcmp(name, "PAPI_FP_OPS") == 0);
  EXPECT(PAPI_event_code_to_name(12345, name) == PAPI_ENOEVNT);
  EXPECT(PAPI_event_name_to_code("NO_SUCH_EVENT", &code) == PAPI_ENOEVNT);
  EXPECT(PAPI_query_named_event("LO_RX_BYTES") == PAPI_OK && PAPI_query_named_event(work_event) == PAPI_OK);
  EXPECT(strcmp(PAPI_strerror(PAPI_ENOEVNT), "Event does not exist") == 0 && PAPI_strerror(5) == NULL);
  int presets = 1;
  for (code = PAPI_L1_DCM; PAPI_enum_event(&code, PAPI_ENUM_EVENTS) == PAPI_OK;) ++presets;
  EXPECT(presets == 108 && code == PAPI_REF_CYC);
}

static void check_event_sets(void) {
  int outer = PAPI_NULL, inner = PAPI_NULL, state = 0, code = 0;
  long long values[2], sum[1] = {100};
  EXPECT(PAPI_create_eventset(&outer) == PAPI_OK && PAPI_create_eventset(&inner) == PAPI_OK);
  EXPECT(PAPI_start(outer) == PAPI_EINVAL && PAPI_start(99) == PAPI_ENOEVST);
  EXPECT(PAPI_add_named_event(outer, work_event) == PAPI_OK);
  EXPECT(PAPI_add_named_event(outer, work_event) == PAPI_ECNFLCT);
  EXPECT(PAPI_add_named_event(outer, rank == 0 ? "ETH0_TX_PACKETS" : "ETH0_RX_BYTES") == PAPI_OK);
  EXPECT(PAPI_event_name_to_code(work_event, &code) == PAPI_OK);
  EXPECT(PAPI_add_events(inner, (int[]){code, 12345}, 2) == 1);
  EXPECT(PAPI_stop(outer, values) == PAPI_ENOTRUN);

  take_turns(50);
  EXPECT(PAPI_start(outer) == PAPI_OK);
  EXPECT(PAPI_start(outer) == PAPI_EISRUN);
  EXPECT(PAPI_state(outer, &state) == PAPI_OK && state == PAPI_RUNNING);
  EXPECT(PAPI_remove_event(outer, code) == PAPI_EISRUN);
  take_turns(3);
  PAPI_start(inner);
  take_turns(4);
  EXPECT(PAPI_read(inner, values) == PAPI_OK && values[0] == 4 * (rank + 1));
  take_turns(1);
  EXPECT(PAPI_accum(inner, sum) == PAPI_OK && sum[0] == 100 + 5 * (rank + 1));
  take_turns(2);
  PAPI_reset(inner);
  *work += 7;
  EXPECT(PAPI_stop(inner, values) == PAPI_OK && values[0] == 7);

  static char message[3000];
  if (rank == 0) MPI_Send(message, sizeof message, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
  if (rank == 1) MPI_Recv(message, sizeof message, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  EXPECT(PAPI_stop(outer, values) == PAPI_OK && values[0] == 10 * (rank + 1) + 7);
  EXPECT(values[1] == (rank == 0 ? 3 : 3016));

  EXPECT(PAPI_destroy_eventset(&outer) == PAPI_EINVAL && PAPI_cleanup_eventset(outer) == PAPI_OK);
  EXPECT(PAPI_destroy_eventset(&outer) == PAPI_OK && outer == PAPI_NULL);

  EXPECT(PAPI_start_counters(&code, 1) == PAPI_OK);
  take_turns(2);
  EXPECT(PAPI_read_counters(values, 1) == PAPI_OK && values[0] == 2 * (rank + 1));
  take_turns(1);
  EXPECT(PAPI_stop_counters(values, 1) == PAPI_OK && values[0] == rank + 1);
}

static void check_clocks(void) {
  const long long real = PAPI_get_real_usec(), virtual = PAPI_get_virt_nsec(), cycles = PAPI_get_real_cyc();
  sleep(1000);
  EXPECT((PAPI_get_real_usec() - real) / 1000000 == 1000);
  EXPECT((PAPI_get_virt_nsec() - virtual) / 1000000000 == 1000);
  EXPECT((PAPI_get_real_cyc() - cycles) / 1000000 / PAPI_get_hardware_info()->cpu_max_mhz == 1000);
}

int main(int argc, char** argv) {
  int set = PAPI_NULL;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  define_event();
  EXPECT(PAPI_create_eventset(&set) == PAPI_ENOINIT && PAPI_is_initialized() == PAPI_NOT_INITED);
  EXPECT(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
  check_names();
  check_event_sets();
  check_clocks();
  PAPI_shutdown();
  return MPI_Finalize();
}
