/* Datatypes, packing, statuses and local reductions, on one rank. */
#include <complex.h>
#include <stdbool.h>
#include <stddef.h>

#include "tests/bindings/checks.h"

static void check_predefined(MPI_Datatype type, const char* name, size_t extent) {
  char found[MPI_MAX_OBJECT_NAME];
  int length, count;
  MPI_Aint lb, span;
  MPI_Datatype row, inner;
  OK(MPI_Type_get_name(type, found, &length));
  OK(MPI_Type_get_extent(type, &lb, &span));
  EXPECT(strcmp(found, name) == 0 && lb == 0 && span == (MPI_Aint)extent);
  OK(MPI_Type_contiguous(2, type, &row));
  OK(MPI_Type_get_contents(row, 1, 0, 1, &count, NULL, &inner));
  EXPECT(count == 2 && inner == type);
  FAILS(MPI_ERR_TYPE, MPI_Type_free(&inner));
  OK(MPI_Type_free(&row));
}

#define IS(type, c_type) check_predefined(type, #type, sizeof(c_type))
#define PAIR(type, c_type)                      \
  check_predefined(type, #type, sizeof(struct { \
                     c_type value;              \
                     int index;                 \
                   }))

static void predefined_types_match_their_c_types(void) {
  IS(MPI_CHAR, char), IS(MPI_BYTE, char), IS(MPI_PACKED, char), IS(MPI_WCHAR, wchar_t), IS(MPI_SHORT, short);
  IS(MPI_INT, int), IS(MPI_UNSIGNED, int), IS(MPI_LONG, long), IS(MPI_UNSIGNED_LONG_LONG, long long);
  IS(MPI_FLOAT, float), IS(MPI_DOUBLE, double), IS(MPI_LONG_DOUBLE, long double), IS(MPI_C_BOOL, bool);
  IS(MPI_INT8_T, int8_t), IS(MPI_INT64_T, int64_t), IS(MPI_UINT16_T, uint16_t), IS(MPI_UINT64_T, uint64_t);
  IS(MPI_AINT, MPI_Aint), IS(MPI_OFFSET, MPI_Offset), IS(MPI_COUNT, MPI_Count), IS(MPI_INTEGER, MPI_Fint);
  IS(MPI_C_DOUBLE_COMPLEX, double complex), IS(MPI_CXX_FLOAT_COMPLEX, float complex), IS(MPI_2REAL, float[2]);
  IS(MPI_LONG_LONG, long long), IS(MPI_C_FLOAT_COMPLEX, float complex);
  IS(MPI_DOUBLE_PRECISION, double), IS(MPI_INTEGER2, short), IS(MPI_COMPLEX32, long double complex);
  PAIR(MPI_2INT, int), PAIR(MPI_SHORT_INT, short), PAIR(MPI_DOUBLE_INT, double), PAIR(MPI_LONG_DOUBLE_INT, long double);
}

/* The ints that one element picks out of 0, 1, 2 and so on. Frees the type. */
static const int* picked_by(MPI_Datatype type, int expected_count) {
  static int source[32], packed[32];
  int position = 0;
  for (int i = 0; i < 32; ++i) source[i] = i;
  FAILS(MPI_ERR_TYPE, MPI_Pack(source, 1, type, packed, sizeof packed, &position, WORLD));
  OK(MPI_Type_commit(&type));
  OK(MPI_Pack(source, 1, type, packed, sizeof packed, &position, WORLD));
  EXPECT(position == expected_count * (int)sizeof(int));
  OK(MPI_Type_free(&type));
  return packed;
}

