/* Checks the results of shmem.h on four or more PEs. It uses nothing but OpenSHMEM 1.4, so any library can run it. */
#include <complex.h>
#include <shmem.h>
#include <stdio.h>
#include <string.h>

#define CHECK(claim)                                                      \
  do {                                                                    \
    if (!(claim)) {                                                       \
      printf("PE %d, line %d: %s does not hold\n", me, __LINE__, #claim); \
      shmem_global_exit(1);                                               \
    }                                                                     \
  } while (0)

enum { kMostPes = 16 };
static int me, pes, left, right;
static long sync_arrays[16][SHMEM_SYNC_SIZE];

static long* next_sync(void) {
  static int used;
  shmem_barrier_all();
  return sync_arrays[used++];
}

static void moves(void) {
  static short numbers[8];
  static long double wide;
  static char text[8];
  const short own[4] = {(short)me, 1, 2, 3};
  short back[6] = {0};
  shmem_iput(numbers, own, 2, 1, 4, right);
  shmem_p(&wide, me + 0.5L, right);
  shmem_putmem_nbi(text, "hello", 6, right);
  shmem_barrier_all();
  CHECK(numbers[0] == left && numbers[1] == 0 && numbers[6] == 3 && wide == left + 0.5L && strcmp(text, "hello") == 0);
  CHECK(shmem_g(&wide, right) == me + 0.5L);
  shmem_iget16(back, numbers, 3, 4, 2, right);
  CHECK(back[0] == me && back[1] == 0 && back[3] == 2);

  shmem_ctx_t ctx;
  CHECK(shmem_ctx_create(0, &ctx) == 0);
  shmem_get_nbi(ctx, back, numbers, 6, right);
  shmem_ctx_quiet(ctx);
  CHECK(back[2] == 1 && back[3] == 0);
  shmem_ctx_destroy(ctx);
}

static void heap(void) {
  int local = 0;
  int* block = shmem_calloc(4, sizeof *block);
  shmem_barrier_all(); /* Open MPI 4.1 needs it here */
  shmem_int_p(&block[3], me + 1, right);
  shmem_barrier_all();
  block = shmem_realloc(block, 1000 * sizeof *block);
  CHECK(block[0] == 0 && block[3] == left + 1);
  CHECK(shmem_addr_accessible(block + 999, right) && !shmem_addr_accessible(&local, right));
  CHECK(shmem_ptr(block, me) == block && shmem_pe_accessible(pes - 1) && !shmem_pe_accessible(pes));
  void* aligned = shmem_align(256, 1);
  CHECK((size_t)aligned % 256 == 0);
  shfree(aligned);
  shmem_free(block);
}

static void atomics(void) {
  static int counter, winners;
  static long winner = -1;
  static unsigned long bits;
  static double swapped = 1.5;
  static long long tickets;
  shmem_atomic_add(&tickets, shmem_atomic_fetch_inc(&counter, 0), 1);
  shmem_atomic_or(&bits, 1UL << me, 2);
  if (shmem_long_cswap(&winner, -1, me, 3) == -1) shmem_int_inc(&winners, 3);
  CHECK(shmem_atomic_swap(&swapped, (double)me, right) == 1.5);
  shmem_barrier_all();
  CHECK(shmem_atomic_fetch(&tickets, 1) == pes * (pes - 1) / 2 && shmem_g(&bits, 2) == (1UL << pes) - 1);
  CHECK(shmem_int_g(&winners, 3) == 1 && swapped == left);
}

static void waits(void) {
  static int token;
  static long flag, lock, guarded;
  if (me != 0) shmem_wait_until(&token, SHMEM_CMP_GE, me);
  shmem_int_p(&token, token + 1, right);
  while (me == 0 && !shmem_test(&token, SHMEM_CMP_EQ, pes)) (void)shmem_g(&token, right); /* Open MPI progresses here */
  shmem_long_atomic_set(&flag, 1, left);
  shmem_long_wait(&flag, 0);
  for (int round = 0; round < 2; ++round) {
    if (round == 0) shmem_set_lock(&lock);
    while (round == 1 && shmem_test_lock(&lock) != 0) continue;
    shmem_long_p(&guarded, shmem_long_g(&guarded, 1) + 1, 1);
    shmem_quiet();
    shmem_clear_lock(&lock);
    shmem_barrier_all();
  }
  CHECK(shmem_long_g(&guarded, 1) == 2 * pes);
}

static void collectives(void) {
  static int in[2 * kMostPes], out[kMostPes * kMostPes], int_work[SHMEM_REDUCE_MIN_WRKDATA_SIZE + 2];
  static double complex factor, product, work[SHMEM_REDUCE_MIN_WRKDATA_SIZE + 2];
  for (int i = 0; i < 2 * kMostPes; ++i) in[i] = 100 * me + i;
  shmem_broadcast32(out, in, 2, 1, 0, 0, pes, next_sync());
  CHECK(out[1] == (me == 1 ? 0 : 101));
  shmem_fcollect32(out, in, 2, 0, 0, pes, next_sync());
  CHECK(out[5] == 201);
  shmem_collect32(out, in, (size_t)me + 1, 0, 0, pes, next_sync());
  CHECK(out[2] == 101 && out[3] == 200);
  shmem_alltoall32(out, in, 2, 0, 0, pes, next_sync());
  CHECK(out[7] == 301 + 2 * me);
  shmem_alltoalls32(out, in, 3, 2, 1, 0, 0, pes, next_sync());
  CHECK(out[9] == 300 + 2 * me);

  long* sync = next_sync();
  if (me % 2 == 1) shmem_int_max_to_all(in, in, 2, 1, 1, pes / 2, int_work, sync);
  CHECK(in[1] == 1 + 100 * (me % 2 == 1 ? pes / 2 * 2 - 1 : me));
  factor = me < 2 ? I : 1;
  shmem_complexd_prod_to_all(&product, &factor, 1, 0, 0, pes, work, next_sync());
  CHECK(product == -1);
  sync = next_sync();
  if (me < 2) shmem_barrier(0, 0, 2, sync);
}

int main(void) {
  for (int i = 0; i < 16 * SHMEM_SYNC_SIZE; ++i)
    sync_arrays[i / SHMEM_SYNC_SIZE][i % SHMEM_SYNC_SIZE] = SHMEM_SYNC_VALUE;
  start_pes(0);
  me = _my_pe();
  pes = shmem_n_pes();
  left = (me + pes - 1) % pes;
  right = (me + 1) % pes;
  CHECK(pes >= 4 && pes <= kMostPes);
  moves();
  heap();
  atomics();
  waits();
  collectives();
  if (me == 0) puts("all hold");
  return 0;
}
