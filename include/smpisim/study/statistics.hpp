// Summaries of repeated timings. They use ranks, since an interrupted repeat may take a hundred times too long.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace smpisim {

/// The value below which `fraction` of them lie, interpolated; 0 if there are none.
inline double quantile(std::vector<double> values, double fraction) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], position - std::floor(position));
}

struct Sample {
  /// The standard error of the median, as a fraction of it.
  [[nodiscard]] double error() const { return count == 0 ? 0 : 1.25 * spread / std::sqrt(static_cast<double>(count)); }

  double median = 0;
  double spread = 0;  ///< as a fraction of the median; for normal noise, its standard deviation
  std::size_t count = 0;
  double quick = 0;  ///< the repeat that nine in ten are slower than
};

inline Sample summarise(std::vector<double> values) {
  std::ranges::sort(values);
  const double median = quantile(values, 0.5);
  const double quick = values.empty() ? 0 : values[values.size() / 10];
  for (double& value : values) value = std::abs(value - median);
  return {median, median > 0 ? 1.4826 * quantile(values, 0.5) / median : 0, values.size(), quick};
}

}  // namespace smpisim
