// A set of ranks as two levels of bits, so that finding the next member skips 4,096 absent ranks a step.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace smpisim::rma {

class RankSet {
 public:
  explicit RankSet(int ranks = 0)
      : ranks_{ranks}, words_(static_cast<std::size_t>(ranks) / bits + 1), summary_(words_.size() / bits + 1) {}

  void insert(int rank) {
    const auto at = static_cast<std::size_t>(rank);
    words_[at / bits] |= bit(at);
    summary_[at / bits / bits] |= bit(at / bits);
  }

  void erase(int rank) {
    const auto at = static_cast<std::size_t>(rank);
    if ((words_[at / bits] &= ~bit(at)) == 0) summary_[at / bits / bits] &= ~bit(at / bits);
  }

  /// The lowest member from `rank` on, or the number of ranks.
  [[nodiscard]] int first_from(int rank) const {
    const auto at = static_cast<std::size_t>(rank);
    if (const std::uint64_t rest = words_[at / bits] & -bit(at); rest != 0) return lowest(at / bits, rest);
    for (std::size_t word = at / bits + 1; word < words_.size(); word = (word / bits + 1) * bits) {
      const std::uint64_t rest = summary_[word / bits] & -bit(word);
      if (rest == 0) continue;
      word = static_cast<std::size_t>(lowest(word / bits, rest));
      return lowest(word, words_[word]);
    }
    return ranks_;
  }

 private:
  static constexpr std::size_t bits = 64;

  static std::uint64_t bit(std::size_t at) { return std::uint64_t{1} << (at % bits); }
  static int lowest(std::size_t word, std::uint64_t set) {
    return static_cast<int>(word * bits) + std::countr_zero(set);
  }

  int ranks_;
  std::vector<std::uint64_t> words_;
  std::vector<std::uint64_t> summary_;  // which words are not 0
};

}  // namespace smpisim::rma
