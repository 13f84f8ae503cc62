// With thousands of ranks, each switch lands on a stack that has left the caches and the TLB, which costs more than
// all else in an MPI call. Ranks mostly take their turns in the same order as before, so the stacks of those that
// followed this one last time are fetched ahead. A wrong guess costs only the fetch.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace smpisim::runtime {

class TurnForecast {
 public:
  explicit TurnForecast(std::size_t ranks)
      : stacks_(ranks > most_cached_ranks ? std::bit_ceil(2 * ranks) : 0), latest_turn_(ranks) {}

  /// `rank`, whose stack is in use from `stack` upwards, is about to run.
  [[gnu::always_inline]] void begin_turn(std::size_t rank, const void* stack) {
    if (stacks_.empty()) return;
    const std::uint32_t before = std::exchange(latest_turn_[rank], ++turn_);
    at(turn_) = static_cast<const char*>(stack);
    // The processor soon stalls on a walk of the page table, even for a prefetch, but it makes several walks at once.
    if (turn_ % batch == 0) {
      for (std::uint32_t ahead = near; ahead < near + batch; ++ahead) __builtin_prefetch(at(before + ahead));
    }
    const char* soon = at(before + near);
    if (soon == nullptr) return;
#pragma GCC unroll 16
    for (std::size_t line = 1; line < lines; ++line) __builtin_prefetch(soon + line * cache_line);
  }

 private:
  static constexpr std::size_t most_cached_ranks = 128;
  static constexpr std::uint32_t near = 2;
  static constexpr std::uint32_t batch = 16;
  static constexpr std::size_t lines = 12;
  static constexpr std::size_t cache_line = 64;

  const char*& at(std::uint32_t turn) { return stacks_[turn & (stacks_.size() - 1)]; }

  std::vector<const char*> stacks_;  ///< of the latest turns
  std::vector<std::uint32_t> latest_turn_;
  std::uint32_t turn_ = 0;
};

}  // namespace smpisim::runtime
