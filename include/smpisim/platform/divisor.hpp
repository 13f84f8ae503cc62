// Division by a number known ahead, as a multiplication and a shift (Granlund and Montgomery, 1994).
#pragma once

#include <bit>
#include <cstdint>

namespace smpisim::detail {

/// Exact for divisors from 1 to 2^31 and dividends below 2^31.
class Divisor {
 public:
  struct Result {
    std::uint32_t quotient;
    std::uint32_t remainder;
  };

  constexpr explicit Divisor(std::uint32_t value)
      : value_{value},
        shift_{31 + static_cast<std::uint32_t>(std::bit_width(value - 1))},
        reciprocal_{((std::uint64_t{1} << shift_) + value - 1) / value} {}
  constexpr explicit Divisor(int value) : Divisor{static_cast<std::uint32_t>(value)} {}

  [[nodiscard]] constexpr std::uint32_t value() const { return value_; }

  [[nodiscard]] constexpr Result divide(std::uint32_t dividend) const {
    const auto quotient = static_cast<std::uint32_t>((dividend * reciprocal_) >> shift_);
    return {quotient, dividend - quotient * value_};
  }

 private:
  std::uint32_t value_;
  std::uint32_t shift_;
  std::uint64_t reciprocal_;
};

}  // namespace smpisim::detail
