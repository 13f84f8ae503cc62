/* The functions of OpenSHMEM 1.4 that come in a version for each type. shmem.h declares them from this list, and the
   simulator defines them from it. Whoever includes it defines two macros of (result, name, (parameters), what it does):
   SMPISIM_SHMEM_PLAIN, and SMPISIM_SHMEM_TWINS for a function that also exists as shmem_ctx_NAME. */

/* clang-format off */
#define SMPISIM_SHMEM_BLOCK(T, put, get, put_nbi, get_nbi, size) \
  SMPISIM_SHMEM_TWINS(void, put, (T* dest, const T* source, size_t n, int pe), put_bytes(here, dest, source, n, size, pe)) \
  SMPISIM_SHMEM_TWINS(void, get, (T* dest, const T* source, size_t n, int pe), get_bytes(here, dest, source, n, size, pe)) \
  SMPISIM_SHMEM_TWINS(void, put_nbi, (T* dest, const T* source, size_t n, int pe), \
                      put_bytes(here, dest, source, n, size, pe)) \
  SMPISIM_SHMEM_TWINS(void, get_nbi, (T* dest, const T* source, size_t n, int pe), \
                      start_get(here, dest, source, n, size, pe))
#define SMPISIM_SHMEM_STRIDED(T, iput, iget, size) \
  SMPISIM_SHMEM_TWINS(void, iput, (T* dest, const T* source, ptrdiff_t dst, ptrdiff_t sst, size_t n, int pe), \
                      put_strided(here, dest, source, dst, sst, n, size, pe)) \
  SMPISIM_SHMEM_TWINS(void, iget, (T* dest, const T* source, ptrdiff_t dst, ptrdiff_t sst, size_t n, int pe), \
                      get_strided(here, dest, source, dst, sst, n, size, pe))
