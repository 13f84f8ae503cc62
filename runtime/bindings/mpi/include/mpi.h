/* MPI 3.1 for programs that smpisim runs, in C89 and later and in C++. docs/mpi-functions.md lists the functions. */
#ifndef SMPISIM_MPI_H
#define SMPISIM_MPI_H

#include "smpisim_mpi_communication.h"
#include "smpisim_mpi_objects.h"
#include "smpisim_mpi_unsimulated.h"

/* Last, since it may use the rest. */
#include "smpi/extensions.h"

#endif
