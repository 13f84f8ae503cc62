// How a rank ends, and how the whole process does.
#pragma once

#include <string_view>

#include "runtime/process/process.hpp"

namespace smpisim::runtime {

/// What `exit` does for a process: runs the rank's exit handlers and destructors, and ends it.
[[noreturn]] void exit_rank(Process& process, int status);

/// Writes out what the ranks have printed, then `message` unless it is empty, and ends the process with no clean-up.
/// If any output was lost, it says so, and the status is not 0.
[[noreturn]] void leave_at_once(int status, std::string_view message = {});

/// Ends the process after the exit handlers and destructors of the libraries that all ranks share.
[[noreturn]] void leave_in_order(int status);

/// Has the last word in any `exit` of the whole process, so it must come before other libraries' constructors.
void watch_process_exit();
/// Arranges for child processes to bypass the ranks.
void watch_forks();

/// False in a child, even one of vfork, which shares the parent's variables.
bool is_simulating_process();
/// Whether this is the first thread of its process.
bool is_main_thread();

}  // namespace smpisim::runtime
