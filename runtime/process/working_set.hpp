// All ranks share one real core, so each finds the caches as the others left them. These say what a rank would have
// had in a cache of its own, and when it is worth fetching that before the meter starts.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace smpisim::runtime {

/// The blocks of memory that one rank holds. Keeping it up to date is on that rank's bill, hence the two limits.
class WorkingSet {
 public:
  struct Block {
    std::uintptr_t begin;
    std::size_t size;
  };

  static constexpr std::size_t least_bytes = 1024;
  /// A rank that ever has more is no longer followed.
  static constexpr std::size_t most_blocks = 1024;

  void add(std::uintptr_t begin, std::size_t size) {
    if (size < least_bytes || begin == 0 || is_lost_) return;
    remove(begin);  // a library may have freed it unseen
    blocks_.insert(first_from(begin), {begin, size});
    bytes_ += size;
    is_lost_ = blocks_.size() > most_blocks;
    if (is_lost_) blocks_ = {};
  }

  void remove(std::uintptr_t begin) {
    const auto found = first_from(begin);
    if (found == blocks_.end() || found->begin != begin) return;
    bytes_ -= found->size;
    blocks_.erase(found);
  }

  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
  [[nodiscard]] std::size_t bytes() const { return is_lost_ ? SIZE_MAX / 2 : bytes_; }

 private:
  std::vector<Block>::iterator first_from(std::uintptr_t begin) {
    return std::ranges::lower_bound(blocks_, begin, {}, &Block::begin);
  }

  std::vector<Block> blocks_;
  std::size_t bytes_ = 0;
  bool is_lost_ = false;
};

/// Learns how long the bursts are that follow each call site. One too short to read a working set does not need it, and
/// warming for it would take many times as long as the burst.
class WarmingRule {
 public:
  explicit WarmingRule(std::size_t cache_bytes) : cache_bytes_{cache_bytes} {}

  void note_burst(int rank, std::uintptr_t site, double seconds) {
    double& usual = usual_seconds_[slot_of(site)];
    usual += (seconds - usual) / 4;
    if (seconds >= harmless_seconds) cache_holder_ = rank;
  }

  [[nodiscard]] bool wants_warming(int rank, std::uintptr_t site, std::size_t bytes) const {
    const double reading = std::max(static_cast<double>(bytes) * seconds_per_byte, harmless_seconds);
    return rank != cache_holder_ && bytes <= cache_bytes_ && usual_seconds_[slot_of(site)] >= reading;
  }

  void note_warming(int rank) { cache_holder_ = rank; }

 private:
  static constexpr double harmless_seconds = 1e-6;    ///< a shorter burst moves too little to matter
  static constexpr double seconds_per_byte = 25e-12;  ///< about what a core takes to work through data in its cache
  static constexpr int slot_bits = 12;

  static std::size_t slot_of(std::uintptr_t site) { return site * 0x9E3779B97F4A7C15U >> (64 - slot_bits); }

  std::size_t cache_bytes_;
  int cache_holder_ = -1;
  std::array<double, std::size_t{1} << slot_bits> usual_seconds_{};
};

}  // namespace smpisim::runtime
