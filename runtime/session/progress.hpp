// What a long run shows and how it is cut short: a line of progress on a terminal, and on Ctrl-C where the ranks were.
#pragma once

#include <memory>
#include <string>

namespace smpisim {
class SimulationBase;
}

namespace smpisim::cli {

class SessionPart;
class Workload;

/// At most one is in a run at a time. Ctrl-C makes the run throw Interrupted when the clock is next about to move.
std::unique_ptr<SessionPart> make_progress_watch(Workload& workload);

std::string describe_interruption(const SimulationBase& simulation);

/// To be called before anything else is written to the terminal.
void erase_progress_line();

}  // namespace smpisim::cli