#define SMPISIM_SHMEM_TYPED_MOVES(T, N, a, b) \
  SMPISIM_SHMEM_BLOCK(T, N##_put, N##_get, N##_put_nbi, N##_get_nbi, sizeof(T)) \
  SMPISIM_SHMEM_STRIDED(T, N##_iput, N##_iget, sizeof(T)) \
  SMPISIM_SHMEM_TWINS(void, N##_p, (T* dest, T value, int pe), put_bytes(here, dest, &value, 1, sizeof(T), pe)) \
  SMPISIM_SHMEM_TWINS(T, N##_g, (const T* source, int pe), get_one(here, source, pe))
#define SMPISIM_SHMEM_SIZED_MOVES(bits) \
  SMPISIM_SHMEM_BLOCK(void, put##bits, get##bits, put##bits##_nbi, get##bits##_nbi, (bits) / 8) \
  SMPISIM_SHMEM_STRIDED(void, iput##bits, iget##bits, (bits) / 8)
SMPISIM_SHMEM_MOVABLE(SMPISIM_SHMEM_TYPED_MOVES, ~, ~)
SMPISIM_SHMEM_SIZES(SMPISIM_SHMEM_SIZED_MOVES)
SMPISIM_SHMEM_BLOCK(void, putmem, getmem, putmem_nbi, getmem_nbi, 1)

/* Atomics, under their names of 1.4 and under the older ones. F is one of the two macros above. */
#define SMPISIM_SHMEM_FOLD(F, T, plain, fetching, op) \
  F(void, plain, (T* dest, T value, int pe), update(here, dest, value, op, pe)) \
  F(T, fetching, (T* dest, T value, int pe), fetch_and_update(here, dest, value, op, pe))
#define SMPISIM_SHMEM_COUNTING(F, T, add, fetch_add, inc, fetch_inc, compare_swap) \
  SMPISIM_SHMEM_FOLD(F, T, add, fetch_add, ops::sum) \
  F(void, inc, (T* dest, int pe), update(here, dest, 1, ops::sum, pe)) \
  F(T, fetch_inc, (T* dest, int pe), fetch_and_update(here, dest, 1, ops::sum, pe)) \
  F(T, compare_swap, (T* dest, T cond, T value, int pe), swap_if(here, dest, cond, value, pe))
#define SMPISIM_SHMEM_SETTING(F, T, set, swap, fetch) \
  SMPISIM_SHMEM_FOLD(F, T, set, swap, ops::replace) \
  F(T, fetch, (const T* source, int pe), get_one(here, source, pe))
#define SMPISIM_SHMEM_NEW_COUNTING(T, N, a, b) \
  SMPISIM_SHMEM_COUNTING(SMPISIM_SHMEM_TWINS, T, N##_atomic_add, N##_atomic_fetch_add, N##_atomic_inc, \
                         N##_atomic_fetch_inc, N##_atomic_compare_swap)
#define SMPISIM_SHMEM_OLD_COUNTING(T, N, a, b) \
  SMPISIM_SHMEM_COUNTING(SMPISIM_SHMEM_PLAIN, T, N##_add, N##_fadd, N##_inc, N##_finc, N##_cswap)
#define SMPISIM_SHMEM_NEW_SETTING(T, N, a, b) \
  SMPISIM_SHMEM_SETTING(SMPISIM_SHMEM_TWINS, T, N##_atomic_set, N##_atomic_swap, N##_atomic_fetch)
#define SMPISIM_SHMEM_OLD_SETTING(T, N, a, b) SMPISIM_SHMEM_SETTING(SMPISIM_SHMEM_PLAIN, T, N##_set, N##_swap, N##_fetch)
#define SMPISIM_SHMEM_MASKING(T, N, a, b) \
  SMPISIM_SHMEM_FOLD(SMPISIM_SHMEM_TWINS, T, N##_atomic_and, N##_atomic_fetch_and, ops::band) \
  SMPISIM_SHMEM_FOLD(SMPISIM_SHMEM_TWINS, T, N##_atomic_or, N##_atomic_fetch_or, ops::bor) \
  SMPISIM_SHMEM_FOLD(SMPISIM_SHMEM_TWINS, T, N##_atomic_xor, N##_atomic_fetch_xor, ops::bxor)
SMPISIM_SHMEM_ATOMIC(SMPISIM_SHMEM_NEW_COUNTING, ~, ~)
SMPISIM_SHMEM_SIGNED(SMPISIM_SHMEM_OLD_COUNTING, ~, ~)
SMPISIM_SHMEM_EXTENDED(SMPISIM_SHMEM_NEW_SETTING, ~, ~)
SMPISIM_SHMEM_SIGNED(SMPISIM_SHMEM_OLD_SETTING, ~, ~)
SMPISIM_SHMEM_FLOATING(SMPISIM_SHMEM_OLD_SETTING, ~, ~)
SMPISIM_SHMEM_BITWISE(SMPISIM_SHMEM_MASKING, ~, ~)
SMPISIM_SHMEM_PLAIN(long, swap, (long* dest, long value, int pe), fetch_and_update(here, dest, value, ops::replace, pe))

#define SMPISIM_SHMEM_WAITING(T, wait_until, wait) \
  SMPISIM_SHMEM_PLAIN(void, wait_until, (volatile T* ivar, int cmp, T value), await(here, condition(here, ivar, cmp, value))) \
  SMPISIM_SHMEM_PLAIN(void, wait, (volatile T* ivar, T value), await(here, condition(here, ivar, SHMEM_CMP_NE, value)))
#define SMPISIM_SHMEM_WATCHING(T, N, a, b) \
  SMPISIM_SHMEM_WAITING(T, N##_wait_until, N##_wait) \
  SMPISIM_SHMEM_PLAIN(int, N##_test, (volatile T* ivar, int cmp, T value), holds(here, condition(here, ivar, cmp, value)))
SMPISIM_SHMEM_WAITABLE(SMPISIM_SHMEM_WATCHING, ~, ~)
SMPISIM_SHMEM_WAITING(long, wait_until, wait)

/* Collectives. The simulator has no use for their work and synchronisation arrays. */
#define SMPISIM_SHMEM_REDUCTION(T, N, name, op) \
  SMPISIM_SHMEM_PLAIN(void, N##name, (T* dest, const T* source, int n, int start, int log_stride, int size, T*, long*), \
                      reduce(here, dest, source, n, type_of<T>(), op, {start, log_stride, size}))
SMPISIM_SHMEM_INTEGER(SMPISIM_SHMEM_REDUCTION, _and_to_all, ops::band)
SMPISIM_SHMEM_INTEGER(SMPISIM_SHMEM_REDUCTION, _or_to_all, ops::bor)
SMPISIM_SHMEM_INTEGER(SMPISIM_SHMEM_REDUCTION, _xor_to_all, ops::bxor)
SMPISIM_SHMEM_REAL(SMPISIM_SHMEM_REDUCTION, _max_to_all, ops::max)
SMPISIM_SHMEM_REAL(SMPISIM_SHMEM_REDUCTION, _min_to_all, ops::min)
SMPISIM_SHMEM_NUMBER(SMPISIM_SHMEM_REDUCTION, _sum_to_all, ops::sum)
SMPISIM_SHMEM_NUMBER(SMPISIM_SHMEM_REDUCTION, _prod_to_all, ops::prod)

#define SMPISIM_SHMEM_GATHERING(name, action, bits) \
  SMPISIM_SHMEM_PLAIN(void, name, (void* dest, const void* source, size_t n, int start, int log_stride, int size, long*), \
                      action(here, dest, source, n, type_of<int##bits##_t>(), {start, log_stride, size}))
#define SMPISIM_SHMEM_MOVING(bits) \
  SMPISIM_SHMEM_GATHERING(collect##bits, collect_any, bits) \
  SMPISIM_SHMEM_GATHERING(fcollect##bits, collect_equal, bits) \
  SMPISIM_SHMEM_GATHERING(alltoall##bits, exchange_all, bits) \
  SMPISIM_SHMEM_PLAIN(void, alltoalls##bits, \
                      (void* dest, const void* source, ptrdiff_t dst, ptrdiff_t sst, size_t n, int start, \
                       int log_stride, int size, long*), \
                      exchange_strided(here, dest, source, dst, sst, n, (bits) / 8, {start, log_stride, size})) \
  SMPISIM_SHMEM_PLAIN(void, broadcast##bits, \
                      (void* dest, const void* source, size_t n, int root, int start, int log_stride, int size, long*), \
                      spread(here, dest, source, n, type_of<int##bits##_t>(), root, {start, log_stride, size}))
SMPISIM_SHMEM_MOVING(32)
SMPISIM_SHMEM_MOVING(64)
/* clang-format on */