static void constructors_pick_the_right_elements(void) {
  const int lengths[] = {2, 1}, places[] = {4, 1}, sizes[] = {3, 4}, two_by_two[] = {2, 2}, starts[] = {1, 1};
  const MPI_Aint offsets[] = {16, 4};
  MPI_Datatype type;
  OK(MPI_Type_hvector(2, 2, 12, MPI_INT, &type));
  HOLDS(picked_by(type, 4), 0, 1, 3, 4);
  OK(MPI_Type_indexed(2, lengths, places, MPI_INT, &type));
  HOLDS(picked_by(type, 3), 4, 5, 1);
  OK(MPI_Type_create_hindexed(2, lengths, offsets, MPI_INT, &type));
  HOLDS(picked_by(type, 3), 4, 5, 1);
  OK(MPI_Type_create_indexed_block(2, 2, places, MPI_INT, &type));
  HOLDS(picked_by(type, 4), 4, 5, 1, 2);
  OK(MPI_Type_create_hindexed_block(2, 1, offsets, MPI_INT, &type));
  HOLDS(picked_by(type, 2), 4, 1);
  OK(MPI_Type_create_subarray(2, sizes, two_by_two, starts, MPI_ORDER_C, MPI_INT, &type));
  HOLDS(picked_by(type, 4), 5, 6, 9, 10);
  OK(MPI_Type_create_subarray(2, sizes, two_by_two, starts, MPI_ORDER_FORTRAN, MPI_INT, &type));
  HOLDS(picked_by(type, 4), 4, 5, 7, 8);
  OK(MPI_Type_create_darray(4, 1, 2, sizes, (int[]){MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC},
                            (int[]){MPI_DISTRIBUTE_DFLT_DARG, 1}, two_by_two, MPI_ORDER_C, MPI_INT, &type));
  HOLDS(picked_by(type, 4), 1, 3, 5, 7);
  FAILS(MPI_ERR_COUNT, MPI_Type_indexed(-1, lengths, places, MPI_INT, &type));
  FAILS(MPI_ERR_ARG, MPI_Type_indexed(2, NULL, places, MPI_INT, &type));
  FAILS(MPI_ERR_ARG, MPI_Type_create_subarray(2, sizes, two_by_two, starts, 7, MPI_INT, &type));
}

static void bounds_and_contents_are_reported(void) {
  MPI_Datatype inner = every_other_int(2), marked, members[3], huge;
  MPI_Aint lb, extent, ub, addresses[3];
  MPI_Count large;
  int integers[4], counts[3], combiner, size;
  OK(MPI_Type_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){-4, 0, 20}, (MPI_Datatype[]){MPI_LB, inner, MPI_UB}, &marked));
  OK(MPI_Type_free(&inner));
  OK(MPI_Type_lb(marked, &lb));
  OK(MPI_Type_ub(marked, &ub));
  OK(MPI_Type_extent(marked, &extent));
  EXPECT(lb == -4 && ub == 20 && extent == 24);
  OK(MPI_Type_get_true_extent(marked, &lb, &extent));
  EXPECT(lb == 0 && extent == 12);
  OK(MPI_Type_get_envelope(marked, &counts[0], &counts[1], &counts[2], &combiner));
  HOLDS(counts, 4, 3, 3);
  FAILS(MPI_ERR_ARG, MPI_Type_get_contents(marked, 3, 3, 3, integers, addresses, members));
  OK(MPI_Type_get_contents(marked, 4, 3, 3, integers, addresses, members));
  OK(MPI_Type_size(members[1], &size));
  EXPECT(combiner == MPI_COMBINER_STRUCT && members[0] == MPI_LB && size == 8 && addresses[2] == 20);
  OK(MPI_Type_free(&members[1]));

  OK(MPI_Type_contiguous(1 << 30, MPI_DOUBLE, &huge));
  OK(MPI_Type_size(huge, &size));
  OK(MPI_Type_size_x(huge, &large));
  EXPECT(size == MPI_UNDEFINED && large == 1LL << 33);
  OK(MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &huge));
  EXPECT(huge == MPI_REAL8);
}

static void bottom_takes_absolute_addresses(void) {
  int first = 1, second = 2, out[2];
  MPI_Aint addresses[2];
  MPI_Datatype both;
  OK(MPI_Get_address(&second, &addresses[0]));
  OK(MPI_Address(&first, &addresses[1]));
  OK(MPI_Type_create_hindexed_block(2, 1, addresses, MPI_INT, &both));
  OK(MPI_Type_commit(&both));
  OK(MPI_Sendrecv(MPI_BOTTOM, 1, both, 0, 0, out, 2, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE));
  HOLDS(out, 2, 1);
  FAILS(MPI_ERR_BUFFER, MPI_Send(NULL, 1, MPI_INT, 0, 0, WORLD));
}

