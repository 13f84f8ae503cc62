// Segmented regression: finds where a time changes its law as the size grows, and the line between each two such
// breakpoints. Dynamic programming gives the least squared relative error plus a price for each segment, in O(n^3) for
// n sizes.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "smpisim/base/segment_table.hpp"

namespace smpisim {

struct FitPoint {
  std::size_t bytes = 0;
  double value = 0;
  double scale = 1;  ///< an error counts as a fraction of this
  double most_slope = infinity;
};

struct FitRules {
  double noise = 0.01;  ///< the standard error of a point, as a fraction of its scale
  bool has_slope = true;
  double added_bytes = 0;  ///< the slope applies to these too
  double least_constant = 0;
  double most_constant = infinity;
  double least_slope = 0;
  bool may_fall = true;  ///< whether a segment may start below the end of the one before
  /// A smaller size that stands out is an outlier. From here on sizes are far apart, and each may outgrow a cache.
  std::size_t lone_from = std::size_t{1} << 20;
  std::size_t most_segments = SegmentTable::max_segments / 2;
};

namespace detail {

struct FittedLine {
  double constant = 0;
  double slope = 0;
  double error = infinity;
};

/// The best line within the bounds is the free one, or lies on one of them.
inline FittedLine fit_line(std::span<const FitPoint> points, const FitRules& rules) {
  const auto size_of = [&rules](const FitPoint& point) { return static_cast<double>(point.bytes) + rules.added_bytes; };
  const auto mean = [points](auto term) {
    double sum = 0;
    double weights = 0;
    for (const FitPoint& point : points) {
      sum += term(point) / (point.scale * point.scale);
      weights += 1 / (point.scale * point.scale);
    }
    return sum / weights;
  };
  const double most_slope = std::max(std::ranges::min(points, {}, &FitPoint::most_slope).most_slope, rules.least_slope);
  FittedLine best;
  const auto consider = [&](double constant, double slope) {
    if (!std::isfinite(constant) || !std::isfinite(slope)) return;
    constant = std::clamp(constant, rules.least_constant, rules.most_constant);
    slope = std::clamp(slope, rules.least_slope, most_slope);
    double error = 0;
    for (const FitPoint& point : points) {
      const double miss = (constant + slope * size_of(point) - point.value) / point.scale;
      error += miss * miss;
    }
    if (error < best.error) best = {constant, slope, error};
  };
  const double x = mean(size_of);
  const double y = mean([](const FitPoint& point) { return point.value; });
  if (rules.has_slope && points.size() == 1 && x > 0) {
    const double slope = (y - rules.least_constant) / x;
    if (slope >= rules.least_slope && slope <= most_slope) return {rules.least_constant, slope, 0};
  }
  consider(y - rules.least_slope * x, rules.least_slope);
  if (!rules.has_slope) return best;
  const double variance = mean([&](const FitPoint& point) { return (size_of(point) - x) * (size_of(point) - x); });
  const double covariance = mean([&](const FitPoint& point) { return (size_of(point) - x) * (point.value - y); });
  consider(y - covariance / variance * x, covariance / variance);
  if (most_slope < infinity) consider(y - most_slope * x, most_slope);
  for (const double bound : {rules.least_constant, rules.most_constant}) {
    consider(bound, (covariance + x * (y - bound)) / (variance + x * x));
  }
  return best;
}

/// Turns each line that starts too low about its far end, until it meets the one before. `largest` ends the last.
inline void remove_falls(std::vector<Segment>& segments, std::size_t largest, const FitRules& rules) {
  for (std::size_t i = 1; i < segments.size(); ++i) {
    Segment& line = segments[i];
    const auto value = [](const Segment& of, double x) { return of.constant + of.per_byte * x; };
    const double near = static_cast<double>(line.threshold) + rules.added_bytes;
    const double far = rules.added_bytes + (i + 1 < segments.size() ? static_cast<double>(segments[i + 1].threshold)
                                                                    : static_cast<double>(largest));
    const double start = value(segments[i - 1], near);
    if (value(line, near) >= start) continue;
    line.per_byte = std::max(rules.least_slope, far > near ? (value(line, far) - start) / (far - near) : 0);
    line.constant = start - line.per_byte * near;
    if (line.constant <= rules.most_constant) continue;
    line.constant = rules.most_constant;
    line.per_byte = (start - line.constant) / near;
  }
}

}  // namespace detail

/// `points` are in order of size. A breakpoint lies midway between two of them, on a logarithmic scale; the first
/// segment starts at the first of them.
inline std::vector<Segment> fit_segments(std::span<const FitPoint> points, const FitRules& rules = {}) {
  const std::size_t count = points.size();

  std::vector<std::vector<detail::FittedLine>> lines(count + 1);  // by end, then by beginning
  for (std::size_t end = 1; end <= count; ++end) {
    const std::size_t shortest = count == 1 || points[end - 1].bytes >= rules.lone_from ? 1 : 2;
    for (std::size_t begin = 0; begin + shortest <= end; ++begin) {
      lines[end].push_back(detail::fit_line(points.subspan(begin, end - begin), rules));
    }
  }
  // Schwarz's criterion, for two coefficients and a breakpoint, which counts twice since it is searched for.
  const double noise = std::max(rules.noise, 1e-6);
  for (double price = 4 * std::log(static_cast<double>(count) + 2) * noise * noise;; price *= 2) {
    std::vector<double> least(count + 1, infinity);
    std::vector<std::size_t> beginning(count + 1, 0);
    least[0] = 0;
    for (std::size_t end = 1; end <= count; ++end) {
      for (std::size_t begin = 0; begin < lines[end].size(); ++begin) {
        const double total = least[begin] + lines[end][begin].error + price;
        if (!(total < least[end])) continue;
        least[end] = total;
        beginning[end] = begin;
      }
    }
    std::vector<Segment> segments;
    for (std::size_t end = count; end > 0; end = beginning[end]) {
      const std::size_t begin = beginning[end];
      const auto above = static_cast<double>(points[begin].bytes);
      const double threshold =
          begin == 0 ? std::max(above - 1, 0.0) : std::sqrt(above * static_cast<double>(points[begin - 1].bytes));
      const detail::FittedLine& line = lines[end][begin];
      segments.insert(segments.begin(), {static_cast<std::int64_t>(threshold), line.constant, line.slope});
    }
    if (segments.size() > std::max<std::size_t>(rules.most_segments, 1)) continue;
    if (!rules.may_fall && count > 0) detail::remove_falls(segments, points.back().bytes, rules);
    return segments;
  }
}

}  // namespace smpisim
