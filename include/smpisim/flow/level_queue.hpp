// Resources in rough order of level, in O(1) a step. The order only saves work, so it need not be exact.
// Levels within 1.6% share a bin, and leave it in the order in which they came, which is kind to the cache.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "smpisim/base/sparse_array.hpp"
#include "smpisim/flow/flow.hpp"

namespace smpisim::detail {

class LevelQueue {
 public:
  [[nodiscard]] bool empty() const { return occupied_words_ == 0; }

  void push(double level, ResourceId resource) {
    const unsigned index = bin_of(level);
    Bin& bin = bins_[index];
    const auto added = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back({resource, 0});
    std::uint64_t& word = occupied_[index / 64];
    const std::uint64_t bit = std::uint64_t{1} << index % 64;
    ((word & bit) == 0 ? bin.first : nodes_[bin.last].next) = added;
    bin.last = added;
    word |= bit;
    occupied_words_ |= std::uint64_t{1} << index / 64;
  }

  ResourceId pop() {
    const auto lowest_word = static_cast<unsigned>(std::countr_zero(occupied_words_));
    std::uint64_t& word = occupied_[lowest_word];
    Bin& bin = bins_[lowest_word * 64 + static_cast<unsigned>(std::countr_zero(word))];
    const Node node = nodes_[bin.first];
    if (bin.first == bin.last) {
      word &= word - 1;
      if (word == 0) occupied_words_ &= occupied_words_ - 1;
      if (empty()) nodes_.clear();
    }
    bin.first = node.next;
    return node.resource;
  }

 private:
  struct Bin {
    std::uint32_t first;
    std::uint32_t last;
  };
  struct Node {
    ResourceId resource;
    std::uint32_t next;
  };

  static constexpr unsigned bin_count = 64 * 64;

  /// The exponent and the first six bits of the mantissa.
  static unsigned bin_of(double level) {
    constexpr unsigned dropped_bits = 52 - 6;
    const double clamped = std::min(std::max(0x1p-20, level), 0x1.ffp43);
    return static_cast<unsigned>((std::bit_cast<std::uint64_t>(clamped) - std::bit_cast<std::uint64_t>(0x1p-20)) >>
                                 dropped_bits);
  }

  std::uint64_t occupied_words_ = 0;
  std::array<std::uint64_t, bin_count / 64> occupied_{};
  SparseArray<Bin> bins_{bin_count};
  std::vector<Node> nodes_;
};

}  // namespace smpisim::detail
