#include "runtime/start/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>

#include "runtime/loader/module.hpp"

namespace smpisim::runtime {

void prepare_heap(std::size_t ranks) {
  constexpr std::size_t mebibyte = std::size_t{1} << 20;
  constexpr std::size_t huge_page = 2 * mebibyte;
  constexpr std::size_t least_ranks = 32;
  if (ranks < least_ranks) return;

  // A huge page is ten times cheaper than its small ones, but is committed whole. Bounding their total bounds the
  // waste when a program leaves most of its buffers untouched.
  const auto memory = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const std::size_t huge_bytes = std::min({ranks * 4 * mebibyte, memory / 16, 1024 * mebibyte});
  // Setting any limit stops malloc from raising this one by itself, and a block above it is mapped anew each time.
  const std::size_t largest_block = std::clamp(4096 * mebibyte / ranks, mebibyte / 8, 32 * mebibyte);
  mallopt(M_MMAP_THRESHOLD, static_cast<int>(largest_block));
  mallopt(M_TRIM_THRESHOLD, INT_MAX);

  // Only a request that the heap cannot serve makes it grow.
  const std::uintptr_t old_end = address_of(sbrk(0));
  mallopt(M_TOP_PAD, static_cast<int>(huge_bytes));
  std::array<void*, 256> probes{};
  for (void*& probe : probes) {
    if (address_of(sbrk(0)) == old_end) probe = std::malloc(largest_block / 2);
  }
  asm volatile("" : : "r"(probes.data()) : "memory");
  mallopt(M_TOP_PAD, huge_page);
  const std::uintptr_t first = (old_end + huge_page - 1) / huge_page * huge_page;
  const std::uintptr_t end = address_of(sbrk(0));
  if (end > first) madvise(pointer_at<void>(first), end - first, MADV_HUGEPAGE);
  for (void* probe : probes) std::free(probe);
}

}  // namespace smpisim::runtime
