// malloc is tuned for one process, and here serves thousands.
#pragma once

#include <cstddef>

namespace smpisim::runtime {

/// Makes the heap grow in large steps, the first of them on huge pages. Does nothing for a few ranks. Not for a run
/// that measures computation: one rank would be billed for clearing a page that hundreds use.
void prepare_heap(std::size_t ranks);

}  // namespace smpisim::runtime
