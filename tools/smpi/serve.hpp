// The way into the simulator for a C function that has no MPI error code to give.
#pragma once

#include <exception>
#include <string>

#include "tools/cli/command.hpp"
#include "tools/runtime/process.hpp"

namespace smpisim::runtime {

/// Gives what `action(process)` does. If it throws, the run ends with a message that names `function`.
template <class Action>
auto serve(const char* function, Action action) noexcept {
  Process& process = current_process();
  std::string message;
  try {
    return action(process);
  } catch (const std::exception& error) {
    message = std::string{function} + ": " + error.what();
  }
  stop_run(cli::status_bad_input, std::move(message));
}

}  // namespace smpisim::runtime
