// The events that fire in this instant, first in, first out.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "smpisim/kernel/event_queue.hpp"

namespace smpisim {

class ReadyQueue {
 public:
  struct Entry {
    Callback* callback;
    std::uint32_t strand;  ///< the number of the strand that it resumes
  };

  [[nodiscard]] bool empty() const { return next_ == entries_.size(); }
  [[nodiscard]] std::span<const Entry> waiting() const { return std::span{entries_}.subspan(next_); }

  void push(Callback& callback, std::uint32_t strand) { entries_.push_back({&callback, strand}); }

  Callback& pop() {
    Callback& callback = *entries_[next_++].callback;
    if (empty()) {
      entries_.clear();
      next_ = 0;
    }
    return callback;
  }

  /// Puts a long queue in the order of its strands, which is their order in memory. Left alone, a pattern such as
  /// recursive doubling shuffles its ranks further at each step, until every one of them misses the cache.
  void sort_if_long() {
    if (entries_.size() >= sort_threshold) [[unlikely]] {
      sort_by_strand();
    }
  }

 private:
  static constexpr std::size_t sort_threshold = 8192;
  static constexpr unsigned digit_bits = 11;

  [[gnu::noinline]] void sort_by_strand() {
    std::uint32_t all_bits = 0;
    for (const Entry& entry : entries_) all_bits |= entry.strand;
    std::vector<Entry> sorted(entries_.size());
    for (unsigned shift = 0; shift < 32 && all_bits >> shift != 0; shift += digit_bits) {
      std::array<std::uint32_t, (1U << digit_bits) + 1> starts{};
      const auto digit = [shift](const Entry& entry) { return (entry.strand >> shift) % (1U << digit_bits); };
      for (const Entry& entry : entries_) ++starts[digit(entry) + 1];
      for (std::size_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
      for (const Entry& entry : entries_) sorted[starts[digit(entry)]++] = entry;
      entries_.swap(sorted);
    }
  }

  std::vector<Entry> entries_;
  std::size_t next_ = 0;
};

}  // namespace smpisim
