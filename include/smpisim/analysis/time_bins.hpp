// Amounts over time in a fixed number of bins, which double in width whenever the run outgrows them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace smpisim::detail {

class TimeBins {
 public:
  /// Each lane has `bins` of them, an even number.
  explicit TimeBins(std::size_t bins, std::size_t lanes = 0) : bins_{bins}, amounts_(bins * lanes) {}

  [[nodiscard]] std::size_t add_lane() {
    amounts_.resize(amounts_.size() + bins_);
    return amounts_.size() / bins_ - 1;
  }

  /// Spreads `amount` evenly over a stretch of time.
  void add(std::size_t lane, double begin, double end, double amount) {
    if (end <= 0) return;
    if (end >= horizon_) widen(end);
    double* const amounts = &amounts_[lane * bins_];
    const double from = begin * per_second_;
    const double to = end * per_second_;
    const auto last = std::min(static_cast<std::size_t>(to), bins_ - 1);
    const auto first = std::min(static_cast<std::size_t>(from), last);
    if (first == last) {
      amounts[first] += amount;
      return;
    }
    const double per_bin = amount / (to - from);
    amounts[first] += per_bin * (static_cast<double>(first + 1) - from);
    for (std::size_t bin = first + 1; bin < last; ++bin) amounts[bin] += per_bin;
    amounts[last] += per_bin * (to - static_cast<double>(last));
  }

  /// Makes the bins reach past `time`, and returns how many lie before it.
  std::size_t cover(double time) {
    if (time <= 0) return 0;
    if (time >= horizon_) widen(time);
    return static_cast<std::size_t>(std::ceil(time * per_second_));
  }

  [[nodiscard]] double width() const { return horizon_ / static_cast<double>(bins_); }
  [[nodiscard]] std::span<const double> lane(std::size_t lane) const { return {&amounts_[lane * bins_], bins_}; }

 private:
  [[gnu::noinline]] void widen(double time) {
    if (horizon_ == 0) horizon_ = std::exp2(std::floor(std::log2(time)) + 1);
    std::size_t factor = 1;
    for (; time >= horizon_; horizon_ *= 2) factor = std::min(2 * factor, bins_);
    per_second_ = static_cast<double>(bins_) / horizon_;
    for (std::size_t lane = 0; factor > 1 && lane < amounts_.size(); lane += bins_) {
      for (std::size_t bin = 1; bin < bins_; ++bin) {
        amounts_[lane + bin / factor] += std::exchange(amounts_[lane + bin], 0);
      }
    }
  }

  std::size_t bins_;
  double horizon_ = 0;
  double per_second_ = 0;
  std::vector<double> amounts_;
};

}  // namespace smpisim::detail
