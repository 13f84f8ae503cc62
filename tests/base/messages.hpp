// For tests of what an error says.
#pragma once

#include <string>

#include "smpisim/base/error.hpp"

namespace smpisim::base_test {

/// The message of the InputError that `action` throws; empty if it throws none.
template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

}  // namespace smpisim::base_test
