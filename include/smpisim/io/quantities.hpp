// Figures as people read them: four digits and a unit.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "smpisim/base/error.hpp"

namespace smpisim {

/// "12.35 ms".
inline std::string duration_text(double seconds) {
  constexpr double rounds_up = 0.99995;  // to four digits
  if (seconds < 0) return '-' + duration_text(-seconds);
  if (seconds >= 1000) return fmt::format("{:.1f} s", seconds);
  if (seconds >= rounds_up || seconds == 0) return fmt::format("{:.4g} s", seconds);
  if (seconds >= rounds_up * 1e-3) return fmt::format("{:.4g} ms", seconds * 1e3);
  if (seconds >= rounds_up * 1e-6) return fmt::format("{:.4g} us", seconds * 1e6);
  return fmt::format("{:.4g} ns", seconds * 1e9);
}

/// "12.5 GB/s", in powers of 1,000.
inline std::string rate_text(double rate, std::string_view unit = "B/s") {
  std::string_view prefixes = "kMGTPEZY";
  std::string_view prefix;
  for (; rate >= 999.95 && !prefixes.empty(); prefixes.remove_prefix(1)) {
    rate /= 1000;
    prefix = prefixes.substr(0, 1);
  }
  return fmt::format("{:.4g} {}{}", rate, prefix, unit);
}

inline std::string size_text(double bytes) { return rate_text(bytes, "B"); }

/// "46%", or "0.3%" for a small share.
inline std::string share_text(double part, double whole) {
  const double percent = whole > 0 ? 100 * part / whole : 0;
  const bool is_near_an_end = (percent >= 0.05 && percent < 9.95) || (percent > 99.5 && percent < 99.95);
  return fmt::format("{:.{}f}%", percent, is_near_an_end ? 1 : 0);
}

}  // namespace smpisim
