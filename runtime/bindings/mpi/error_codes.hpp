// Error codes, for the handlers that report them.
#pragma once

#include <string>

#include "smpisim/base/error.hpp"

namespace smpisim::bindings {

/// What MPI_Error_string gives. That of a predefined class begins with its name and a colon.
std::string error_text(int code);

int class_of(Misuse misuse);

}  // namespace smpisim::bindings
