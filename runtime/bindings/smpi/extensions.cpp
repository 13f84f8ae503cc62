// SMPI's own interfaces, for the running rank.
#include "smpi/extensions.h"

#include <unistd.h>

#include <cstdlib>
#include <new>
#include <vector>

#include "runtime/bindings/smpi/serve.hpp"
#include "runtime/process/job.hpp"
#include "runtime/process/kernel_calls.hpp"
#include "smpisim/mpi/regions.hpp"
#include "smpisim/mpi/sampling.hpp"
#include "smpisim/mpi/shared_allocation.hpp"

struct smpisim_sampler : smpisim::Sampler {
  using Sampler::Sampler;
};

namespace smpisim::runtime {
namespace {

template <class Flops>
void execute(const char* function, const void* caller, Flops flops_for) {
  serve(function,
        [&](Process& process) { block_on(process.rank().compute(flops_for(process.rank()), call_site(caller))); });
}

/// For work that reads real clocks and does not block.
template <class Action>
auto serve_outside_rank(const char* function, Action action) {
  return serve(function, [&](Process& process) {
    const OutsideRank outside;
    return action(process.rank());
  });
}

/// False on a thread that the program started.
bool is_in_shared_heap(const void* memory) {
  const Process* process = running_process();
  if (process == nullptr) return false;
  const std::uintptr_t address = address_of(memory);
  return smpisim::detail::SharedAllocations::heap_for(process->rank(), 0).find(address, address + 1) != nullptr;
}

template <auto release, class... More>
void release_either(void* memory, More... more) noexcept {
  if (!is_in_shared_heap(memory)) return release(memory, more...);
  serve_outside_rank("free", [=](Rank& rank) { shared_free(rank, memory); });
}

void* reallocate_unless_shared(void* memory, std::size_t bytes) noexcept {
  if (!is_in_shared_heap(memory)) return std::realloc(memory, bytes);
  refuse_call("realloc", __builtin_return_address(0), "a block from SMPI_SHARED_MALLOC cannot change its size");
}

template <auto release, class... More>
void extend_release(const char* symbol) {
  const Job& job = *Job::instance();
  if (job.is_in_program(reinterpret_cast<const void*>(release))) return;  // each rank has its own allocator
  job.rebind(symbol, reinterpret_cast<const void*>(&release_either<release, More...>));
}

/// Lets `free` and `delete` take shared allocations. Done at the first of those, it costs other programs nothing.
void extend_allocator() {
  static bool is_done = false;
  if (std::exchange(is_done, true)) return;
  using Plain = void (*)(void*) noexcept;
  using Sized = void (*)(void*, std::size_t) noexcept;
  extend_release<&std::free>("free");
  extend_release<static_cast<Plain>(&::operator delete)>("_ZdlPv");
  extend_release<static_cast<Plain>(&::operator delete[])>("_ZdaPv");
  extend_release<static_cast<Sized>(&::operator delete), std::size_t>("_ZdlPvm");
  extend_release<static_cast<Sized>(&::operator delete[]), std::size_t>("_ZdaPvm");
  Job::instance()->rebind("realloc", reinterpret_cast<const void*>(&reallocate_unless_shared));
}

template <class... Ranges>
void* allocate_shared(Rank& rank, std::size_t bytes, Ranges... shared) {
  const Unmeasured unmeasured{rank};
  extend_allocator();
  return shared_malloc(rank, bytes, std::move(shared)...);
}

}  // namespace

extern "C" {

void smpi_execute_flops(double flops) {
  execute(__func__, __builtin_return_address(0), [=](Rank& /*rank*/) { return flops; });
}

void smpi_execute_flops_benched(double flops) {
  execute(__func__, __builtin_return_address(0), [=](Rank& /*rank*/) { return flops; });
}

void smpi_execute(double seconds) {
  execute(__func__, __builtin_return_address(0),
          [=](Rank& rank) { return rank.simulation().pricing().flops_of(seconds); });
}

void smpi_execute_benched(double seconds) {
  execute(__func__, __builtin_return_address(0), [=](Rank& rank) { return seconds * rank.host().speed(); });
}

void smpi_bench_end() {
  serve(__func__, [where = call_site(__builtin_return_address(0))](Process& process) {
    block_on(smpisim::detail::endpoint_of(process.rank()).boundary().call(Call{calls::counters, where}, nothing()));
    const OutsideRank outside;
    set_measured(process.rank(), false);
  });
}

void smpi_bench_begin() {
  serve(__func__, [](Process& process) {
    const OutsideRank outside;
    set_measured(process.rank(), process.phase() == Phase::initialised);
  });
}

unsigned smpi_sleep(unsigned seconds) { return sleep(seconds); }
int smpi_usleep(unsigned microseconds) { return usleep(microseconds); }

void* smpisim_shared_malloc(size_t bytes) {
  return serve_outside_rank("SMPI_SHARED_MALLOC", [=](Rank& rank) { return allocate_shared(rank, bytes); });
}

void* smpisim_partial_shared_malloc(size_t bytes, const size_t* offsets, int ranges) {
  return serve_outside_rank("SMPI_PARTIAL_SHARED_MALLOC", [=](Rank& rank) {
    if (ranges < 0 || (ranges > 0 && offsets == nullptr)) {
      throw_usage_error(Misuse::argument, rank.name(), ": there is no array of ", ranges, " ranges");
    }
    std::vector<SharedRange> shared(static_cast<std::size_t>(ranges));
    for (std::size_t i = 0; i < shared.size(); ++i) shared[i] = {offsets[2 * i], offsets[2 * i + 1]};
    return allocate_shared(rank, bytes, std::move(shared));
  });
}

void smpisim_shared_free(void* memory) {
  const Process& process = current_process();
  if (!Job::instance()->is_variable(process, memory) && !is_in_shared_heap(memory)) return std::free(memory);
  serve_outside_rank("SMPI_SHARED_FREE", [=](Rank& rank) { shared_free(rank, memory); });
}

smpisim_sampler* smpisim_sample_begin(const char* file, int line, const char* tag, int is_global, long limit,
                                      double threshold) {
  return serve_outside_rank("SMPI_SAMPLE", [=](Rank& rank) {
    const SampleRule rule{limit, threshold, is_global != 0, tag != nullptr ? tag : ""};
    return new smpisim_sampler{rank, rule, {file, static_cast<std::uint32_t>(line)}};
  });
}

size_t smpisim_sample_step(smpisim_sampler* sampler, size_t iterations) {
  return serve_outside_rank("SMPI_SAMPLE", [=](Rank& /*rank*/) { return sampler->step(iterations); });
}

void smpisim_sample_end(smpisim_sampler* sampler) {
  serve_outside_rank("SMPI_SAMPLE", [=](Rank& /*rank*/) { delete sampler; });
}

}  // extern "C"

}  // namespace smpisim::runtime
