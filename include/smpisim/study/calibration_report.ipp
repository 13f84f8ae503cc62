// The definitions of calibration_report.hpp.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "smpisim/io/quantities.hpp"
#include "smpisim/io/text_table.hpp"
#include "smpisim/report/markup.hpp"
#include "smpisim/study/calibration_report.hpp"

namespace smpisim {

namespace detail {

inline TextRows fit_errors(const Calibration& calibration) {
  TextRows rows{{"experiment", "sizes", "median error", "worst", "at bytes", "measured", "fitted"}};
  for (const FittedCurve& curve : calibration.curves) {
    const auto worst = std::ranges::max(curve.points, {}, [](const auto& point) { return std::abs(point.error()); });
    rows.push_back({std::string{name_of(curve.experiment)}, fmt::to_string(curve.points.size()),
                    fmt::format("{:.1f}%", 100 * curve.error(0.5)), fmt::format("{:+.1f}%", 100 * worst.error()),
                    fmt::to_string(worst.bytes), duration_text(worst.measured), duration_text(worst.fitted)});
  }
  return rows;
}

inline std::string fit_headline(const Calibration& calibration) {
  const FittedPlatform& platform = calibration.platform;
  const double both_ways = platform.two_way_bandwidth > 0 ? platform.two_way_bandwidth : 2 * platform.bandwidth;
  return fmt::format(
      "The smallest message takes {}. The largest move at {}, or {} both ways together. Sends wait for "
      "their receive from {} bytes. Repeats scatter by {:.1f}%.",
      duration_text(calibration.curves.front().points.front().fitted), rate_text(platform.bandwidth),
      rate_text(both_ways), platform.scenario().config.protocol.detached_below, 100 * calibration.spread);
}

}  // namespace detail

std::string calibration_text(const Calibration& calibration) {
  std::string headline = detail::fit_headline(calibration);
  headline[headline.find(" Sends")] = '\n';
  return fmt::format("{}\n\n{}", headline, text_table(detail::fit_errors(calibration)));
}

std::string calibration_page(const Calibration& calibration) {
  std::string body = fmt::format("<p>{}</p>\n", markup_text(detail::fit_headline(calibration)));
  for (const FittedCurve& curve : calibration.curves) {
    if (curve.points.size() < 2) continue;
    Series measured{"measured", Series::Style::dots};
    Series fitted{"simulated on the fitted platform", Series::Style::line};
    for (const FittedCurve::Point& point : curve.points) {
      measured.points.emplace_back(point.bytes, point.measured);
      fitted.points.emplace_back(point.bytes, point.fitted);
    }
    body += html_chart(name_of(curve.experiment), "size", {size_text}, {duration_text}, {measured, fitted});
  }
  return html_page("Calibration of " + calibration.platform.origin, body + html_table(detail::fit_errors(calibration)));
}

}  // namespace smpisim
