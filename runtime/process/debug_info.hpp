// Source lines and call stacks of the program, read from its line tables the first time that one is wanted.
#pragma once

#include "smpisim/base/location.hpp"

namespace smpisim::runtime {

/// The file and line of a `Location::of_code`, or no location if the program has no line table there.
Location resolve_location(Location location);

/// Writes the program's part of the current call stack to standard error. It takes no memory from the heap.
void print_call_stack();

}  // namespace smpisim::runtime
