// The numbers in the names of a cluster's hosts, kept as ranges: SimGrid's "radical".
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/text.hpp"
#include "smpisim/platform/route.hpp"

namespace smpisim::detail {

/// Up to 18 decimal digits, and nothing else.
constexpr std::optional<std::uint64_t> parse_digits(std::string_view text) {
  if (text.empty() || text.size() > 18) return std::nullopt;
  std::uint64_t number = 0;
  for (const char letter : text) {
    if (!is_digit(letter)) return std::nullopt;
    number = number * 10 + static_cast<std::uint64_t>(letter - '0');
  }
  return number;
}

class Numbering {
 public:
  struct Range {
    std::uint64_t first_index = 0;
    std::uint64_t first_number = 0;
    std::uint64_t count = 0;
  };

  Numbering() = default;

  /// 0 to count - 1.
  explicit Numbering(std::uint64_t count) { append(0, count); }

  /// Reads a list such as "0-3,8,10-11", in the order written. A descending range is empty.
  explicit Numbering(std::string_view radical) {
    for (std::string_view rest = radical; !rest.empty();) {
      const std::string_view item = take_field(rest, ',');
      if (item.empty()) continue;
      std::string_view end = item;
      const std::optional<std::uint64_t> low = parse_digits(take_field(end, '-'));
      const std::optional<std::uint64_t> high =
          item.find('-') == std::string_view::npos ? low : parse_digits(trim(end));
      if (!low || !high) {
        throw_input_error("'", item.substr(0, 80), "' in a radical is neither a number nor a range such as 0-15");
      }
      if (*low <= *high) append(*low, *high - *low + 1);
    }
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::span<const Range> ranges() const { return ranges_; }

  [[nodiscard]] std::uint64_t operator[](std::uint64_t index) const {
    const auto starts_by_index = [&](const Range& range) { return range.first_index <= index; };
    const Range& range = *(std::partition_point(ranges_.begin(), ranges_.end(), starts_by_index) - 1);
    return range.first_number + (index - range.first_index);
  }

  /// Keeps the first `count` numbers, of which there must be as many.
  void truncate(std::uint64_t count) {
    while (!ranges_.empty() && ranges_.back().first_index >= count) ranges_.pop_back();
    if (!ranges_.empty()) ranges_.back().count = count - ranges_.back().first_index;
    size_ = count;
  }

 private:
  void append(std::uint64_t first_number, std::uint64_t count) {
    if (count > max_hosts - size_) throw_input_error("a platform holds at most ", max_hosts, " hosts");
    ranges_.push_back({.first_index = size_, .first_number = first_number, .count = count});
    size_ += count;
  }

  std::vector<Range> ranges_;
  std::uint64_t size_ = 0;
};

}  // namespace smpisim::detail
