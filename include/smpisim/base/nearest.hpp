// Finds the valid name that a mistyped one was meant to be.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/base/text.hpp"

namespace smpisim {

/// Levenshtein distance, ignoring letter case.
inline std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  for (std::size_t j = 0; j < row.size(); ++j) row[j] = j;
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (to_lower(letter) == to_lower(to[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

/// The first of the `names` that are closest to `typed`; empty if there are none.
template <class Names>
std::string nearest_name(std::string_view typed, Names&& names) {
  constexpr std::size_t longest_compared = 200;  // the distance is quadratic
  std::string best;
  std::size_t best_distance = std::numeric_limits<std::size_t>::max();
  for (const auto& name : names) {
    const std::size_t distance = edit_distance(typed.substr(0, longest_compared), name);
    if (distance < best_distance) {
      best = name;
      best_distance = distance;
    }
  }
  return best;
}

}  // namespace smpisim
