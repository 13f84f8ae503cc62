// Where a fitted platform is not to be trusted, and why.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "smpisim/study/calibration_result.hpp"

namespace smpisim::detail {

/// Calls `take` with each longest run of neighbours that are all `is_bad`.
template <class IsBad, class Take>
void for_each_run(std::span<const FittedCurve::Point> points, IsBad is_bad, Take take) {
  for (auto begin = points.begin(); (begin = std::find_if(begin, points.end(), is_bad)) != points.end();) {
    const auto end = std::find_if_not(begin, points.end(), is_bad);
    take(std::span<const FittedCurve::Point>{begin, end});
    begin = end;
  }
}

/// One size alone may be noise, and its neighbours speak for it. So a doubt takes two in a row, among all sizes or
/// among those held out; or an outlier at either end; or a miss by a factor of two.
inline std::vector<Doubt> doubts_about(const FittedCurve& curve) {
  using Point = FittedCurve::Point;
  using Use = FittedCurve::Use;
  using Run = std::span<const Point>;
  std::vector<Doubt> doubts;
  const auto doubt = [&](Run run, const std::string& reason) {
    doubts.push_back({curve.experiment, run.front().bytes, run.back().bytes, reason});
  };
  const auto is_left_out = [](const Point& point) { return point.use == Use::outlier; };
  for_each_run(curve.points, is_left_out, [&](Run run) {
    if (run.size() == 1 && run.data() != &curve.points.front() && run.data() != &curve.points.back()) return;
    doubt(run, "the measurements were disturbed, and are left out of the fit");
  });

  const double tolerance = is_collective(curve.experiment) ? 0.25 : 0.15;
  const auto misses = [tolerance](const Point& point) { return std::abs(point.error()) > tolerance; };
  // Sizes between two held-out ones that miss are not vouched for by having been fitted.
  std::vector<Point> judges = curve.points;
  std::erase_if(judges, is_left_out);
  std::vector<Point> held_out = judges;
  std::erase_if(held_out, [](const Point& point) { return point.use != Use::held_out; });
  std::set<std::size_t> doubted;
  const auto judge = [&](Run run) {
    if (run.size() == 1 && run.front().error() > -0.5 && run.front().error() < 1) return;
    for (const Point& point : judges) {
      if (point.bytes >= run.front().bytes && point.bytes <= run.back().bytes) doubted.insert(point.bytes);
    }
  };
  for_each_run(judges, misses, judge);
  for_each_run(held_out, misses, judge);
  const auto is_doubted = [&](const Point& point) { return doubted.contains(point.bytes); };
  for_each_run(judges, is_doubted, [&](Run run) {
    const Point worst =
        std::ranges::max(run, {}, [](const Point& point) { return std::abs(std::log1p(point.error())); });
    doubt(run, fmt::format("the platform is off by up to {:+.0f}%", 100 * worst.error()));
  });
  std::ranges::sort(doubts, {}, &Doubt::from_bytes);
  return doubts;
}

/// The first curve is the ping-pong's.
inline std::vector<Doubt> doubts_about(const Calibration& calibration) {
  std::vector<Doubt> doubts;
  const std::vector<FittedCurve::Point>& trips = calibration.curves.front().points;
  const auto doubt_all = [&](const std::string& reason) {
    doubts.push_back({Experiment::pingpong, trips.front().bytes, trips.back().bytes, reason});
  };
  if (calibration.spread > 0.1) {
    doubt_all(fmt::format("repeats scatter by {:.0f}%, as on a busy machine", 100 * calibration.spread));
  }
  if (std::ranges::count(trips, FittedCurve::Use::held_out, &FittedCurve::Point::use) < 2) {
    doubt_all("too few sizes were measured to test the fit");
  }
  for (const FittedCurve& curve : calibration.curves) {
    for (const Doubt& doubt : doubts_about(curve)) doubts.push_back(doubt);
  }
  return doubts;
}

}  // namespace smpisim::detail
