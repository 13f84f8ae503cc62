/* Ends the run, naming the line, unless a condition holds. */
#pragma once

#include <mpi.h>
#include <stdio.h>

#define EXPECT(condition) \
  ((condition) ? 0 : (printf("%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), MPI_Abort(MPI_COMM_WORLD, 1)))
