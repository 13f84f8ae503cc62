// Numbers and quantities as platform files and options spell them. All results are in seconds, bytes and flops.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <string_view>

#include "smpisim/base/error.hpp"
#include "smpisim/base/text.hpp"

namespace smpisim {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

namespace detail {

constexpr bool take_minus(std::string_view& text) {
  const bool minus = text.starts_with('-');
  if (minus || text.starts_with('+')) text.remove_prefix(1);
  return minus;
}

/// Takes "e-3" and the like, but leaves the "E" of "2Ef" (exaflops).
constexpr int take_exponent(std::string_view& text) {
  if (text.empty() || to_lower(text.front()) != 'e') return 0;
  std::string_view rest = text.substr(1);
  const bool minus = take_minus(rest);
  if (rest.empty() || !is_digit(rest.front())) return 0;
  int exponent = 0;
  for (; !rest.empty() && is_digit(rest.front()); rest.remove_prefix(1)) {
    if (exponent < 10'000) exponent = exponent * 10 + (rest.front() - '0');
  }
  text = rest;
  return minus ? -exponent : exponent;
}

template <class Real>
constexpr Real times_power_of_ten(Real value, int exponent) {
  Real power = 1;
  for (int i = 0; i < exponent || i < -exponent; ++i) power *= 10;
  return exponent < 0 ? value / power : value * power;
}

/// Takes a decimal number off the front of `text`. std::from_chars is not usable in constant expressions.
constexpr std::optional<double> take_number(std::string_view& text) {
  const bool minus = take_minus(text);
  long double digits = 0;
  int exponent = 0;
  bool seen_digit = false;
  bool seen_point = false;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text.front() == '.' && !seen_point) {
      seen_point = true;
      continue;
    }
    if (!is_digit(text.front())) break;
    seen_digit = true;
    if (digits < 1e30L) {
      digits = digits * 10 + (text.front() - '0');
      exponent -= seen_point ? 1 : 0;
    } else {
      exponent += seen_point ? 0 : 1;
    }
  }
  exponent += take_exponent(text);
  if (!seen_digit || exponent > 250 || exponent < -300) return std::nullopt;
  // One operation on two exact doubles rounds correctly; beyond that, the wider type keeps the error within an ulp.
  const bool exact = digits < 0x1p53L && exponent >= -22 && exponent <= 22;
  const double value = exact ? times_power_of_ten(static_cast<double>(digits), exponent)
                             : static_cast<double>(times_power_of_ten(digits, exponent));
  return minus ? -value : value;
}

/// Takes an SI prefix, or a binary one such as "Ki", off the front of `unit`, and returns its multiplier.
constexpr double take_prefix(std::string_view& unit) {
  constexpr std::string_view letters = "kMGTPEZY";
  if (unit.empty()) return 1;
  const std::size_t position = letters.find(unit.front() == 'K' ? 'k' : unit.front());
  if (position == std::string_view::npos) return 1;
  const bool binary = unit.substr(1).starts_with('i');
  unit.remove_prefix(binary ? 2 : 1);
  double multiplier = 1;
  for (std::size_t i = 0; i <= position; ++i) multiplier *= binary ? 1024 : 1000;
  return multiplier;
}

// Each of these gives a unit's value in the base unit, or 0 for an unknown one.

constexpr double time_unit(std::string_view unit) {
  constexpr std::array<std::string_view, 11> names{"w",  "d",       "h",       "m",  "s", "ms",
                                                   "us", "\u00b5s", "\u03bcs", "ns", "ps"};
  constexpr std::array<double, 11> seconds{604800, 86400, 3600, 60, 1, 1e-3, 1e-6, 1e-6, 1e-6, 1e-9, 1e-12};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (unit == names[i]) return seconds[i];
  }
  return 0;
}

constexpr double size_unit(std::string_view unit) {
  const double multiplier = take_prefix(unit);
  if (unit == "B") return multiplier;
  return unit == "b" || unit == "bit" ? multiplier / 8 : 0;
}

constexpr double bandwidth_unit(std::string_view unit) {
  return unit.ends_with("ps") || unit.ends_with("/s") ? size_unit(unit.substr(0, unit.size() - 2)) : 0;
}

constexpr double speed_unit(std::string_view unit) {
  constexpr std::array<std::string_view, 8> words{"kilo", "mega", "giga", "tera", "peta", "exa", "zeta", "yotta"};
  double multiplier = 1;
  for (const std::string_view word : words) {
    multiplier *= 1000;
    if (unit.starts_with(word) && unit.substr(word.size()) == "flops") return multiplier;
  }
  multiplier = take_prefix(unit);
  return unit == "f" || equal_ignoring_case(unit, "flops") || equal_ignoring_case(unit, "flop/s") ? multiplier : 0;
}

constexpr double no_unit(std::string_view /*unit*/) { return 0; }

constexpr double parse_quantity(std::string_view text, double (*unit_value)(std::string_view), const char* expected) {
  std::string_view rest = trim(text);
  const std::optional<double> number = take_number(rest);
  const double unit = trim(rest).empty() ? 1 : unit_value(trim(rest));
  if (!number || unit == 0) throw_input_error("'", text.substr(0, 80), "' is not ", expected);
  return *number * unit;
}

}  // namespace detail

// A bare number is in the base unit. Each throws InputError, to which the caller adds the file and line.

constexpr double parse_number(std::string_view text) {
  return detail::parse_quantity(text, detail::no_unit, "a number");
}

constexpr double parse_time(std::string_view text) {
  return detail::parse_quantity(text, detail::time_unit, "a time, such as 2.5us (units: w d h m s ms us ns ps)");
}

constexpr double parse_size(std::string_view text) {
  return detail::parse_quantity(text, detail::size_unit, "a size, such as 4096, 64KiB or 1MB");
}

constexpr double parse_bandwidth(std::string_view text) {
  return detail::parse_quantity(text, detail::bandwidth_unit, "a bandwidth, such as 25GBps, 100Gbps or 1GiBps");
}

constexpr double parse_speed(std::string_view text) {
  return detail::parse_quantity(text, detail::speed_unit, "a speed, such as 100Gf or 2teraflops");
}

}  // namespace smpisim
