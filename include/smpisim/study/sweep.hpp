// A grid of runs, and the table of their results.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"

namespace smpisim {

struct SweepPoint {
  /// What tells it from the points that differ in more than their ranks.
  [[nodiscard]] std::string series() const {
    std::vector<std::string> parts{platform};
    for (const auto& [key, value] : options) parts.push_back(key + ':' + value);
    parts.push_back(arguments);
    std::erase(parts, "");
    return fmt::to_string(fmt::join(parts, ", "));
  }

  int ranks = 0;
  std::string platform{};  ///< empty for the built-in one
  std::vector<std::pair<std::string, std::string>> options{};
  std::string arguments{};
};

struct SweepGrid {
  static constexpr std::size_t most_points = 100'000;

  /// Every combination, with the ranks changing fastest. A value that is given twice counts once. Throws InputError.
  [[nodiscard]] std::vector<SweepPoint> points() const {
    std::vector<SweepPoint> points(1);
    const auto cross = [&points]<class Value>(const std::vector<Value>& given, auto set) {
      if (given.size() > most_points / points.size()) throw_input_error("a sweep has at most ", most_points, " points");
      std::vector<Value> values;
      for (const Value& value : given) {
        if (std::ranges::find(values, value) == values.end()) values.push_back(value);
      }
      if (values.empty()) return;
      for (const SweepPoint& point : std::exchange(points, {})) {
        for (const Value& value : values) set(points.emplace_back(point), value);
      }
    };
    cross(platforms, [](SweepPoint& point, const std::string& value) { point.platform = value; });
    for (const auto& option : options) {
      cross(option.second,
            [&](SweepPoint& point, const std::string& value) { point.options.emplace_back(option.first, value); });
    }
    cross(arguments, [](SweepPoint& point, const std::string& value) { point.arguments = value; });
    cross(ranks, [](SweepPoint& point, int value) { point.ranks = value; });
    return points;
  }

  std::vector<int> ranks;
  std::vector<std::string> platforms;
  std::map<std::string, std::vector<std::string>> options;
  std::vector<std::string> arguments;
};

struct PointResult {
  enum class Status : std::uint8_t { done, failed, deadlock, timeout };
  static constexpr std::array<std::string_view, 4> status_names{"done", "failed", "deadlock", "timeout"};

  [[nodiscard]] bool is_done() const { return status == Status::done; }
  [[nodiscard]] std::string_view status_name() const { return status_names.at(static_cast<std::size_t>(status)); }

  Status status = Status::failed;
  double makespan = 0;
  std::uint64_t messages = 0;
  std::string error{};
};

struct SweepRow {
  SweepPoint point;
  PointResult result;
  std::optional<double> speed_up{};
  std::optional<double> efficiency{};
};

/// Whether the whole problem stays the same as ranks are added, or each rank's part does.
enum class Scaling : std::uint8_t { strong, weak };

/// Against the fewest ranks of each series that finished. Under weak scaling, the speed-up is the scaled one.
inline void add_speed_ups(std::vector<SweepRow>& rows, Scaling scaling) {
  const auto counts = [](const SweepRow& row) { return row.result.is_done() && row.result.makespan > 0; };
  std::map<std::string, const SweepRow*> bases;
  for (const SweepRow& row : rows) {
    if (!counts(row)) continue;
    const SweepRow*& base = bases[row.point.series()];
    if (base == nullptr || row.point.ranks < base->point.ranks) base = &row;
  }
  for (SweepRow& row : rows) {
    if (!counts(row)) continue;
    const SweepRow& base = *bases.at(row.point.series());
    const double faster = base.result.makespan / row.result.makespan;
    const double larger = static_cast<double>(row.point.ranks) / base.point.ranks;
    row.speed_up = scaling == Scaling::strong ? faster : faster * larger;
    row.efficiency = scaling == Scaling::strong ? faster / larger : faster;
  }
}

}  // namespace smpisim
