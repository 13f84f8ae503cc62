/* The tables of types of OpenSHMEM 1.4. Each calls X(type, the type's name in functions, a, b) for every row.
   Those that end in _DISTINCT leave out the types that are other names of one in the table, as _Generic needs. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#define SMPISIM_SHMEM_SIGNED(X, a, b) X(int, int, a, b) X(long, long, a, b) X(long long, longlong, a, b)
#define SMPISIM_SHMEM_UNSIGNED(X, a, b) \
  X(unsigned int, uint, a, b) X(unsigned long, ulong, a, b) X(unsigned long long, ulonglong, a, b)
#define SMPISIM_SHMEM_SHORT(X, a, b) X(short, short, a, b) X(unsigned short, ushort, a, b)
#define SMPISIM_SHMEM_FLOATING(X, a, b) X(float, float, a, b) X(double, double, a, b)
#define SMPISIM_SHMEM_SIGNED_FIXED(X, a, b) X(int32_t, int32, a, b) X(int64_t, int64, a, b)
#define SMPISIM_SHMEM_UNSIGNED_FIXED(X, a, b) X(uint32_t, uint32, a, b) X(uint64_t, uint64, a, b)
#define SMPISIM_SHMEM_ALIASES(X, a, b) \
  SMPISIM_SHMEM_SIGNED_FIXED(X, a, b) SMPISIM_SHMEM_UNSIGNED_FIXED(X, a, b) \
  X(size_t, size, a, b) X(ptrdiff_t, ptrdiff, a, b)

#define SMPISIM_SHMEM_ATOMIC_DISTINCT(X, a, b) SMPISIM_SHMEM_SIGNED(X, a, b) SMPISIM_SHMEM_UNSIGNED(X, a, b)
#define SMPISIM_SHMEM_ATOMIC(X, a, b) SMPISIM_SHMEM_ATOMIC_DISTINCT(X, a, b) SMPISIM_SHMEM_ALIASES(X, a, b)

#define SMPISIM_SHMEM_EXTENDED_DISTINCT(X, a, b) SMPISIM_SHMEM_ATOMIC_DISTINCT(X, a, b) SMPISIM_SHMEM_FLOATING(X, a, b)
#define SMPISIM_SHMEM_EXTENDED(X, a, b) SMPISIM_SHMEM_EXTENDED_DISTINCT(X, a, b) SMPISIM_SHMEM_ALIASES(X, a, b)

#define SMPISIM_SHMEM_BITWISE_DISTINCT(X, a, b) SMPISIM_SHMEM_UNSIGNED(X, a, b) SMPISIM_SHMEM_SIGNED_FIXED(X, a, b)
#define SMPISIM_SHMEM_BITWISE(X, a, b) SMPISIM_SHMEM_BITWISE_DISTINCT(X, a, b) SMPISIM_SHMEM_UNSIGNED_FIXED(X, a, b)

#define SMPISIM_SHMEM_WAITABLE_DISTINCT(X, a, b) SMPISIM_SHMEM_ATOMIC_DISTINCT(X, a, b) SMPISIM_SHMEM_SHORT(X, a, b)
#define SMPISIM_SHMEM_WAITABLE(X, a, b) SMPISIM_SHMEM_WAITABLE_DISTINCT(X, a, b) SMPISIM_SHMEM_ALIASES(X, a, b)

#define SMPISIM_SHMEM_MOVABLE_DISTINCT(X, a, b) \
  SMPISIM_SHMEM_WAITABLE_DISTINCT(X, a, b) SMPISIM_SHMEM_FLOATING(X, a, b) X(long double, longdouble, a, b) \
  X(char, char, a, b) X(signed char, schar, a, b) X(unsigned char, uchar, a, b)
#define SMPISIM_SHMEM_MOVABLE(X, a, b) \
  SMPISIM_SHMEM_MOVABLE_DISTINCT(X, a, b) SMPISIM_SHMEM_ALIASES(X, a, b) \
  X(int8_t, int8, a, b) X(int16_t, int16, a, b) X(uint8_t, uint8, a, b) X(uint16_t, uint16, a, b)

/* Of reductions. */
#define SMPISIM_SHMEM_INTEGER(X, a, b) X(short, short, a, b) SMPISIM_SHMEM_SIGNED(X, a, b)
#define SMPISIM_SHMEM_REAL(X, a, b) \
  SMPISIM_SHMEM_INTEGER(X, a, b) SMPISIM_SHMEM_FLOATING(X, a, b) X(long double, longdouble, a, b)
#define SMPISIM_SHMEM_NUMBER(X, a, b) \
  SMPISIM_SHMEM_REAL(X, a, b) X(smpisim_complex_float, complexf, a, b) X(smpisim_complex_double, complexd, a, b)

/* Of the functions whose names give a size in bits. */
#define SMPISIM_SHMEM_SIZES(X) X(8) X(16) X(32) X(64) X(128)
/* clang-format on */

__extension__ typedef float _Complex smpisim_complex_float;
__extension__ typedef double _Complex smpisim_complex_double;
