// How a run ends, unless its program gives a status of its own.
#pragma once

namespace smpisim::cli {

inline constexpr int status_done = 0;
inline constexpr int status_failed = 1;  ///< for a cause that is not the user's input, such as want of memory
inline constexpr int status_bad_input = 2;
inline constexpr int status_deadlock = 3;
inline constexpr int status_interrupted = 130;

}  // namespace smpisim::cli
