// What a process has around it: environment variables, a working directory, an id and a host name.
#pragma once

#include "runtime/process/process.hpp"

namespace smpisim::runtime {

/// Makes the environment and the working directory those of `process`.
void enter_environment(const Process& process);
/// Returns to those that the run started with, against which the names of its own files were given.
void leave_environment();

}  // namespace smpisim::runtime
