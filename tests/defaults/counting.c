/* Uses PAPI on the processor of stepping_papi.c. */
#include <mpi.h>
#include <papi.h>
#include <stdio.h>
#include <string.h>

static int set_of(int event) {
  int set = PAPI_NULL;
  PAPI_create_eventset(&set);
  printf("%d ", PAPI_add_event(set, event));
  return set;
}

static void take_turns(void) {
  const int events[] = {PAPI_L1_DCM, PAPI_L2_DCM, PAPI_BR_MSP, PAPI_TLB_DM, PAPI_L1_DCM};
  for (int i = 0; i < 5; ++i) {
    printf("%d ", PAPI_query_event(events[i]));
    const int set = set_of(events[i]);
    printf("%d ", PAPI_start(set));
    PAPI_stop(set, NULL);
    PAPI_remove_event(set, events[i]);
  }
}

static void crowd(void) {
  const int pair = set_of(PAPI_L1_DCM);
  printf("%d ", PAPI_add_event(pair, PAPI_L2_DCM));
  printf("%d ", PAPI_add_event(pair, PAPI_BR_MSP));
  const int other = set_of(PAPI_BR_MSP);
  printf("%d ", PAPI_start(pair));
  printf("%d ", PAPI_start(other));
  PAPI_stop(pair, NULL);
  printf("%d ", PAPI_start(other));
}

#define PRINT_INSTRUCTIONS_OF(step)  \
  PAPI_start(set);                   \
  for (int i = 0; i < 10; ++i) step; \
  PAPI_stop(set, &count);            \
  printf("%lld ", count / 10)

static void count_instructions(void) {
  const int set = set_of(PAPI_TOT_INS);
  long long count = 0;
  int mine = 0, all = 0;
  PRINT_INSTRUCTIONS_OF(MPI_Wtime());
  PRINT_INSTRUCTIONS_OF(MPI_Allreduce(&mine, &all, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
  PRINT_INSTRUCTIONS_OF(({
    __asm__ volatile(".rept 500\nnop\n.endr");
    MPI_Barrier(MPI_COMM_WORLD);
  }));
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  PAPI_library_init(PAPI_VER_CURRENT);
  if (strcmp(argv[1], "turns") == 0) take_turns();
  if (strcmp(argv[1], "crowd") == 0) crowd();
  if (strcmp(argv[1], "instructions") == 0) count_instructions();
  printf("\n");
  return MPI_Finalize();
}
