/* Plays one generated program of record.py under any MPI, and prints when each rank finishes.
   Argument r + 1 holds the steps of rank r, each a word and two numbers. recorded_test.cpp plays the same steps. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { kBytes = 1 << 18, kSwapped = kBytes - 4 };
static char memory[kBytes], data[kBytes], result[kBytes];
static MPI_Comm comm;
static MPI_Win win;
static MPI_Request request;

static MPI_Group members(int mask) {
  MPI_Group all, some;
  int ranks[32], count = 0;
  for (int rank = 0; rank < 31; ++rank) {
    if (mask >> rank & 1) ranks[count++] = rank;
  }
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  MPI_Group_incl(all, count, ranks, &some);
  return some;
}

#define STEP(name) if (strcmp(step, name) == 0)

static void play(const char* step, int a, int b) {
  const MPI_Datatype type = MPI_INT;
  const struct timespec pause = {0, a};
  const int pair[2] = {a, b};
  MPI_Comm unused;
  STEP("sleep") nanosleep(&pause, NULL);
  STEP("dup") MPI_Comm_dup(MPI_COMM_WORLD, &unused);
  STEP("split") MPI_Comm_split(MPI_COMM_WORLD, a < 0 ? MPI_UNDEFINED : a, b, &unused);
  STEP("create") MPI_Comm_create(MPI_COMM_WORLD, members(a), &unused);
  STEP("create_group") MPI_Comm_create_group(MPI_COMM_WORLD, members(a), 0, &unused);
  STEP("cart") MPI_Cart_create(MPI_COMM_WORLD, 2, pair, (int[]){0, 0}, 0, &comm);
  STEP("sub") MPI_Cart_sub(comm, pair, &unused);
  STEP("window") MPI_Win_create(memory, kBytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  STEP("free") MPI_Win_free(&win);
  STEP("put") MPI_Put(data, b, type, a, 0, b, type, win);
  STEP("get") MPI_Get(result, b, type, a, 0, b, type, win);
  STEP("acc") MPI_Accumulate(data, b, type, a, 0, b, type, MPI_SUM, win);
  STEP("get_acc") MPI_Get_accumulate(data, b, type, result, b, type, a, 0, b, type, MPI_SUM, win);
  STEP("fetch") MPI_Fetch_and_op(data, result, type, a, 0, b ? MPI_SUM : MPI_NO_OP, win);
  STEP("swap") MPI_Compare_and_swap(data, &b, result, type, a, kSwapped, win);
  STEP("rput") MPI_Rput(data, b, type, a, 0, b, type, win, &request);
  STEP("rget") MPI_Rget(result, b, type, a, 0, b, type, win, &request);
  STEP("finish") MPI_Wait(&request, MPI_STATUS_IGNORE);
  STEP("fence") MPI_Win_fence(a ? MPI_MODE_NOPRECEDE : 0, win);
  STEP("post") MPI_Win_post(members(a), 0, win);
  STEP("start") MPI_Win_start(members(a), 0, win);
  STEP("complete") MPI_Win_complete(win);
  STEP("wait") MPI_Win_wait(win);
  STEP("lock") MPI_Win_lock(b ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED, a, 0, win);
  STEP("unlock") MPI_Win_unlock(a, win);
  STEP("lock_all") MPI_Win_lock_all(0, win);
  STEP("unlock_all") MPI_Win_unlock_all(win);
  STEP("flush") MPI_Win_flush(a, win);
  STEP("flush_all") MPI_Win_flush_all(win);
  STEP("flush_local") MPI_Win_flush_local(a, win);
  STEP("flush_local_all") MPI_Win_flush_local_all(win);
}

int main(int argc, char** argv) {
  int rank, a, b, length;
  char step[32];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (const char* at = argv[rank + 1]; sscanf(at, "%31[a-z_],%d,%d,%n", step, &a, &b, &length) == 3; at += length) {
    play(step, a, b);
  }
  printf("%d %.12g\n", rank, MPI_Wtime());
  /* SimGrid cannot reach the window of a rank that has left. */
  const struct timespec linger = {100, 0};
  nanosleep(&linger, NULL);
  return MPI_Finalize();
}
