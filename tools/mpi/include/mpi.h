/* MPI 3.1 for programs that smpisim runs, in C89 and later and in C++. docs/mpi-functions.md lists the functions. */
#ifndef SMPISIM_MPI_H
#define SMPISIM_MPI_H

#include "smpisim_mpi_types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each function also has its profiling name: MPI_Send and PMPI_Send. */
#define SMPISIM_RETURNS(type, name, parameters)                    \
  __attribute__((__visibility__("default"))) type name parameters; \
  __attribute__((__visibility__("default"))) type P##name parameters
#define SMPISIM_CALL(name, parameters) SMPISIM_RETURNS(int, name, parameters)
#define SMPISIM_UNSIMULATED(name, parameters) SMPISIM_CALL(name, parameters)

#include "smpisim_mpi_communication.h"
#include "smpisim_mpi_objects.h"
#include "smpisim_mpi_unsimulated.h"

#undef SMPISIM_RETURNS
#undef SMPISIM_CALL
#undef SMPISIM_UNSIMULATED

#ifdef __cplusplus
}
#endif

#include "smpi/extensions.h"

#endif
