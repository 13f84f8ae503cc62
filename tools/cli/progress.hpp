// What a long run shows and how it is cut short: a line of progress on a terminal, and on Ctrl-C where the ranks were.
#pragma once

#include <string>

namespace smpisim {
class World;
}

namespace smpisim::cli {

/// At most one exists at a time. Ctrl-C makes the run throw Interrupted when the clock is next about to move.
class ProgressWatch {
 public:
  /// If the clock does not move soon after Ctrl-C, `break_in` is called from a signal handler, again and again.
  explicit ProgressWatch(World& world, void (*break_in)(World&) = nullptr);
  ProgressWatch(const ProgressWatch&) = delete;
  ProgressWatch& operator=(const ProgressWatch&) = delete;
  ~ProgressWatch();
};

std::string describe_interruption(const World& world);

/// To be called before anything else is written to the terminal.
void erase_progress_line();

}  // namespace smpisim::cli
