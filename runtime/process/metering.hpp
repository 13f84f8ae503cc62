// Keeps the simulator's side of a C call off the rank's bill. The call boundary alone would stop the meter only once
// the arguments had been checked and the task made, and start it before the way back to the program.
#pragma once

#include "smpisim/measure/meter.hpp"

namespace smpisim::runtime {

namespace detail {

/// Null while nothing is measured.
inline constinit Meter* meter = nullptr;

void hold_meter();
void release_meter();

}  // namespace detail

/// Lives from where the program calls the simulator to where it goes on.
class OffTheMeter {
 public:
  [[gnu::always_inline]] OffTheMeter() {
    if (detail::meter != nullptr) detail::hold_meter();
  }
  OffTheMeter(const OffTheMeter&) = delete;
  OffTheMeter& operator=(const OffTheMeter&) = delete;
  [[gnu::always_inline]] ~OffTheMeter() noexcept(false) {
    if (detail::meter != nullptr) detail::release_meter();
  }
};

/// Makes `meter`, which may be null, the one that OffTheMeter holds.
void use_meter(Meter* meter);

}  // namespace smpisim::runtime
