// The symmetric heap of all PEs. Each allocation is one block with an equal piece for every PE, so the heap has no size
// to configure, an access is checked against its own allocation, and pages that are never written take no memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <new>

#include "smpisim/base/sparse_array.hpp"

namespace smpisim::shmem {

class SymmetricHeap {
 public:
  struct Block {
    [[nodiscard]] std::uintptr_t piece(int pe) const { return first + static_cast<std::size_t>(pe) * stride; }

    std::unique_ptr<detail::SparseArray<std::byte>> memory;
    std::uintptr_t first;
    std::uintptr_t end;
    std::size_t stride;
    std::size_t bytes;  // of each piece
  };

  /// Zeros, or null if there is no room. `alignment` is a power of two.
  const Block* allocate(int pes, std::size_t bytes, std::size_t alignment) {
    constexpr std::size_t largest = std::size_t{1} << 56U;
    alignment = std::max(alignment, alignof(std::max_align_t));
    if (bytes > largest || alignment > largest) return nullptr;
    // The spare byte keeps the end of one piece from being the start of the next.
    const std::size_t stride = (bytes + alignment) & ~(alignment - 1);
    if (stride > largest / static_cast<std::size_t>(pes)) return nullptr;
    const std::size_t total = stride * static_cast<std::size_t>(pes);
    try {
      auto memory = std::make_unique<detail::SparseArray<std::byte>>(total + alignment);
      const std::uintptr_t first = (reinterpret_cast<std::uintptr_t>(&(*memory)[0]) + alignment - 1) & ~(alignment - 1);
      return &(blocks_[first + total] = {std::move(memory), first, first + total, stride, bytes});
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }

  void free(const Block& block) { blocks_.erase(std::uintptr_t{block.end}); }

  /// The block that `address` lies in, or null.
  [[nodiscard]] const Block* find(std::uintptr_t address) const {
    const auto found = blocks_.upper_bound(address);
    return found != blocks_.end() && found->second.first <= address ? &found->second : nullptr;
  }

 private:
  std::map<std::uintptr_t, Block> blocks_;  // by their ends
};

}  // namespace smpisim::shmem
