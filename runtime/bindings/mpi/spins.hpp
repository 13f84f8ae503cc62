// Tells the kernel when a loop of polls repeats itself exactly: its registers and its stack are as at an earlier poll.
#pragma once

#include <cstdint>

namespace smpisim::bindings {

/// `saved` is the lowest word of the caller's state. `caller` is a return address.
void look_for_repetition(const std::uintptr_t* saved, const void* caller);

/// First in each function that polls.
[[gnu::always_inline]] inline void watch_for_spin() {
#ifdef __x86_64__
  // The function then starts by pushing all that its caller keeps in registers, just below the return address.
  constexpr int pushed_words = 7;
  __builtin_unwind_init();
  look_for_repetition(static_cast<const std::uintptr_t*>(__builtin_dwarf_cfa()) - pushed_words,
                      __builtin_return_address(0));
#endif
}

}  // namespace smpisim::bindings
