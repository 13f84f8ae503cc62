// The definitions of sweep_report.hpp.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "smpisim/base/text.hpp"
#include "smpisim/io/quantities.hpp"
#include "smpisim/io/text_table.hpp"
#include "smpisim/report/markup.hpp"
#include "smpisim/study/sweep_report.hpp"

namespace smpisim {

namespace detail {

/// Quoted as RFC 4180 asks. What a spreadsheet would take for a formula gets an apostrophe before it.
inline std::string csv_text(std::string_view text) {
  const bool is_formula =
      !trim(text).empty() && std::string_view{"=+-@"}.find(trim(text).front()) != std::string_view::npos;
  if (!is_formula && text.find_first_of(",;\"\t\r\n") == std::string_view::npos) return std::string{text};
  std::string cell = is_formula ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

inline TextRows readable_rows(const std::vector<SweepRow>& rows) {
  TextRows cells{{"series", "ranks", "time", "speed-up", "efficiency", "messages", ""}};
  for (const auto& [point, result, speed_up, efficiency] : rows) {
    cells.push_back({point.series(), fmt::to_string(point.ranks),
                     result.is_done() ? duration_text(result.makespan) : std::string{result.status_name()},
                     speed_up ? fmt::format("{:.2f}", *speed_up) : "", efficiency ? share_text(*efficiency, 1) : "",
                     result.is_done() ? fmt::to_string(result.messages) : "", result.error});
  }
  if (std::ranges::all_of(rows, [](const SweepRow& row) { return row.point.series().empty(); })) {
    for (auto& row : cells) row.erase(row.begin());
  }
  return cells;
}

template <class Value>
std::vector<Series> series_of(const std::vector<SweepRow>& rows, Value value_of) {
  std::vector<Series> all;
  std::map<std::string, std::size_t> indices;
  for (const SweepRow& row : rows) {
    const std::string name = row.point.series();
    const auto [found, is_new] = indices.try_emplace(name, all.size());
    if (is_new) all.push_back({name.empty() ? "predicted" : name});
    if (const std::optional<double> value = value_of(row))
      all[found->second].points.emplace_back(row.point.ranks, *value);
  }
  for (Series& series : all) std::ranges::sort(series.points);
  return all;
}

}  // namespace detail

std::string sweep_csv(const std::vector<SweepRow>& rows) {
  using detail::csv_text;
  std::string csv = "ranks,platform,";
  if (!rows.empty()) {
    for (const auto& option : rows.front().point.options) csv += csv_text(option.first) + ',';
  }
  csv += "arguments,status,makespan,speed_up,efficiency,messages,error\n";
  const auto number = [](std::optional<double> value) { return value ? fmt::to_string(*value) : ""; };
  for (const auto& [point, result, speed_up, efficiency] : rows) {
    csv += fmt::format("{},{},", point.ranks, csv_text(point.platform));
    for (const auto& option : point.options) csv += csv_text(option.second) + ',';
    csv += fmt::format("{},{},{},{},{},{},{}\n", csv_text(point.arguments), result.status_name(),
                       result.is_done() ? number(result.makespan) : "", number(speed_up), number(efficiency),
                       result.is_done() ? fmt::to_string(result.messages) : "", csv_text(result.error));
  }
  return csv;
}

std::string sweep_text(const std::vector<SweepRow>& rows) { return text_table(detail::readable_rows(rows)); }

std::string sweep_page(std::string_view title, const std::vector<SweepRow>& rows, Scaling scaling) {
  const auto plain = [](double value) { return fmt::format("{:.{}g}", value, value < 1000 ? 3 : 9); };
  const Axis ranks{plain, 2};
  const auto time_of = [](const SweepRow& row) {
    return row.result.is_done() ? std::optional{row.result.makespan} : std::nullopt;
  };
  std::vector<Series> speed_ups = detail::series_of(rows, [](const SweepRow& row) { return row.speed_up; });
  Series ideal{"ideal", Series::Style::guide};
  if (!speed_ups.empty()) ideal.points = speed_ups.front().points;
  for (auto& [count, speed_up] : ideal.points) speed_up = count / ideal.points.front().first;
  speed_ups.push_back(ideal);
  return html_page(
      title,
      fmt::format("<p>{} scaling, against the fewest ranks of each series.</p>\n{}{}{}{}",
                  scaling == Scaling::strong ? "Strong" : "Weak",
                  html_chart("Time", "ranks", ranks, {duration_text}, detail::series_of(rows, time_of)),
                  html_chart("Speed-up", "ranks", ranks, {plain, 2}, speed_ups),
                  html_chart("Efficiency", "ranks", ranks, {[](double value) { return share_text(value, 1); }, 0},
                             detail::series_of(rows, [](const SweepRow& row) { return row.efficiency; })),
                  html_table(detail::readable_rows(rows))));
}

}  // namespace smpisim
