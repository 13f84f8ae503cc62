/* For programs that check the bindings. Errors are returned, so that a wrong one is reported as a false claim. */
#ifndef CHECKS_H
#define CHECKS_H

#include <stdlib.h>
#include <string.h>

#include "tests/runtime/programs/expect.h"

#define WORLD MPI_COMM_WORLD
#define OK(call) EXPECT((call) == MPI_SUCCESS)
#define FAILS(error_class, call) EXPECT((call) == (error_class))
/* The array begins with the listed ints. */
#define HOLDS(array, ...) EXPECT(memcmp(array, (int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__})) == 0)

static inline void begin(int ranks) {
  MPI_Init(NULL, NULL);
  EXPECT(world_size() == ranks);
  OK(MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN));
  OK(MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN));
}

/* `count` ints with a gap after each. */
static inline MPI_Datatype every_other_int(int count) {
  MPI_Datatype type;
  OK(MPI_Type_vector(count, 1, 2, MPI_INT, &type));
  OK(MPI_Type_commit(&type));
  return type;
}

/* Makes and frees objects, so that the memory and the handle of one that was wrongly destroyed are used again. */
static inline void churn(void) {
  MPI_Datatype types[8];
  for (int i = 0; i < 8; ++i) OK(MPI_Type_vector(1 + i, 3, 7, MPI_CHAR, &types[i]));
  for (int i = 0; i < 8; ++i) OK(MPI_Type_free(&types[i]));
}

static inline int count_in(const MPI_Status* status, MPI_Datatype type) {
  int count = -1;
  OK(MPI_Get_count(status, type, &count));
  return count;
}

#endif
