// How a rank ends, and how the whole process does.
#pragma once

#include <string_view>

#include "runtime/process/process.hpp"

namespace smpisim::runtime {

/// What `exit` does for a process: runs the rank's exit handlers and destructors, and ends it.
[[noreturn]] void exit_rank(Process& process, int status);

/// Writes out what the ranks have printed, then `message` unless it is empty, and ends the process with no clean-up.
[[noreturn]] void leave_at_once(int status, std::string_view message = {});

/// Arranges for child processes, and for exits that libc makes on its own, to bypass the ranks.
void watch_process_exit();

/// False in a child, even one of vfork, which shares the parent's variables.
bool is_simulating_process();
/// Whether this is the first thread of its process.
bool is_main_thread();

}  // namespace smpisim::runtime
