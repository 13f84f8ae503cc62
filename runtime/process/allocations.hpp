// Tells the CacheWarmer what the program allocates. The program's own references to malloc and its kin are redirected,
// and not the functions replaced, so any allocator may serve them and a run that warms nothing pays nothing.
#pragma once

#include "runtime/loader/program.hpp"

namespace smpisim::runtime {

void follow_allocations(const Program& program);

}  // namespace smpisim::runtime
