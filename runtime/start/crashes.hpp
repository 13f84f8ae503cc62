// A crash ends the run with the rank's number and call stack, and the status that a shell gives for the signal.
#pragma once

namespace smpisim::runtime {

void report_crashes();

}  // namespace smpisim::runtime
