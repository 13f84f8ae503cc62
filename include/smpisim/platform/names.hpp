// The rules for the names in a platform, and hints for those that are mistyped.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/nearest.hpp"

namespace smpisim::detail {

inline constexpr std::size_t max_name_length = 1024;

/// Names go into one-line messages and into traces.
inline void check_name(std::string_view name) {
  if (name.empty()) throw_input_error("a name cannot be empty");
  if (name.size() > max_name_length) throw_input_error("a name holds at most ", max_name_length, " characters");
  if (std::any_of(name.begin(), name.end(), [](char letter) { return static_cast<unsigned char>(letter) < ' '; })) {
    throw_input_error("a name cannot hold a control character");
  }
}

/// The end of a message about `typed`: "; did you mean 'x'?", or nothing if no name is close.
inline std::string suggestion(std::string_view typed, std::vector<std::string_view> names) {
  constexpr std::size_t longest = 100;
  constexpr std::size_t most_compared = 20'000;
  std::erase_if(names, [](std::string_view name) { return name.size() > longest; });
  if (names.empty() || typed.size() > longest) return {};
  names.resize(std::min(names.size(), most_compared));
  const std::string nearest = nearest_name(typed, names);
  return 2 * edit_distance(typed, nearest) <= typed.size() ? concat("; did you mean '", nearest, "'?") : "";
}

}  // namespace smpisim::detail
