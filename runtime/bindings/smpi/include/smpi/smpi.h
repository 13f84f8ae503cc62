/* The path by which programs written for SMPI may include mpi.h. */
#include <mpi.h>
