// smpi/comp-adjustment-file: a header line, then rows such as "a.c:10:a.c:20",4, which says that the code between the
// consecutive calls on those two lines is four times as fast.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/location.hpp"
#include "smpisim/base/text.hpp"
#include "smpisim/base/text_file.hpp"
#include "smpisim/base/units.hpp"

namespace smpisim {

namespace detail {

/// Quotes protect separators; within them "" is a quote, and anywhere a backslash protects a quote or a backslash.
inline std::vector<std::string> csv_cells(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view pair = line.substr(at, 2);
    if (pair == "\\\"" || pair == "\\\\" || (is_quoted && pair == "\"\"")) {
      cells.back() += line[++at];
    } else if (line[at] == '"') {
      is_quoted = !is_quoted;
    } else if (line[at] == separator && !is_quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[at];
    }
  }
  if (is_quoted) throw InputError{"a quote is never closed"};
  for (std::string& cell : cells) cell = std::string{trim(cell)};
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

inline std::optional<std::uint32_t> line_number(std::string_view text) {
  text = trim(text);
  std::uint32_t line = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), line);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional{line} : std::nullopt;
}

}  // namespace detail

class AdjustmentTable {
 public:
  struct Row {
    double speed_up;
    std::size_t line;  ///< of the adjustment file
    bool is_used = false;
  };

  /// Source files are told apart by their last component alone, unless `with_folders`. Of two rows for one pair of
  /// lines the first counts. Throws InputError, which names `name` and the line.
  AdjustmentTable(std::string_view text, std::string_view name, bool with_folders = false)
      : with_folders_{with_folders} {
    text = detail::plain_text(text, name);
    for (std::size_t number = 1; !text.empty(); ++number) {
      try {
        read_line(trim(detail::take_line(text)), number);
      } catch (const InputError& error) {
        throw_input_error(name, ':', number, ": ", error.what());
      }
    }
  }

  /// 1 for a pair that is not listed.
  double speed_up(Location after, Location before) {
    const auto found = rows_.find(place(after.file(), after.line()) + ':' + place(before.file(), before.line()));
    if (found == rows_.end()) return 1;
    found->second.is_used = true;
    return found->second.speed_up;
  }

  /// By FILE:LINE:FILE:LINE.
  [[nodiscard]] const std::map<std::string, Row>& rows() const { return rows_; }

 private:
  /// Spreadsheets of many countries save with semicolons.
  static char separator_of(std::string_view header) {
    const std::size_t other = header.find_first_of(";\t");
    return other != std::string_view::npos && header.find(',') == std::string_view::npos ? header[other] : ',';
  }

  void read_line(std::string_view line, std::size_t number) {
    if (line.starts_with('#')) return;
    if (columns_ == 0) separator_ = separator_of(line);
    const std::vector<std::string> cells = detail::csv_cells(line, separator_);
    if (cells.empty()) return;
    const std::optional<std::string> key = key_of(cells.front());
    if (columns_ == 0) {
      columns_ = std::max<std::size_t>(cells.size(), 2);
      if (key) throw InputError{"the first line must be a header, such as \"start:stop\",\"ratio\", but this is a row"};
      return;
    }
    if (!key) throw_input_error("expected FILE:LINE:FILE:LINE, not ", detail::in_quotes(cells.front()));
    if (cells.size() < 2) throw InputError{"the second column, the speed-up, is missing"};
    if (cells.size() > columns_)
      throw InputError{"the row has more columns than the header; write decimals with a point"};
    const double speed_up = parse_number(cells[1]);
    if (!(speed_up >= 1e-30 && speed_up <= 1e30)) {
      throw_input_error("a speed-up must be from 1e-30 to 1e30, not ", detail::in_quotes(cells[1]));
    }
    rows_.try_emplace(*key, Row{speed_up, number});
  }

  /// A file's name may hold colons, so the first line is the first number between two of them.
  [[nodiscard]] std::optional<std::string> key_of(std::string_view text) const {
    const std::size_t last = text.rfind(':');
    if (last == std::string_view::npos) return std::nullopt;
    const std::optional<std::uint32_t> second_line = detail::line_number(text.substr(last + 1));
    for (std::size_t begin = text.find(':'), end = 0; second_line && begin < last; begin = end) {
      end = text.find(':', begin + 1);
      const std::optional<std::uint32_t> first_line = detail::line_number(text.substr(begin + 1, end - begin - 1));
      if (!first_line || end == last) continue;
      const std::string_view first_file = trim(text.substr(0, begin));
      const std::string_view second_file = trim(text.substr(end + 1, last - end - 1));
      if (first_file.empty() || second_file.empty()) break;
      return place(first_file, *first_line) + ':' + place(second_file, *second_line);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string place(std::string_view file, std::uint32_t line) const {
    return std::string{Location::name_of(file, with_folders_)} + ':' + std::to_string(line);
  }

  bool with_folders_;
  char separator_ = ',';
  std::size_t columns_ = 0;  // of the header, once it is read
  std::map<std::string, Row> rows_;
};

}  // namespace smpisim
