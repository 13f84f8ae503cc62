// What measuring adds to a burst, learnt from bursts that are empty.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace smpisim::detail {

/// The mean of the middle half: an interrupt does not move it, and unlike a median it is finer than the clock's step.
inline double typical_of(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const std::size_t quarter = samples.size() / 4;
  double sum = 0;
  for (std::size_t i = quarter; i < samples.size() - quarter; ++i) sum += samples[i];
  return samples.empty() ? 0 : sum / static_cast<double>(samples.size() - 2 * quarter);
}

}  // namespace smpisim::detail
