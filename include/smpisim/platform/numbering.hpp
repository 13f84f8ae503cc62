// The numbers in the names of a cluster's hosts, kept as ranges: SimGrid's "radical".
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/linkage.hpp"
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
  [[gnu::cold]] SMPISIM_INLINE explicit Numbering(std::string_view radical);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::span<const Range> ranges() const { return ranges_; }

  [[nodiscard]] std::uint64_t operator[](std::uint64_t index) const {
    const auto starts_by_index = [&](const Range& range) { return range.first_index <= index; };
    const Range& range = *(std::partition_point(ranges_.begin(), ranges_.end(), starts_by_index) - 1);
    return range.first_number + (index - range.first_index);
  }

  /// Keeps the first `count` numbers, of which there must be as many.
  [[gnu::cold]] SMPISIM_INLINE void truncate(std::uint64_t count);

 private:
  [[gnu::cold]] SMPISIM_INLINE void append(std::uint64_t first_number, std::uint64_t count);

  std::vector<Range> ranges_;
  std::uint64_t size_ = 0;
};

}  // namespace smpisim::detail

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/platform/numbering.ipp"
#endif
