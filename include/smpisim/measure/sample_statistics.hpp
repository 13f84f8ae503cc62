// What is known of the cost of a loop's body, and when that is enough.
#pragma once

#include <cmath>
#include <cstdint>

namespace smpisim {

class SampleStatistics {
 public:
  /// A sample that stands for so many `iterations`.
  void add(double work, std::uint64_t iterations = 1) {
    weight_ += static_cast<double>(iterations);
    weighted_mean_ += (work - weighted_mean_) * static_cast<double>(iterations) / weight_;
    // Welford's update, which does not lose a small variance to rounding.
    const double distance = work - mean_;
    mean_ += distance / static_cast<double>(++count_);
    squared_distances_ += distance * (work - mean_);
  }

  [[nodiscard]] std::int64_t count() const { return count_; }
  /// Of all the iterations that the samples stand for.
  [[nodiscard]] double mean() const { return weighted_mean_; }

  /// The standard error of the samples' own mean, as a fraction of it.
  [[nodiscard]] double relative_error() const {
    return mean_ > 0 ? std::sqrt(squared_distances_) / static_cast<double>(count_) / mean_ : 0;
  }

  /// A negative `threshold` is never met. One sample is always wanted, and the error needs two.
  [[nodiscard]] bool wants_more(std::int64_t limit, double threshold) const {
    return count_ == 0 || (count_ < limit && (count_ < 2 || relative_error() >= threshold));
  }

 private:
  std::int64_t count_ = 0;
  double weight_ = 0;
  double weighted_mean_ = 0;
  double mean_ = 0;
  double squared_distances_ = 0;
};

}  // namespace smpisim
