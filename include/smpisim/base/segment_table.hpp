// A piecewise-linear function of a message's size: the send and receive overheads, and the network's factors.
// Segments are kept sorted by threshold. Everything here works in constant expressions.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "smpisim/base/error.hpp"
#include "smpisim/base/text.hpp"
#include "smpisim/base/units.hpp"

namespace smpisim {

/// Applies to sizes strictly above `threshold`, up to and including the next segment's threshold.
struct Segment {
  std::int64_t threshold = 0;
  double constant = 0;
  double per_byte = 0;

  constexpr bool operator==(const Segment&) const = default;
};

class SegmentTable {
 public:
  static constexpr std::size_t max_segments = 64;

  constexpr SegmentTable() = default;

  /// The same value at every size.
  constexpr explicit SegmentTable(double constant) { insert({.threshold = -1, .constant = constant}); }

  /// Reads "threshold:constant[:per_byte];..." in any order, or a single number. Values may carry a time unit.
  constexpr explicit SegmentTable(std::string_view text) {
    if (text.find(':') == std::string_view::npos) {
      if (!trim(text).empty()) insert({.threshold = -1, .constant = parse_time(text)});
      return;
    }
    while (!text.empty()) {
      if (const std::string_view row = take_field(text, ';'); !row.empty()) insert(parse_row(row));
    }
  }

  constexpr void insert(const Segment& segment) {
    if (size_ == max_segments) throw_input_error("a size table holds at most ", max_segments, " rows");
    std::size_t position = size_++;
    for (; position > 0 && segments_[position - 1].threshold > segment.threshold; --position) {
      segments_[position] = segments_[position - 1];
    }
    segments_[position] = segment;
  }

  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  [[nodiscard]] constexpr std::span<const Segment> segments() const { return {segments_.data(), size_}; }

  /// Read as an overhead, in seconds. Sizes below every threshold use the first segment; an empty table costs nothing.
  [[nodiscard]] constexpr double cost(std::size_t bytes) const {
    if (empty()) return 0;
    const std::size_t below = count_below(bytes);
    const Segment& segment = segments_[below == 0 ? 0 : below - 1];
    return segment.constant + segment.per_byte * static_cast<double>(bytes);
  }

  /// Read as a correction factor, which is 1 for sizes below every threshold.
  [[nodiscard]] constexpr double factor(std::size_t bytes) const {
    const std::size_t below = count_below(bytes);
    return below == 0 ? 1 : segments_[below - 1].constant;
  }

  constexpr bool operator==(const SegmentTable&) const = default;

 private:
  /// How many thresholds lie strictly below `bytes`, by binary search. The last of them is the one that applies.
  [[nodiscard]] constexpr std::size_t count_below(std::size_t bytes) const {
    std::size_t low = 0;
    std::size_t high = size_;
    while (low < high) {
      const std::size_t middle = (low + high) / 2;
      if (segments_[middle].threshold < static_cast<std::int64_t>(bytes)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  static constexpr Segment parse_row(std::string_view row) {
    std::string_view fields = row;
    const std::string_view threshold = take_field(fields, ':');
    if (threshold.empty() || threshold.size() > 18 || !is_digit(threshold.front()) || fields.empty()) {
      throw_input_error("'", row.substr(0, 80), "' is not a row of the form BYTES:VALUE or BYTES:VALUE:PER_BYTE");
    }
    Segment segment;
    // SimGrid stops at the first non-digit. That is harmless for a calibration's "1420.5", but makes 1 of "1e3".
    if (threshold.find_first_not_of("0123456789.") != std::string_view::npos) {
      throw_input_error("the threshold '", threshold, "' must be written as a plain number of bytes");
    }
    for (const char digit : threshold.substr(0, threshold.find('.'))) {
      segment.threshold = segment.threshold * 10 + (digit - '0');
    }
    segment.constant = parse_time(take_field(fields, ':'));
    if (const std::string_view slope = take_field(fields, ':'); !slope.empty()) segment.per_byte = parse_time(slope);
    return segment;
  }

  std::size_t size_ = 0;
  std::array<Segment, max_segments> segments_{};
};

}  // namespace smpisim
