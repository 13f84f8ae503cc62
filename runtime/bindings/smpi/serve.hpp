// The way into the simulator for a C function that has no MPI error code to give.
#pragma once

#include <exception>
#include <string>

#include "runtime/process/process.hpp"

namespace smpisim::runtime {

/// Gives what `action(process)` does. If it throws, the run ends with a message that names `function`.
template <class Action>
auto serve(const char* function, Action action) noexcept {
  Process& process = current_process();
  std::string why;
  try {
    const OffTheMeter off;
    return action(process);
  } catch (const UsageError& error) {
    why = error.reason();
  } catch (const std::exception& error) {
    why = error.what();
  }
  refuse_call(function, nullptr, why);
}

}  // namespace smpisim::runtime
