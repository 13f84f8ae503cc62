/* Repeats one feature of MPI: a collective, a kind of one-sided traffic, a derived datatype or the making of
 * communicators. "nothing" measures start-up and shutdown. */
#include <string.h>

#include "workload.h"

struct setting {
  int rank, size, words;
  int64_t *out, *in; /* room for a block from every rank, if the feature needs it */
  MPI_Win window;
  MPI_Datatype every_other;
};

static void collective(const char* name, const struct setting* s) {
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Datatype type = MPI_INT64_T;
  if (strcmp(name, "barrier") == 0) {
    MPI_Barrier(world);
  } else if (strcmp(name, "bcast") == 0) {
    MPI_Bcast(s->out, s->words, type, 0, world);
  } else if (strcmp(name, "reduce") == 0) {
    MPI_Reduce(s->out, s->in, s->words, type, MPI_SUM, 0, world);
  } else if (strcmp(name, "allreduce") == 0) {
    MPI_Allreduce(s->out, s->in, s->words, type, MPI_SUM, world);
  } else if (strcmp(name, "gather") == 0) {
    MPI_Gather(s->out, s->words, type, s->in, s->words, type, 0, world);
  } else if (strcmp(name, "scatter") == 0) {
    MPI_Scatter(s->out, s->words, type, s->in, s->words, type, 0, world);
  } else if (strcmp(name, "allgather") == 0) {
    MPI_Allgather(s->out, s->words, type, s->in, s->words, type, world);
  } else if (strcmp(name, "alltoall") == 0) {
    MPI_Alltoall(s->out, s->words, type, s->in, s->words, type, world);
  } else if (strcmp(name, "reduce_scatter") == 0) {
    MPI_Reduce_scatter_block(s->out, s->in, s->words, type, MPI_SUM, world);
  } else if (strcmp(name, "scan") == 0) {
    MPI_Scan(s->out, s->in, s->words, type, MPI_SUM, world);
  } else if (strcmp(name, "iallreduce") == 0) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(s->out, s->in, s->words, type, MPI_SUM, world, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else {
    fail("no such feature");
  }
}

static void step(const char* name, const struct setting* s) {
  const int right = (s->rank + 1) % s->size;
  const int left = (s->rank + s->size - 1) % s->size;
  MPI_Comm made = MPI_COMM_NULL;
  if (strcmp(name, "put_fence") == 0) {
    MPI_Put(s->out, s->words, MPI_INT64_T, right, 0, s->words, MPI_INT64_T, s->window);
    MPI_Win_fence(0, s->window);
  } else if (strcmp(name, "get_lock") == 0) {
    MPI_Win_lock(MPI_LOCK_SHARED, right, 0, s->window);
    MPI_Get(s->out, s->words, MPI_INT64_T, right, 0, s->words, MPI_INT64_T, s->window);
    MPI_Win_unlock(right, s->window);
  } else if (strcmp(name, "accumulate") == 0) {
    MPI_Win_lock(MPI_LOCK_SHARED, right, 0, s->window);
    MPI_Accumulate(s->out, s->words, MPI_INT64_T, right, 0, s->words, MPI_INT64_T, MPI_SUM, s->window);
    MPI_Win_unlock(right, s->window);
  } else if (strcmp(name, "vector_type") == 0) {
    MPI_Sendrecv(s->out, 1, s->every_other, right, 0, s->in, 1, s->every_other, left, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  } else if (strcmp(name, "split") == 0) {
    MPI_Comm_split(MPI_COMM_WORLD, s->rank % 32, -s->rank, &made);
  } else if (strcmp(name, "dup") == 0) {
    MPI_Comm_dup(MPI_COMM_WORLD, &made);
  } else {
    collective(name, s);
  }
  if (made != MPI_COMM_NULL) MPI_Comm_free(&made);
}

/* `names` has a blank before and after each. */
static int is_among(const char* name, const char* names) {
  char word[64];
  snprintf(word, sizeof word, " %s ", name);
  return strstr(names, word) != NULL;
}

int main(int argc, char** argv) {
  const char* usage = "usage: features NAME STEPS BYTES";
  struct setting s = {.window = MPI_WIN_NULL};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &s.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &s.size);
  const int steps = int_arg(argc, argv, 2, 0, usage);
  const char* name = argv[1];
  s.words = words_arg(argc, argv, 3, usage);
  const int has_all_blocks =
      is_among(name, " allgather alltoall reduce_scatter ") || (s.rank == 0 && is_among(name, " gather scatter "));
  const size_t words = (size_t)s.words * (size_t)(has_all_blocks ? s.size : 2);
  s.out = allocate(words, sizeof *s.out);
  s.in = allocate(words, sizeof *s.in);
  MPI_Type_vector(s.words, 1, 2, MPI_INT64_T, &s.every_other);
  MPI_Type_commit(&s.every_other);
  /* Creating a window is an all-to-all, so it is left out where it is not needed. */
  if (is_among(name, " put_fence get_lock accumulate ")) {
    MPI_Win_create(s.in, 8 * (MPI_Aint)s.words, 8, MPI_INFO_NULL, MPI_COMM_WORLD, &s.window);
  }
  if (strcmp(name, "put_fence") == 0) MPI_Win_fence(0, s.window);

  for (int i = 0; i < steps; i++) step(name, &s);

  if (s.window != MPI_WIN_NULL) MPI_Win_free(&s.window);
  report(0);
  MPI_Type_free(&s.every_other);
  free(s.in);
  free(s.out);
  MPI_Finalize();
  return 0;
}
