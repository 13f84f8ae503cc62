/* The type-generic calls of C11. Those that can take a context first are told apart by their number of arguments. */
#pragma once

/* clang-format off */
#define SMPISIM_SHMEM_CASE(T, N, prefix, suffix) , T: prefix##N##suffix
#define SMPISIM_SHMEM_BY_TYPE(types, suffix, first, ...) \
  _Generic(*(first) SMPISIM_SHMEM##types##_DISTINCT(SMPISIM_SHMEM_CASE, shmem_, suffix))(first, __VA_ARGS__)
#define SMPISIM_SHMEM_IN_CONTEXT(types, suffix, ctx, first, ...) \
  _Generic(*(first) SMPISIM_SHMEM##types##_DISTINCT(SMPISIM_SHMEM_CASE, shmem_ctx_, suffix))(ctx, first, __VA_ARGS__)
#define SMPISIM_SHMEM_AFTER_2(a, b, c, chosen, ...) chosen
#define SMPISIM_SHMEM_AFTER_3(a, b, c, d, chosen, ...) chosen
#define SMPISIM_SHMEM_AFTER_4(a, b, c, d, e, chosen, ...) chosen
#define SMPISIM_SHMEM_AFTER_6(a, b, c, d, e, f, g, chosen, ...) chosen
#define SMPISIM_SHMEM_GENERIC(arity, types, suffix, ...) \
  SMPISIM_SHMEM_AFTER_##arity(__VA_ARGS__, SMPISIM_SHMEM_IN_CONTEXT, SMPISIM_SHMEM_BY_TYPE, ~)( \
      types, suffix, __VA_ARGS__)

#define shmem_put(...) SMPISIM_SHMEM_GENERIC(4, _MOVABLE, _put, __VA_ARGS__)
#define shmem_get(...) SMPISIM_SHMEM_GENERIC(4, _MOVABLE, _get, __VA_ARGS__)
#define shmem_put_nbi(...) SMPISIM_SHMEM_GENERIC(4, _MOVABLE, _put_nbi, __VA_ARGS__)
#define shmem_get_nbi(...) SMPISIM_SHMEM_GENERIC(4, _MOVABLE, _get_nbi, __VA_ARGS__)
#define shmem_iput(...) SMPISIM_SHMEM_GENERIC(6, _MOVABLE, _iput, __VA_ARGS__)
#define shmem_iget(...) SMPISIM_SHMEM_GENERIC(6, _MOVABLE, _iget, __VA_ARGS__)
#define shmem_p(...) SMPISIM_SHMEM_GENERIC(3, _MOVABLE, _p, __VA_ARGS__)
#define shmem_g(...) SMPISIM_SHMEM_GENERIC(2, _MOVABLE, _g, __VA_ARGS__)
#define shmem_atomic_fetch(...) SMPISIM_SHMEM_GENERIC(2, _EXTENDED, _atomic_fetch, __VA_ARGS__)
#define shmem_atomic_set(...) SMPISIM_SHMEM_GENERIC(3, _EXTENDED, _atomic_set, __VA_ARGS__)
#define shmem_atomic_swap(...) SMPISIM_SHMEM_GENERIC(3, _EXTENDED, _atomic_swap, __VA_ARGS__)
#define shmem_atomic_compare_swap(...) SMPISIM_SHMEM_GENERIC(4, _ATOMIC, _atomic_compare_swap, __VA_ARGS__)
#define shmem_atomic_inc(...) SMPISIM_SHMEM_GENERIC(2, _ATOMIC, _atomic_inc, __VA_ARGS__)
#define shmem_atomic_fetch_inc(...) SMPISIM_SHMEM_GENERIC(2, _ATOMIC, _atomic_fetch_inc, __VA_ARGS__)
#define shmem_atomic_add(...) SMPISIM_SHMEM_GENERIC(3, _ATOMIC, _atomic_add, __VA_ARGS__)
#define shmem_atomic_fetch_add(...) SMPISIM_SHMEM_GENERIC(3, _ATOMIC, _atomic_fetch_add, __VA_ARGS__)
#define shmem_atomic_and(...) SMPISIM_SHMEM_GENERIC(3, _BITWISE, _atomic_and, __VA_ARGS__)
#define shmem_atomic_or(...) SMPISIM_SHMEM_GENERIC(3, _BITWISE, _atomic_or, __VA_ARGS__)
#define shmem_atomic_xor(...) SMPISIM_SHMEM_GENERIC(3, _BITWISE, _atomic_xor, __VA_ARGS__)
#define shmem_atomic_fetch_and(...) SMPISIM_SHMEM_GENERIC(3, _BITWISE, _atomic_fetch_and, __VA_ARGS__)
#define shmem_atomic_fetch_or(...) SMPISIM_SHMEM_GENERIC(3, _BITWISE, _atomic_fetch_or, __VA_ARGS__)
#define shmem_atomic_fetch_xor(...) SMPISIM_SHMEM_GENERIC(3, _BITWISE, _atomic_fetch_xor, __VA_ARGS__)
#define shmem_wait_until(...) SMPISIM_SHMEM_BY_TYPE(_WAITABLE, _wait_until, __VA_ARGS__)
#define shmem_wait(...) SMPISIM_SHMEM_BY_TYPE(_WAITABLE, _wait, __VA_ARGS__)
#define shmem_test(...) SMPISIM_SHMEM_BY_TYPE(_WAITABLE, _test, __VA_ARGS__)

/* The names from before 1.4. */
#define shmem_fetch(...) shmem_atomic_fetch(__VA_ARGS__)
#define shmem_set(...) shmem_atomic_set(__VA_ARGS__)
#define shmem_swap(...) shmem_atomic_swap(__VA_ARGS__)
#define shmem_cswap(...) shmem_atomic_compare_swap(__VA_ARGS__)
#define shmem_inc(...) shmem_atomic_inc(__VA_ARGS__)
#define shmem_finc(...) shmem_atomic_fetch_inc(__VA_ARGS__)
#define shmem_add(...) shmem_atomic_add(__VA_ARGS__)
#define shmem_fadd(...) shmem_atomic_fetch_add(__VA_ARGS__)
/* clang-format on */
