/* Who sends how much to whom in the blocking collectives of Open MPI, as its monitoring counts it. For traffic.py.
 *
 * Usage: mpirun --mca pml_monitoring_enable 1 traffic CASES
 * A line of CASES is CALL RANKS COUNT ROOT FORM, as in tests/coll/traffic.hpp. It is printed again, followed by
 * FROM>TO:BYTES for each message, by sender and in the order of sending. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { most_ranks = 64, most_messages = 2 * most_ranks };

struct Case {
  char call[32];
  int ranks, count, root;
  char form[16];
};

/* What this rank has sent in the current case. */
struct Sent {
  int count;
  struct {
    int to;
    size_t bytes;
  } messages[most_messages];
};
static struct Sent sent;

/* The monitoring reports each message to this function. The library's own gives totals only at the end of a run, as
 * version 4.1.4 withdraws its MPI_T counters during MPI_Init. Linked with -rdynamic, this one takes its place. */
void mca_common_monitoring_record_pml(int to, size_t bytes, int tag) {
  (void)tag;
  if (sent.count < most_messages) {
    sent.messages[sent.count].to = to;
    sent.messages[sent.count].bytes = bytes;
  }
  ++sent.count;
}

static void fail(const char* complaint, const char* what) {
  fprintf(stderr, "traffic: %s %s\n", complaint, what);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static void keep_right(void* in, void* inout, int* count, MPI_Datatype* type) {
  (void)in, (void)inout, (void)count, (void)type;
}

static void call(const struct Case* c, MPI_Comm comm, int rank, MPI_Op ordered) {
  const int bytes = strcmp(c->form, "bytes") == 0;
  MPI_Datatype type = bytes ? MPI_UNSIGNED_CHAR : MPI_INT;
  MPI_Op op = strcmp(c->form, "ordered") == 0 ? ordered : MPI_SUM;
  const int n = c->count, root = c->root;
  int counts[most_ranks], at[most_ranks], mutual[most_ranks], byte_at[most_ranks];
  MPI_Datatype types[most_ranks];
  for (int peer = 0; peer < c->ranks; ++peer) {
    counts[peer] = n * ((peer + 1) % 3);
    mutual[peer] = n * ((peer + rank) % 3);
    at[peer] = 2 * n * peer;
    byte_at[peer] = at[peer] * (bytes ? 1 : 4);
    types[peer] = type;
  }
  void* out = calloc(2 * (size_t)n * c->ranks + 1, 4);
  void* own = calloc(2 * (size_t)n * c->ranks + 1, 4);
  void* in = strcmp(c->form, "in_place") == 0 ? MPI_IN_PLACE : own;
#define IS(name) (strcmp(c->call, name) == 0)
  // clang-format off
  if IS("barrier") MPI_Barrier(comm);
  else if IS("bcast") MPI_Bcast(out, n, type, root, comm);
  else if IS("reduce") MPI_Reduce(own, out, n, type, op, root, comm);
  else if IS("allreduce") MPI_Allreduce(in, out, n, type, op, comm);
  else if IS("scan") MPI_Scan(in, out, n, type, op, comm);
  else if IS("exscan") MPI_Exscan(in, out, n, type, op, comm);
  else if IS("reduce_scatter") MPI_Reduce_scatter(in, out, counts, type, op, comm);
  else if IS("reduce_scatter_block") MPI_Reduce_scatter_block(in, out, n, type, op, comm);
  else if IS("gather") MPI_Gather(own, n, type, out, n, type, root, comm);
  else if IS("gatherv") MPI_Gatherv(own, counts[rank], type, out, counts, at, type, root, comm);
  else if IS("scatter") MPI_Scatter(own, n, type, out, n, type, root, comm);
  else if IS("scatterv") MPI_Scatterv(own, counts, at, type, out, counts[rank], type, root, comm);
  else if IS("allgather") MPI_Allgather(in, n, type, out, n, type, comm);
  else if IS("allgatherv") MPI_Allgatherv(in, counts[rank], type, out, counts, at, type, comm);
  else if IS("alltoall") MPI_Alltoall(in, n, type, out, n, type, comm);
  else if IS("alltoallv") MPI_Alltoallv(in, mutual, at, type, out, mutual, at, type, comm);
  else if IS("alltoallw") MPI_Alltoallw(in, mutual, byte_at, types, out, mutual, byte_at, types, comm);
  else fail("knows no call", c->call);
  // clang-format on
  free(out);
  free(own);
}

int main(int argc, char** argv) {
  static struct Sent all[most_ranks];
  static MPI_Comm first[most_ranks + 1];
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  FILE* cases = argc == 2 && size <= most_ranks ? fopen(argv[1], "r") : NULL;
  if (cases == NULL) fail("needs a file of cases, and at most", "64 ranks");
  MPI_Op ordered;
  MPI_Op_create(keep_right, 0, &ordered);
  for (struct Case c; fscanf(cases, "%31s %d %d %d %15s", c.call, &c.ranks, &c.count, &c.root, c.form) == 5;) {
    if (c.ranks < 1 || c.ranks > size) fail("has too few ranks for a", c.call);
    if (!first[c.ranks]) MPI_Comm_split(MPI_COMM_WORLD, rank < c.ranks ? 0 : MPI_UNDEFINED, rank, &first[c.ranks]);
    if (rank >= c.ranks) continue;
    sent.count = 0;
    call(&c, first[c.ranks], rank, ordered);
    const struct Sent own = sent;
    if (own.count > most_messages) fail("counts too many messages in a", c.call);
    MPI_Gather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, 0, first[c.ranks]);
    if (rank != 0) continue;
    printf("%s %d %d %d %s", c.call, c.ranks, c.count, c.root, c.form);
    for (int from = 0; from < c.ranks; ++from) {
      const struct Sent* one = &all[from];
      for (int i = 0; i < one->count; ++i) printf(" %d>%d:%zu", from, one->messages[i].to, one->messages[i].bytes);
    }
    printf("\n");
  }
  return MPI_Finalize();
}
