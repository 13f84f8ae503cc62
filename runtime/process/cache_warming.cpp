#include "runtime/process/cache_warming.hpp"

#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <unistd.h>

#include <cerrno>

#include "runtime/process/allocations.hpp"
#include "runtime/process/job.hpp"
#include "smpisim/mpi/rank.hpp"

namespace smpisim::runtime {
namespace {

constexpr std::size_t line_bytes = 64;

/// Loads those pages that are in memory, and returns false if the kernel does not know them all: a library may have
/// freed a block unseen.
bool load_resident_pages(Extent bytes) {
  static std::vector<unsigned char> is_resident;
  const auto page = static_cast<std::size_t>(getpagesize());
  const std::uintptr_t first = bytes.begin / page * page;
  is_resident.resize((bytes.end() - first + page - 1) / page);
  const int programs_errno = errno;
  const bool is_mapped = mincore(pointer_at<void>(first), bytes.end() - first, is_resident.data()) == 0;
  errno = programs_errno;
  for (std::size_t index = 0; is_mapped && index < is_resident.size(); ++index) {
    if (is_resident[index] % 2 == 0) continue;
    const std::uintptr_t end = std::min(first + (index + 1) * page, bytes.end());
    for (std::uintptr_t at = std::max(first + index * page, bytes.begin); at < end; at += line_bytes) {
      [[maybe_unused]] const char loaded = *pointer_at<const volatile char>(at);
    }
  }
  return is_mapped;
}

void fetch_into_cache(Extent bytes) {
  constexpr std::size_t worth_a_system_call = 16 << 10;
  // A page in memory may yet be closed to reading, or be unmapped by another thread.
  static const bool may_protect = Job::instance()->program().imports_any({"mprotect", "pkey_mprotect", "dlopen"});
  const bool may_load = !may_protect && __libc_single_threaded != 0;
  if (may_load && bytes.size >= worth_a_system_call && load_resident_pages(bytes)) return;
  // A prefetch cannot fault, but a busy processor drops many.
  constexpr int passes = 4;
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t at = 0; at < bytes.size; at += line_bytes) {
      __builtin_prefetch(pointer_at<void>(bytes.begin + at));
      asm volatile("");  // or the compiler may drop the loop
    }
  }
}

/// Neighbours are fetched as one.
void fetch_into_cache(const WorkingSet& set) {
  Extent run;
  for (const auto& [begin, size] : set.blocks()) {
    if (begin > run.end() + line_bytes) fetch_into_cache(std::exchange(run, {begin, 0}));
    run.size = std::max(run.size, begin + size - run.begin);
  }
  fetch_into_cache(run);
}

}  // namespace

void CacheWarmer::start(const Program& program, std::size_t ranks, std::size_t cache_bytes) {
  instance_ = new CacheWarmer{ranks, cache_bytes};
  follow_allocations(program);
}

void CacheWarmer::add_rank(Process& process) {
  const Job& job = *Job::instance();
  of(process).stack_top = address_of(__builtin_frame_address(0));
  for (const Module& module : job.program().modules()) {
    for (const Module::Segment& segment : module.segments()) {
      if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
      const Extent variables = module.extent_of(segment);
      set_of(process).add(job.images().in_rank(variables.begin, static_cast<std::size_t>(process.index())),
                          variables.size);
    }
  }
}

void CacheWarmer::before_burst(Process& process) {
  const smpisim::detail::CallBoundary& boundary = smpisim::detail::endpoint_of(process.rank()).boundary();
  site_ = address_of(boundary.last_call().where.address());
  const RankMemory& memory = of(process);
  const std::uintptr_t here = address_of(__builtin_frame_address(0));
  const Extent stack{here, memory.stack_top - std::min(here, memory.stack_top)};
  if (!boundary.is_in_burst() || !rule_.wants_warming(process.index(), site_, memory.set.bytes() + stack.size)) return;
  rule_.note_warming(process.index());
  fetch_into_cache(memory.set);
  fetch_into_cache(stack);
}

void CacheWarmer::after_burst(Process& process, double seconds) { rule_.note_burst(process.index(), site_, seconds); }

}  // namespace smpisim::runtime
