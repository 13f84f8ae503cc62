// Pages that need no script and no other file: escaped text, tables, and charts in SVG.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/base/units.hpp"
#include "smpisim/report/page.hpp"

namespace smpisim {

/// Safe between tags and in a quoted attribute.
inline std::string markup_text(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    if (std::string_view{"<>&\"'"}.find(letter) == std::string_view::npos) {
      safe += letter;
    } else {
      safe += letter == '<'   ? "&lt;"
              : letter == '>' ? "&gt;"
              : letter == '&' ? "&amp;"
              : letter == '"' ? "&quot;"
                              : "&apos;";
    }
  }
  return safe;
}

/// The first row is the heading.
inline std::string html_table(const std::vector<std::vector<std::string>>& rows) {
  std::string html = "<table>\n";
  for (const auto& row : rows) {
    html += "<tr>";
    for (const auto& cell : row)
      html += fmt::format("<{0}>{1}</{0}>", &row == rows.data() ? "th" : "td", markup_text(cell));
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

inline std::string html_page(std::string_view title, std::string_view body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{0}</title>
<style>
{2}
</style>
<h1>{0}</h1>
{1}</html>
)",
                     markup_text(title), body, page::study_style);
}

struct Axis {
  std::function<std::string(double)> label;
  double base = 10;  ///< of a logarithmic axis, which leaves out what is not positive; 0 for a linear one, from 0
};

struct Series {
  enum class Style { dots, line, both, guide };

  std::string name;
  Style style = Style::both;
  std::vector<std::pair<double, double>> points{};
};

namespace detail {

/// Maps values onto the pixels from `begin` to `end`.
class ChartScale {
 public:
  ChartScale(const Axis& axis, const std::vector<double>& values, double begin, double end)
      : base_{axis.base}, begin_{begin}, end_{end} {
    const auto [least, most] =
        values.empty() ? std::pair{1.0, 1.0} : std::pair{std::ranges::min(values), std::ranges::max(values)};
    if (base_ == 0) {
      const double power = std::pow(10, std::floor(std::log10(std::max(most, 1e-30) / 2)));
      step_ = power * (most / power > 12 ? 5 : most / power > 6 ? 2 : 1);
      high_ = std::max(std::ceil(most / step_ - 1e-9), 1.0) * step_;
      return;
    }
    low_ = std::floor(stretch(least) + 1e-9);
    high_ = std::max(std::ceil(stretch(most) - 1e-9), low_ + 1);
    step_ = std::ceil((high_ - low_) / 7);
  }

  [[nodiscard]] double operator()(double value) const {
    return std::lerp(begin_, end_, (stretch(value) - low_) / (high_ - low_));
  }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> ticks;
    for (int i = 0; low_ + i * step_ <= high_ + step_ * 1e-6; ++i) {
      ticks.push_back(base_ == 0 ? i * step_ : std::pow(base_, low_ + i * step_));
    }
    return ticks;
  }

 private:
  [[nodiscard]] double stretch(double value) const { return base_ == 0 ? value : std::log(value) / std::log(base_); }

  double base_;
  double begin_;
  double end_;
  double low_ = 0;
  double high_ = 1;
  double step_ = 1;
};

inline std::string draw_series(const Series& series, std::string_view colour, const Axis& x_axis, const Axis& y_axis,
                               const ChartScale& x, const ChartScale& y) {
  using enum Series::Style;
  std::string path;
  std::string marks;
  for (const auto& [at, value] : series.points) {
    path += fmt::format("{:.1f},{:.1f} ", x(at), y(value));
    marks += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.5"><title>{}: {}</title></circle>)", x(at), y(value),
                         markup_text(x_axis.label(at)), markup_text(y_axis.label(value)));
  }
  const std::string stroke = fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="1.5"{}/>)",
                                         path, colour, series.style == guide ? R"( stroke-dasharray="4 4")" : "");
  return fmt::format("<g fill=\"{}\">{}{}</g>\n", colour, series.style == dots ? "" : stroke,
                     series.style == dots || series.style == both ? marks : "");
}

}  // namespace detail

inline std::string html_chart(std::string_view title, std::string_view x_title, const Axis& x_axis, const Axis& y_axis,
                              std::vector<Series> all) {
  constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#7f4fc9"};
  constexpr double left = 66, right = 388, top = 12, bottom = 240;
  std::vector<double> xs;
  std::vector<double> ys;
  for (Series& series : all) {
    const auto fits = [](const Axis& axis, double value) { return value < infinity && (value > 0 || axis.base == 0); };
    std::erase_if(series.points, [&](auto point) { return !fits(x_axis, point.first) || !fits(y_axis, point.second); });
    for (const auto& [at, value] : series.points) {
      xs.push_back(at);
      ys.push_back(value);
    }
  }
  const detail::ChartScale x{x_axis, xs, left, right};
  const detail::ChartScale y{y_axis, ys, bottom, top};
  std::string svg;
  const auto text = [&svg](double across, double down, const char* anchor, const std::string& words) {
    svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", across, down, anchor,
                       markup_text(words));
  };
  for (const double tick : x.ticks()) {
    svg += fmt::format(R"(<path d="M{:.1f} {}V{}" stroke="#e4e4e4"/>)", x(tick), top, bottom);
    text(x(tick), bottom + 15, "middle", x_axis.label(tick));
  }
  for (const double tick : y.ticks()) {
    svg += fmt::format(R"(<path d="M{} {:.1f}H{}" stroke="#e4e4e4"/>)", left, y(tick), right);
    text(left - 6, y(tick) + 4, "end", y_axis.label(tick));
  }
  text((left + right) / 2, bottom + 32, "middle", std::string{x_title});
  std::string legend;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const char* const colour = all[i].style == Series::Style::guide ? "#999999" : colours[i % colours.size()];
    svg += detail::draw_series(all[i], colour, x_axis, y_axis, x, y);
    legend += fmt::format(R"(<li><span style="color: {}">&#9632;</span> {}</li>)", colour, markup_text(all[i].name));
  }
  return fmt::format(
      "<figure><figcaption>{0}</figcaption><svg viewBox=\"0 0 410 280\" role=\"img\" aria-label=\"{0}\">\n"
      "{1}</svg><ul>{2}</ul></figure>\n",
      markup_text(title), svg, legend);
}

}  // namespace smpisim
