/* A libpapi for an x86-64 processor with two counters. Every event counts instructions, exactly, because the processor
 * traps after each one while a set runs. Like the real library, it refuses an event that does not fit beside those of
 * its own set and of the running one. */
#include <papi.h>
#include <signal.h>
#include <stdlib.h>

/* The signatures are those of papi.h. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { COUNTERS = 2, SETS = 16 };

static volatile long long instructions;
static int is_taken[SETS], events_in[SETS], running = PAPI_NULL;

static void count_one(int signal) { instructions += signal == SIGTRAP; }

static void set_trap_flag(int on) {
  const unsigned long long flags = __builtin_ia32_readeflags_u64();
  __builtin_ia32_writeeflags_u64(on ? flags | 0x100 : flags & ~0x100ULL);
}

int PAPI_library_init(int version) {
  signal(SIGTRAP, count_one);
  return version;
}

int PAPI_create_eventset(int* set) {
  for (*set = 0; is_taken[*set]; ++*set) {
  }
  is_taken[*set] = 1;
  return PAPI_OK;
}

int PAPI_add_event(int set, int code) {
  if (events_in[set] + (running == PAPI_NULL ? 0 : events_in[running]) >= COUNTERS) return PAPI_ECNFLCT;
  ++events_in[set];
  return PAPI_OK;
}

int PAPI_start(int set) {
  if (running != PAPI_NULL) return PAPI_EISRUN;
  running = set;
  set_trap_flag(getenv("COUNT_INSTRUCTIONS") != NULL);
  return PAPI_OK;
}

int PAPI_read(int set, long long* values) {
  const long long now = instructions;
  for (int event = 0; event < events_in[set]; ++event) values[event] = now;
  return PAPI_OK;
}

int PAPI_stop(int set, long long* values) {
  set_trap_flag(0);
  running = PAPI_NULL;
  return PAPI_OK;
}

int PAPI_cleanup_eventset(int set) { return events_in[set] = 0; }
int PAPI_destroy_eventset(int* set) { return is_taken[*set] = 0; }
int PAPI_event_name_to_code(const char* name, int* code) { return *code = 0; }
int PAPI_get_event_info(int code, PAPI_event_info_t* info) { return PAPI_ENOEVNT; }
int PAPI_get_event_component(int code) { return 0; }
const PAPI_component_info_t* PAPI_get_component_info(int component) { return NULL; }
char* PAPI_strerror(int status) { return "no counter is free"; }
int PAPI_thread_init(unsigned long (*identify)(void)) { return PAPI_OK; }
int PAPI_register_thread(void) { return PAPI_OK; }
int PAPI_unregister_thread(void) { return PAPI_OK; }
