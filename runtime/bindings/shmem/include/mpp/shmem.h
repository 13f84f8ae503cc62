/* Where programs written for SGI's and Cray's SHMEM look for it. */
#pragma once

#include "../shmem.h"
