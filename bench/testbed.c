/* Traffic patterns for an even number of ranks. Prints the kind, name and median seconds of each. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
enum { KIB = 1024, MOST_RANKS = 64, BLOCK = 192 * KIB, ROUNDS = 3 };

static int me, ranks;
static char *sent, *received;

static void put(int bytes, int to) { MPI_Send(sent, bytes, MPI_CHAR, to, 0, WORLD); }
static void get(int bytes, int from) { MPI_Recv(received, bytes, MPI_CHAR, from, 0, WORLD, MPI_STATUS_IGNORE); }

static void pass(int bytes, int from, int to) {
  if (me == from) put(bytes, to);
  if (me == to) get(bytes, from);
}

static void swap(int bytes, int to, int from) {
  MPI_Sendrecv(sent, bytes, MPI_CHAR, to, 0, received, bytes, MPI_CHAR, from, 0, WORLD, MPI_STATUS_IGNORE);
}

static void far_message(void) { pass(4 * BLOCK, 0, ranks - 1); }
static void halves(void) { pass(2 * BLOCK, me % (ranks / 2), me % (ranks / 2) + ranks / 2); }
static void shift(void) { swap(3 * BLOCK, (me + 1) % ranks, (me + ranks - 1) % ranks); }

static void stream(void) {
  for (int i = 0; i < 48; ++i) pass(16 * KIB, 0, ranks - 1);
}

static void pipeline(void) {
  for (int piece = 0; piece < 4; ++piece) {
    if (me > 0) get(BLOCK / 2, me - 1);
    if (me + 1 < ranks) put(BLOCK / 2, me + 1);
  }
}

static void incast(void) {
  MPI_Request requests[MOST_RANKS];
  const int senders = me == 0 ? ranks - 1 : 0;
  for (int i = 0; i < senders; ++i) MPI_Irecv(received + i * BLOCK, BLOCK, MPI_CHAR, i + 1, 0, WORLD, &requests[i]);
  if (me != 0) put(BLOCK, 0);
  MPI_Waitall(senders, requests, MPI_STATUSES_IGNORE);
}

static void late_receiver(void) {
  if (me == 1) usleep(50000);
  pass(48 * KIB, 0, 1);
}

static void polled(void) {
  MPI_Request request = MPI_REQUEST_NULL;
  if (me == 1) MPI_Irecv(received, 4 * BLOCK, MPI_CHAR, 0, 0, WORLD, &request);
  if (me == 0) put(4 * BLOCK, 1);
  for (int done = 0; !done;) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

static void overlap(void) {
  MPI_Request request = MPI_REQUEST_NULL;
  if (me == 0) MPI_Isend(sent, 4 * BLOCK, MPI_CHAR, 1, 0, WORLD, &request);
  if (me == 1) MPI_Irecv(received, 4 * BLOCK, MPI_CHAR, 0, 0, WORLD, &request);
  usleep(50000);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void small_bcast(void) { MPI_Bcast(sent, 48 * KIB, MPI_CHAR, 0, WORLD); }
static void bcast(void) { MPI_Bcast(sent, 3 * BLOCK, MPI_CHAR, 0, WORLD); }
static void reduce(void) { MPI_Reduce(sent, received, BLOCK / 2, MPI_INT, MPI_MAX, 0, WORLD); }
static void scan(void) { MPI_Scan(sent, received, BLOCK / 8, MPI_INT, MPI_MAX, WORLD); }
static void gather(void) { MPI_Gather(sent, BLOCK, MPI_CHAR, received, BLOCK, MPI_CHAR, 0, WORLD); }
static void scatter(void) { MPI_Scatter(sent, BLOCK, MPI_CHAR, received, BLOCK, MPI_CHAR, 0, WORLD); }
static void small_alltoall(void) { MPI_Alltoall(sent, 32 * KIB, MPI_CHAR, received, 32 * KIB, MPI_CHAR, WORLD); }

static void pairs(void) { swap(2 * BLOCK, me ^ 1, me ^ 1); }
static void allreduce(void) { MPI_Allreduce(sent, received, BLOCK, MPI_INT, MPI_MAX, WORLD); }
static void allgather(void) { MPI_Allgather(sent, BLOCK / 2, MPI_CHAR, received, BLOCK / 2, MPI_CHAR, WORLD); }
static void alltoall(void) { MPI_Alltoall(sent, BLOCK / 2, MPI_CHAR, received, BLOCK / 2, MPI_CHAR, WORLD); }

static double slowest_rank(void (*pattern)(void)) {
  MPI_Barrier(WORLD);
  double seconds = -MPI_Wtime();
  pattern();
  seconds += MPI_Wtime();
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, WORLD);
  return seconds;
}

static void report(const char* kind, const char* name, void (*pattern)(void)) {
  double sorted[ROUNDS];
  slowest_rank(pattern); /* connects the ranks */
  for (int round = 0; round < ROUNDS; ++round) {
    const double seconds = slowest_rank(pattern);
    int at = round;
    for (; at > 0 && sorted[at - 1] > seconds; --at) sorted[at] = sorted[at - 1];
    sorted[at] = seconds;
  }
  if (me == 0) printf("%s %s %.6f\n", kind, name, sorted[ROUNDS / 2]);
}

#define ONE_WAY(pattern) report("one-way", #pattern, pattern)
/* Two ranks send each other more than the eager limit at once. */
#define EXCHANGE(pattern) report("exchange", #pattern, pattern)

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &me);
  MPI_Comm_size(WORLD, &ranks);
  if (ranks % 2 != 0 || ranks > MOST_RANKS) MPI_Abort(WORLD, 2);
  sent = calloc(MOST_RANKS, BLOCK);
  received = calloc(MOST_RANKS, BLOCK);
  ONE_WAY(far_message);
  ONE_WAY(halves);
  ONE_WAY(shift);
  ONE_WAY(stream);
  ONE_WAY(pipeline);
  ONE_WAY(incast);
  ONE_WAY(late_receiver);
  ONE_WAY(polled);
  ONE_WAY(overlap);
  ONE_WAY(small_bcast);
  ONE_WAY(bcast);
  ONE_WAY(reduce);
  ONE_WAY(scan);
  ONE_WAY(gather);
  ONE_WAY(scatter);
  ONE_WAY(small_alltoall);
  EXCHANGE(pairs);
  EXCHANGE(allreduce);
  EXCHANGE(allgather);
  EXCHANGE(alltoall);
  return MPI_Finalize();
}