static void external32_is_big_endian_with_fixed_sizes(void) {
  struct Mixed {
    long integer;
    short small;
    long double real;
  } in = {-2, 0x0102, 1.5L}, out = {0, 0, 0};
  const unsigned char expected[22] = {0xff, 0xff, 0xff, 0xfe, 1, 2, 0x3f, 0xff, 0x80};
  unsigned char packed[22];
  MPI_Aint position = 0, size;
  MPI_Datatype type;
  OK(MPI_Type_create_struct(3, (int[]){1, 1, 1},
                            (MPI_Aint[]){0, offsetof(struct Mixed, small), offsetof(struct Mixed, real)},
                            (MPI_Datatype[]){MPI_LONG, MPI_SHORT, MPI_LONG_DOUBLE}, &type));
  OK(MPI_Type_commit(&type));
  OK(MPI_Pack_external_size("external32", 3, type, &size));
  FAILS(MPI_ERR_TRUNCATE, MPI_Pack_external("external32", &in, 1, type, packed, 21, &position));
  FAILS(MPI_ERR_UNSUPPORTED_DATAREP, MPI_Pack_external("native", &in, 1, type, packed, 22, &position));
  OK(MPI_Pack_external("external32", &in, 1, type, packed, 22, &position));
  EXPECT(size == 66 && position == 22 && memcmp(packed, expected, 22) == 0);
  position = 0;
  OK(MPI_Unpack_external("external32", packed, 22, &position, &out, 1, type));
  EXPECT(out.integer == -2 && out.small == 0x0102 && out.real == 1.5L);
}

static void statuses_count_whole_and_partial_elements(void) {
  MPI_Datatype pair = every_other_int(2);
  MPI_Status status, copy;
  MPI_Fint fortran[MPI_F_STATUS_SIZE];
  MPI_Count large;
  int elements;
  OK(MPI_Status_set_elements(&status, pair, 3));
  OK(MPI_Get_elements(&status, pair, &elements));
  EXPECT(elements == 3 && count_in(&status, pair) == MPI_UNDEFINED && count_in(&status, MPI_INT) == 3);
  OK(MPI_Status_set_elements_x(&status, MPI_INT, 1LL << 40));
  OK(MPI_Status_c2f(&status, fortran));
  OK(MPI_Status_f2c(fortran, &copy));
  OK(MPI_Get_elements(&copy, MPI_INT, &elements));
  OK(MPI_Get_elements_x(&copy, MPI_INT, &large));
  EXPECT(elements == MPI_UNDEFINED && large == 1LL << 40);
}

static int reduced(MPI_Op op) {
  const int left = 6;
  int right = 3;
  OK(MPI_Reduce_local(&left, &right, 1, MPI_INT, op));
  return right;
}

static void each_operation_is_the_one_named(void) {
  const int results[] = {reduced(MPI_SUM), reduced(MPI_PROD), reduced(MPI_MIN),  reduced(MPI_MAX), reduced(MPI_LAND),
                         reduced(MPI_LOR), reduced(MPI_LXOR), reduced(MPI_BAND), reduced(MPI_BOR), reduced(MPI_BXOR)};
  int low[] = {5, 1}, high[] = {5, 1};
  double real = 1;
  HOLDS(results, 9, 18, 3, 6, 1, 1, 0, 2, 7, 5);
  OK(MPI_Reduce_local((int[]){4, 2}, low, 1, MPI_2INT, MPI_MINLOC));
  OK(MPI_Reduce_local((int[]){4, 2}, high, 1, MPI_2INT, MPI_MAXLOC));
  EXPECT(low[1] == 2 && high[1] == 1);
  FAILS(MPI_ERR_OP, MPI_Reduce_local((double[]){1}, &real, 1, MPI_DOUBLE, MPI_BAND));
  FAILS(MPI_ERR_OP, MPI_Reduce_local((double[]){1}, &real, 1, MPI_DOUBLE, MPI_REPLACE));
}

int main(void) {
  begin(1);
  predefined_types_match_their_c_types();
  constructors_pick_the_right_elements();
  bounds_and_contents_are_reported();
  bottom_takes_absolute_addresses();
  external32_is_big_endian_with_fixed_sizes();
  statuses_count_whole_and_partial_elements();
  each_operation_is_the_one_named();
  return MPI_Finalize();
}
