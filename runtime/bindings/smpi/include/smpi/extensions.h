/* What programs written for SimGrid's SMPI use beside MPI: declared computation, sampled loops and shared allocation.
 * mpi.h includes this. A misuse ends the run with a message. */
#ifndef SMPISIM_SMPI_EXTENSIONS_H
#define SMPISIM_SMPI_EXTENSIONS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Computes on one core of the rank's host. */
void smpi_execute_flops(double flops);
void smpi_execute_flops_benched(double flops);
/* As if `seconds` had been measured: smpi/host-speed and smpi/cpu-threshold apply. */
void smpi_execute(double seconds);
/* For `seconds` at the speed of the rank's host. */
void smpi_execute_benched(double seconds);

/* The code from an end to the next begin is neither timed nor counted. */
void smpi_bench_end(void);
void smpi_bench_begin(void);

unsigned smpi_sleep(unsigned seconds);
int smpi_usleep(unsigned microseconds);

/* Memory whose contents are garbage, for all ranks share its pages. Of a partial allocation, only the `ranges` pairs of
 * a first and a past-the-last byte in `offsets` are shared. */
void* smpisim_shared_malloc(size_t bytes);
void* smpisim_partial_shared_malloc(size_t bytes, const size_t* offsets, int ranges);
void smpisim_shared_free(void* memory);
#define SMPI_SHARED_MALLOC(bytes) smpisim_shared_malloc(bytes)
#define SMPI_PARTIAL_SHARED_MALLOC(bytes, offsets, ranges) smpisim_partial_shared_malloc(bytes, offsets, ranges)
#define SMPI_SHARED_FREE(memory) smpisim_shared_free(memory)

/* Each stands for `for (init; condition; step)`. At most `limit` iterations run, from all of its range, and fewer once
 * the relative error of their mean is below `threshold`; all are charged. The GLOBAL forms share their samples among
 * ranks. */
#define SMPI_SAMPLE_LOCAL(init, condition, step, limit, threshold) \
  SMPI_SAMPLE_LOCAL_TAG(init, condition, step, limit, threshold, "")
#define SMPI_SAMPLE_GLOBAL(init, condition, step, limit, threshold) \
  SMPI_SAMPLE_GLOBAL_TAG(init, condition, step, limit, threshold, "")
#define SMPI_SAMPLE_LOCAL_TAG(init, condition, step, limit, threshold, tag) \
  SMPISIM_SAMPLE(SMPISIM_LOOP_NAME(__COUNTER__), init, condition, step, limit, threshold, tag, 0)
#define SMPI_SAMPLE_GLOBAL_TAG(init, condition, step, limit, threshold, tag) \
  SMPISIM_SAMPLE(SMPISIM_LOOP_NAME(__COUNTER__), init, condition, step, limit, threshold, tag, 1)

/* The statement that follows is skipped, and this much is charged for it. */
#define SMPI_SAMPLE_DELAY(seconds) for (smpi_execute(seconds); 0;)
#define SMPI_SAMPLE_FLOPS(flops) for (smpi_execute_flops(flops); 0;)

struct smpisim_sampler;
struct smpisim_sampler* smpisim_sample_begin(const char* file, int line, const char* tag, int is_global, long limit,
                                             double threshold);
/* 0 ends the loop, 1 runs the next iteration, and more skips one fewer than that many. */
size_t smpisim_sample_step(struct smpisim_sampler* sampler, size_t iterations);
void smpisim_sample_end(struct smpisim_sampler* sampler);

#pragma GCC visibility pop

struct smpisim_sampled_loop {
  struct smpisim_sampler* sampler;
  size_t iterations;
  size_t step_size;
  int pass;
};

static __inline__ void smpisim_leave_loop(struct smpisim_sampled_loop* loop) { smpisim_sample_end(loop->sampler); }

/* The first pass counts the iterations, and the second runs some. The cleanup also covers a return or a goto. */
#define SMPISIM_SAMPLE(loop, init, condition, step, limit, threshold, tag, is_global)                                 \
  for (struct smpisim_sampled_loop loop __attribute__((__cleanup__(                                                   \
           smpisim_leave_loop))) = {smpisim_sample_begin(__FILE__, __LINE__, tag, is_global, limit, threshold), 0, 0, \
                                    0};                                                                               \
       loop.pass < 2; ++loop.pass)                                                                                    \
    for (init; (condition) && (loop.pass == 0 || loop.step_size > 1 ||                                                \
                               (loop.step_size = smpisim_sample_step(loop.sampler, loop.iterations)) != 0);           \
         step)                                                                                                        \
      if (loop.pass == 0)                                                                                             \
        ++loop.iterations;                                                                                            \
      else if (loop.step_size > 1)                                                                                    \
        --loop.step_size;                                                                                             \
      else
#define SMPISIM_LOOP_NAME(number) SMPISIM_LOOP_NAME_OF(number)
#define SMPISIM_LOOP_NAME_OF(number) smpisim_loop_##number

#ifdef __cplusplus
}
#endif

#endif
