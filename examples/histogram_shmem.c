/* A plain OpenSHMEM program: a histogram whose bins are spread over the PEs and filled by remote atomics.

     smpisim-cc histogram_shmem.c -o histogram && smpisim run -np 64 ./histogram */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>

enum { kBinsPerPe = 16, kSamplesPerPe = 1000 };

/* Global variables are symmetric, as is what shmem_malloc gives. */
static long own_total, total;
static long work[SHMEM_REDUCE_MIN_WRKDATA_SIZE];
static long sync_array[SHMEM_REDUCE_SYNC_SIZE];

int main(void) {
  for (int i = 0; i < SHMEM_REDUCE_SYNC_SIZE; ++i) sync_array[i] = SHMEM_SYNC_VALUE;
  shmem_init();
  const int pes = shmem_n_pes();
  long* bins = shmem_malloc(kBinsPerPe * sizeof *bins);
  for (int i = 0; i < kBinsPerPe; ++i) bins[i] = 0;
  shmem_barrier_all();

  srand((unsigned)shmem_my_pe() + 1);
  for (int i = 0; i < kSamplesPerPe; ++i) {
    const int bin = rand() % (pes * kBinsPerPe);
    shmem_long_atomic_inc(&bins[bin % kBinsPerPe], bin / kBinsPerPe);
    if (i % 8 == 7) shmem_quiet(); /* keeps a few in flight at a time */
  }
  shmem_barrier_all();

  for (int i = 0; i < kBinsPerPe; ++i) own_total += bins[i];
  shmem_long_sum_to_all(&total, &own_total, 1, 0, 0, pes, work, sync_array);
  if (shmem_my_pe() == 0) {
    printf("%ld samples in %d bins; the last bin has %ld\n", total, pes * kBinsPerPe,
           shmem_long_g(&bins[kBinsPerPe - 1], pes - 1));
  }
  shmem_free(bins);
  shmem_finalize();
  return 0;
}
