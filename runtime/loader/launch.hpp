// How `smpisim run` hands its flags to the program that it becomes: one environment variable each, so that they pass
// through a script or a debugger and need no quoting.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace smpisim::runtime {

inline constexpr std::string_view library_name = "libsmpisim-mpi.so";

/// Set whenever the program was started by `smpisim run`, to its version.
inline constexpr const char* launcher_variable = "SMPISIM_LAUNCHER";

/// Its value is the flag's names as they were declared, then '=' and the flag's value.
inline std::string flag_variable(std::size_t position) { return "SMPISIM_FLAG_" + std::to_string(position); }

}  // namespace smpisim::runtime
