/* Each rank sets some state of a process, lets the others do the same, and must find its own. */
#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <getopt.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "expect.h"

#ifndef LARGE_COUNT
#define LARGE_COUNT 1
#endif

int rank;
int initialised = 7;
int* pointer_to_global = &initialised;
static double large[LARGE_COUNT];
static _Thread_local int per_thread = 5;
static _Thread_local int* per_thread_pointer = &initialised;

static int count_calls(void) {
  static int calls;
  return ++calls;
}
int (*function_pointer)(void) = count_calls;

static void variables(void) {
  EXPECT(initialised == 7 && large[LARGE_COUNT - 1] == 0 && per_thread == 5);
  *pointer_to_global += rank;
  large[LARGE_COUNT - 1] = rank;
  per_thread += rank;
  for (int i = 0; i < rank % 5; ++i) function_pointer();
  let_others_run();
  EXPECT(initialised == 7 + rank && large[LARGE_COUNT - 1] == rank && count_calls() == rank % 5 + 1);
  EXPECT(per_thread == 5 + rank && per_thread_pointer == &initialised);
}

static void exchange_through(int* sent, int* received) {
  const int left = (rank + world_size() - 1) % world_size();
  MPI_Request request;
  MPI_Irecv(received, 1, MPI_INT, left, 0, MPI_COMM_WORLD, &request);
  *sent = 100 + rank;
  MPI_Ssend(sent, 1, MPI_INT, (rank + 1) % world_size(), 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT(*received == 100 + left);
  MPI_Allreduce(sent, received, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  EXPECT(*received == 99 + world_size() && *sent == 100 + rank);
}

static void buffers(void) {
  static int global[2];
  static _Thread_local int local[2];
  exchange_through(&global[0], &global[1]);
  exchange_through(&local[0], &local[1]);
  EXPECT(per_thread == 5 + rank);
}

static void generators(void) {
  const unsigned seed = (unsigned)rank + 2;
  int32_t table[32];
  struct random_data own = {0};
  struct drand48_data own48 = {0};
  initstate_r(1, (char*)table, sizeof table, &own);
  for (int round = 0; round < 4; ++round) {
    if (round == 2) {
      srand(seed);
      srandom_r(seed, &own);
      srand48(seed);
      srand48_r(seed, &own48);
    }
    let_others_run();
    int32_t whole = 0;
    double fraction = 0;
    random_r(&own, &whole);
    drand48_r(&own48, &fraction);
    EXPECT((round % 2 ? rand() : random()) == whole);
    EXPECT(drand48() == fraction);
  }
}

static void options(void) {
  char value[32];
  snprintf(value, sizeof value, "--value=%d", rank);
  char* words[] = {"program", "first", rank % 2 ? "-ab" : "-ba", "second", value, NULL};
  const struct option names[] = {{"value", required_argument, NULL, 'v'}, {0}};
  char seen[4] = "";
  for (int i = 0; i < 3; ++i) {
    seen[i] = (char)getopt_long(5, words, "ab", names, NULL);
    let_others_run();
  }
  EXPECT(strcmp(seen, rank % 2 ? "abv" : "bav") == 0 && atoi(optarg) == rank);
  EXPECT(getopt_long(5, words, "ab", names, NULL) == -1);
  let_others_run();
  EXPECT(optind == 3 && strcmp(words[3], "first") == 0 && strcmp(words[4], "second") == 0);
}

static void hidden_state(char** argv) {
  char text[32];
  snprintf(text, sizeof text, "a,%d", rank);
  strtok(text, ",");
  const time_t date = rank % 60;
  const struct tm* parts = gmtime(&date);
  const char* spelled = asctime(parts);
  hcreate(4);
  hsearch((ENTRY){"key", &rank}, ENTER);
  argv[1][0] = (char)('a' + rank % 26);
  fesetround(rank % 2 ? FE_UPWARD : FE_DOWNWARD);
  errno = 1000 + rank;
  let_others_run();
  EXPECT(errno == 1000 + rank);
  EXPECT(fegetround() == (rank % 2 ? FE_UPWARD : FE_DOWNWARD));
  fesetround(FE_TONEAREST);
  EXPECT(atoi(strtok(NULL, ",")) == rank);
  EXPECT(parts->tm_sec == rank % 60 && atoi(spelled + 17) == rank % 60);
  EXPECT(hsearch((ENTRY){"key", NULL}, FIND)->data == &rank);
  EXPECT(argv[1][0] == 'a' + rank % 26);
}

static void surroundings(void) {
  char name[32];
  snprintf(name, sizeof name, "folder-%d", rank);
  if (rank % 2) {
    setenv("FOLDER", name, 1);
    mkdir(name, 0700);
    EXPECT(chdir(name) == 0);
  }
  let_others_run();
  char directory[4096];
  const char* found = strstr(getcwd(directory, sizeof directory), "folder-");
  EXPECT(rank % 2 ? strcmp(getenv("FOLDER"), name) == 0 : getenv("FOLDER") == NULL);
  EXPECT(rank % 2 ? found != NULL && strcmp(found, name) == 0 : found == NULL);

  int id = getpid(), first_id = id;
  MPI_Bcast(&first_id, 1, MPI_INT, 0, MPI_COMM_WORLD);
  EXPECT((id == first_id) == (rank == 0));
  char host[MPI_MAX_PROCESSOR_NAME], processor[MPI_MAX_PROCESSOR_NAME];
  int length = 0;
  gethostname(host, sizeof host);
  MPI_Get_processor_name(processor, &length);
  EXPECT(strcmp(host, processor) == 0);
}

static void children(void) {
  if (rank != 1) return;
  EXPECT(WEXITSTATUS(system("exit 4")) == 4);
  const pid_t child = fork();
  if (child == 0) exit(5);
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT(WEXITSTATUS(status) == 5);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  rank = world_rank();
  variables();
  buffers();
  if (strcmp(argv[1], "all") == 0) {
    generators();
    options();
    hidden_state(argv);
    surroundings();
    children();
  }
  let_others_run();
  if (rank == 0) puts("isolated");
  MPI_Finalize();
  return 0;
}
