// Rows of cells as columns for a terminal.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace smpisim {

using TextRows = std::vector<std::vector<std::string>>;

/// Control characters, which a terminal would obey, become blanks.
inline std::string text_table(const TextRows& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      line.append("  ").append(row[column]).append(widths[column] - row[column].size(), ' ');
    }
    std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace smpisim
