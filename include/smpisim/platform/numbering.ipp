// The definitions of numbering.hpp.
#pragma once

#include "smpisim/platform/numbering.hpp"

namespace smpisim::detail {

Numbering::Numbering(std::string_view radical) {
  for (std::string_view rest = radical; !rest.empty();) {
    const std::string_view item = take_field(rest, ',');
    if (item.empty()) continue;
    std::string_view end = item;
    const std::optional<std::uint64_t> low = parse_digits(take_field(end, '-'));
    const std::optional<std::uint64_t> high = item.find('-') == std::string_view::npos ? low : parse_digits(trim(end));
    if (!low || !high) {
      throw_input_error("'", item.substr(0, 80), "' in a radical is neither a number nor a range such as 0-15");
    }
    if (*low <= *high) append(*low, *high - *low + 1);
  }
}

void Numbering::truncate(std::uint64_t count) {
  while (!ranges_.empty() && ranges_.back().first_index >= count) ranges_.pop_back();
  if (!ranges_.empty()) ranges_.back().count = count - ranges_.back().first_index;
  size_ = count;
}

void Numbering::append(std::uint64_t first_number, std::uint64_t count) {
  if (count > max_hosts - size_) throw_input_error("a platform holds at most ", max_hosts, " hosts");
  ranges_.push_back({.first_index = size_, .first_number = first_number, .count = count});
  size_ += count;
}

}  // namespace smpisim::detail
