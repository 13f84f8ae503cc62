// The names and colours under which calls appear in a trace.
#pragma once

#include <string>
#include <string_view>

#include "smpisim/base/error.hpp"
#include "smpisim/call/call_type.hpp"

namespace smpisim {

/// "R G B".
inline std::string state_colour(const CallType& type) {
  return concat(type.colour[0], ' ', type.colour[1], ' ', type.colour[2]);
}

/// "Send" after `prefix` for a call of MPI; other states have no prefix.
inline std::string state_name(const CallType& type, std::string_view prefix) {
  if (type.state != nullptr) return type.state;
  std::string name = type.name;
  if (type.family() == CallFamily::shmem) return name;
  name.front() = static_cast<char>(name.front() - 'a' + 'A');
  return std::string{prefix} + name;
}

}  // namespace smpisim
