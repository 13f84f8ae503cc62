// Which measurements a fit may see: neither those that something else disturbed, nor those that will judge it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "smpisim/study/measurements.hpp"

namespace smpisim {

namespace detail {

using SizedSample = std::pair<std::size_t, Sample>;

/// A disturbance only adds time. Exchanges that take turns double it, and are no disturbance.
inline bool is_mostly_disturbed(const Sample& sample) { return sample.median > 3 * sample.quick; }

/// `before` is the nearest smaller size that is believed, if any, and `after` holds all larger ones.
inline bool is_outlier(const SizedSample* before, const SizedSample& at, std::span<const SizedSample> after) {
  const double seconds = at.second.median;
  if (is_mostly_disturbed(at.second)) return true;
  const auto is_far_quicker = [seconds](const SizedSample& other) { return 2 * other.second.median < seconds; };
  if (after.size() >= 2 && std::ranges::all_of(after.first(2), is_far_quicker)) return true;
  if (before == nullptr) return false;
  if (2 * seconds < before->second.median && (after.empty() || 2 * seconds < after.front().second.median)) return true;

  // Sent in pieces of the smaller size, the message would take `in_pieces`. A cache explains a few times that; a
  // higher step is believed only if the next sizes bear it out.
  constexpr std::size_t witnesses = 4;
  const double in_pieces = before->second.median * static_cast<double>(at.first) /
                           static_cast<double>(std::max<std::size_t>(before->first, 1));
  if (seconds <= 4 * in_pieces) return false;
  return after.size() < witnesses ||
         std::ranges::any_of(
             after.first(witnesses),
             [&](const SizedSample& next) { return is_far_quicker(next) || is_mostly_disturbed(next.second); });
}

}  // namespace detail

/// The sizes whose times cannot be the machine's own. Sizes are compared only with those of the same protocol.
inline std::set<std::size_t> outliers(const Measurements& measurements, Experiment experiment) {
  std::set<std::size_t> found;
  for (const bool is_small : {true, false}) {
    std::vector<detail::SizedSample> sizes;
    for (const auto& [bytes, sample] : measurements.curve(experiment)) {
      if ((bytes < measurements.threshold) == is_small && sample.median > 0) sizes.emplace_back(bytes, sample);
    }
    const detail::SizedSample* before = nullptr;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      if (detail::is_outlier(before, sizes[i], std::span{sizes}.subspan(i + 1))) {
        found.insert(sizes[i].first);
      } else {
        before = &sizes[i];
      }
    }
  }
  return found;
}

/// Every fourth size of the ping-pong, except the first and last of each protocol, which anchor the fit.
inline std::set<std::size_t> held_out_sizes(const Measurements& measurements) {
  std::vector<std::size_t> sizes;
  for (const auto& [bytes, sample] : measurements.curve(Experiment::pingpong)) sizes.push_back(bytes);
  std::set<std::size_t> held;
  for (std::size_t i = 1; i + 1 < sizes.size(); i += 4) {
    if ((sizes[i - 1] < measurements.threshold) == (sizes[i + 1] < measurements.threshold)) held.insert(sizes[i]);
  }
  return held;
}

}  // namespace smpisim
