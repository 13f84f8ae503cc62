// The session of `smpisim run`, with the program as its workload.
#pragma once

#include "runtime/process/job.hpp"

namespace smpisim::runtime {

/// With the flags that `smpisim run` left in the environment, or else as a single rank. Ends the process.
[[noreturn]] void simulate_program(const Program& program, Entry entry);

}  // namespace smpisim::runtime
