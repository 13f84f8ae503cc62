// The shared allocations of all ranks, whose contents are garbage.
//
// Those that are shared as a whole also share addresses: the k-th block of a size class is the same for every rank. A
// further rank thus costs no mapping, page table or page fault. One rank's blocks never overlap.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "smpisim/measure/folded_memory.hpp"

namespace smpisim {

/// The bytes or elements from `begin` up to, but not including, `end`.
struct SharedRange {
  std::size_t begin;
  std::size_t end;
};

namespace detail {

class SharedHeap {
 public:
  static constexpr std::size_t largest_allocation = std::size_t{1} << 41U;

  struct Mapping {
    std::span<std::byte> memory;
    bool is_whole;
    std::vector<SharedRange> shared{};  ///< of a partial one: in order, and apart
  };

  SharedHeap() = default;
  ~SharedHeap() {
    for (const auto& [end, mapping] : mappings_) FoldedMemory::release(mapping.memory);
  }

  [[nodiscard]] FoldedMemory& memory() { return memory_; }

  void* allocate(std::uint32_t rank, std::size_t bytes) {
    const auto size_class = static_cast<std::uint32_t>(std::bit_width(std::max(bytes, least_block) - 1));
    Holding& holding = holdings_[{rank, size_class}];
    std::byte* block = nullptr;
    if (holding.freed.empty()) {
      std::vector<std::byte*>& blocks = blocks_.at(size_class);
      if (holding.taken == blocks.size()) add_blocks(blocks, std::size_t{1} << size_class);
      block = blocks[holding.taken++];
    } else {
      block = holding.freed.back();
      holding.freed.pop_back();
    }
    live_[{rank, address_of(block)}] = &holding;
    return block;
  }

  /// `shared` may be in any order and may overlap, but lies within `bytes`.
  void* allocate(std::uint32_t rank, std::size_t bytes, std::vector<SharedRange> shared) {
    shared = merged(std::move(shared));
    if (bytes == 0 || (shared.size() == 1 && shared[0].end - shared[0].begin == bytes)) return allocate(rank, bytes);
    std::byte* const begin = map(bytes, false, std::move(shared));
    live_[{rank, address_of(begin)}] = nullptr;
    return begin;
  }

  /// Returns false if `rank` holds no such allocation.
  bool free(std::uint32_t rank, void* block) {
    const auto found = live_.find({rank, address_of(block)});
    if (found == live_.end()) return false;
    if (Holding* holding = found->second) {
      holding->freed.push_back(static_cast<std::byte*>(block));
    } else {
      FoldedMemory::release(mappings_.extract(mappings_.upper_bound(address_of(block))).mapped().memory);
    }
    live_.erase(found);
    return true;
  }

  /// The mapping that holds all addresses from `begin` up to `end`, or null.
  [[nodiscard]] const Mapping* find(std::uintptr_t begin, std::uintptr_t end) const {
    const auto found = mappings_.upper_bound(begin);
    const bool holds = found != mappings_.end() && address_of(found->second.memory.data()) <= begin;
    return holds && end <= found->first ? &found->second : nullptr;
  }

  static std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

  static std::vector<SharedRange> merged(std::vector<SharedRange> ranges) {
    std::sort(ranges.begin(), ranges.end(), [](SharedRange a, SharedRange b) { return a.begin < b.begin; });
    std::vector<SharedRange> apart;
    for (const SharedRange range : ranges) {
      if (!apart.empty() && range.begin <= apart.back().end) {
        apart.back().end = std::max(apart.back().end, range.end);
      } else if (range.begin < range.end) {
        apart.push_back(range);
      }
    }
    return apart;
  }

 private:
  static constexpr std::size_t least_block = 64;

  /// One rank's use of one size class.
  struct Holding {
    std::size_t taken = 0;
    std::vector<std::byte*> freed;
  };

  void add_blocks(std::vector<std::byte*>& blocks, std::size_t block_bytes) {
    const std::size_t bytes = std::max(block_bytes, FoldedMemory::least_fold);
    std::byte* const begin = map(bytes, true, {{0, bytes}});
    for (std::size_t offset = 0; offset < bytes; offset += block_bytes) blocks.push_back(begin + offset);
  }

  std::byte* map(std::size_t bytes, bool is_whole, std::vector<SharedRange> shared) {
    const std::span<std::byte> reserved = FoldedMemory::reserve(bytes);
    try {
      for (const auto [begin, end] : shared) memory_.fold(reserved.subspan(begin, end - begin));
    } catch (const Error&) {
      FoldedMemory::release(reserved);
      throw;
    }
    mappings_.emplace(address_of(reserved.data()) + bytes, Mapping{reserved, is_whole, std::move(shared)});
    return reserved.data();
  }

  FoldedMemory memory_;
  std::map<std::uintptr_t, Mapping> mappings_;  // by their ends
  std::array<std::vector<std::byte*>, std::bit_width(largest_allocation)> blocks_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Holding> holdings_;  // by rank and size class
  std::map<std::pair<std::uint32_t, std::uintptr_t>, Holding*> live_;    // null for a partial one
};

}  // namespace detail

}  // namespace smpisim
