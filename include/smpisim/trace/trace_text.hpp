// Formats the lines of a trace straight into the buffer of its file.
#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <string_view>

#include "smpisim/io/output_file.hpp"

namespace smpisim::detail {

/// Users' names are cut to this length, so that any line fits the buffer.
inline constexpr std::size_t longest_name = 4096;

template <class Number>
concept TraceNumber = (std::integral<Number> && !std::same_as<Number, char>) || std::floating_point<Number>;

inline constexpr std::size_t longest_number = 24;

constexpr std::size_t room_for(std::string_view text) { return text.size(); }
constexpr std::size_t room_for(char /*letter*/) { return 1; }
constexpr std::size_t room_for(TraceNumber auto /*number*/) { return longest_number; }

inline char* append(char* at, std::string_view text) {
  std::memcpy(at, text.data(), text.size());
  return at + text.size();
}
inline char* append(char* at, char letter) {
  *at = letter;
  return at + 1;
}
char* append(char* at, TraceNumber auto number) { return std::to_chars(at, at + longest_number, number).ptr; }

template <class... Pieces>
void put(OutputFile& file, const Pieces&... pieces) {
  char* at = file.reserve((room_for(pieces) + ...));
  ((at = append(at, pieces)), ...);
  file.advance_to(at);
}

/// The text of a time, made once for all the events of an instant.
class TimeStamp {
 public:
  TimeStamp(double units_per_second, int decimals) : scale_{units_per_second}, decimals_{decimals} {}

  std::string_view operator()(double seconds) {
    if (seconds != seconds_) {
      seconds_ = seconds;
      const auto end = std::to_chars(text_.begin(), text_.end(), seconds * scale_, std::chars_format::fixed, decimals_);
      size_ = static_cast<std::size_t>(end.ptr - text_.begin());
    }
    return {text_.data(), size_};
  }

 private:
  double scale_;
  int decimals_;
  double seconds_ = -1;
  std::size_t size_ = 0;
  std::array<char, 400> text_{};  // the largest double has 309 digits
};

}  // namespace smpisim::detail
