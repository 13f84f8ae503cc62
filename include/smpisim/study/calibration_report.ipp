// The definitions of calibration_report.hpp.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/io/quantities.hpp"
#include "smpisim/io/text_table.hpp"
#include "smpisim/report/markup.hpp"
#include "smpisim/study/calibration_report.hpp"

namespace smpisim {

namespace detail {

inline std::vector<double> errors_of(const FittedCurve& curve, FittedCurve::Use use) {
  std::vector<double> errors;
  for (const FittedCurve::Point& point : curve.points) {
    if (point.use == use) errors.push_back(std::abs(point.error()));
  }
  return errors;
}

inline TextRows fit_errors(const Calibration& calibration) {
  using Use = FittedCurve::Use;
  TextRows rows{
      {"experiment", "sizes", "median error", "held out", "outliers", "worst", "at bytes", "measured", "fitted"}};
  for (const FittedCurve& curve : calibration.curves) {
    const auto median = [&curve](Use use) {
      const std::vector<double> errors = errors_of(curve, use);
      return errors.empty() ? std::string{"-"} : fmt::format("{:.1f}%", 100 * quantile(errors, 0.5));
    };
    const auto worst = std::ranges::max(
        curve.points, {}, [](const auto& point) { return point.use == Use::outlier ? -1 : std::abs(point.error()); });
    rows.push_back({std::string{name_of(curve.experiment)}, fmt::to_string(curve.points.size()), median(Use::fitted),
                    median(Use::held_out), fmt::to_string(errors_of(curve, Use::outlier).size()),
                    fmt::format("{:+.1f}%", 100 * worst.error()), fmt::to_string(worst.bytes),
                    duration_text(worst.measured), duration_text(worst.fitted)});
  }
  return rows;
}

inline std::string range_text(std::size_t from, std::size_t to) {
  return from == to ? fmt::to_string(from) : fmt::format("{} to {}", from, to);
}

/// The sizes of all doubts, with those that overlap joined.
inline std::string doubted_sizes(std::vector<Doubt> doubts) {
  std::ranges::sort(doubts, {}, &Doubt::from_bytes);
  std::string text;
  for (auto at = doubts.begin(); at != doubts.end();) {
    const std::size_t from = at->from_bytes;
    std::size_t to = from;
    for (; at != doubts.end() && at->from_bytes <= to; ++at) to = std::max(to, at->to_bytes);
    text += (text.empty() ? "" : ", ") + range_text(from, to);
  }
  return text;
}

inline std::string verdict_text(const Calibration& calibration) {
  std::vector<double> errors;
  for (const FittedCurve& curve : calibration.curves) {
    for (const double error : errors_of(curve, FittedCurve::Use::held_out)) errors.push_back(error);
  }
  std::string text = calibration.is_good()
                         ? "Verdict: good."
                         : fmt::format("Verdict: unreliable for {} bytes.", doubted_sizes(calibration.doubts));
  if (errors.empty()) return text;
  return fmt::format("{} On {} measurements held out of the fit, the median error is {:.1f}%.", text, errors.size(),
                     100 * quantile(errors, 0.5));
}

inline TextRows doubt_rows(const Calibration& calibration) {
  TextRows rows{{"experiment", "bytes", "why"}};
  for (const Doubt& doubt : calibration.doubts) {
    rows.push_back(
        {std::string{name_of(doubt.experiment)}, range_text(doubt.from_bytes, doubt.to_bytes), doubt.reason});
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
  const std::string doubts = calibration.is_good() ? "" : text_table(detail::doubt_rows(calibration)) + "\n";
  return fmt::format("{}\n\n{}{}\n\n{}", detail::verdict_text(calibration), doubts, headline,
                     text_table(detail::fit_errors(calibration)));
}

std::string calibration_page(const Calibration& calibration) {
  std::string body = fmt::format("<p><strong>{}</strong></p>\n", markup_text(detail::verdict_text(calibration)));
  if (!calibration.is_good()) body += html_table(detail::doubt_rows(calibration));
  body += fmt::format("<p>{}</p>\n", markup_text(detail::fit_headline(calibration)));
  for (const FittedCurve& curve : calibration.curves) {
    if (curve.points.size() < 2) continue;
    Series measured{"measured", Series::Style::dots};
    Series held_out{"measured, and held out", Series::Style::dots};
    Series left_out{"outliers", Series::Style::dots};
    Series fitted{"simulated on the fitted platform", Series::Style::line};
    for (const FittedCurve::Point& point : curve.points) {
      using Use = FittedCurve::Use;
      Series& series = point.use == Use::fitted ? measured : point.use == Use::held_out ? held_out : left_out;
      series.points.emplace_back(point.bytes, point.measured);
      fitted.points.emplace_back(point.bytes, point.fitted);
    }
    std::vector<Series> drawn{measured, fitted, held_out, left_out};
    std::erase_if(drawn, [](const Series& series) { return series.points.empty(); });
    body += html_chart(name_of(curve.experiment), "size", {size_text}, {duration_text}, drawn);
  }
  return html_page("Calibration of " + calibration.platform.origin, body + html_table(detail::fit_errors(calibration)));
}

}  // namespace smpisim
