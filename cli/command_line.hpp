// Reads the words of a command as smpirun does: a flag has one dash or two, and --cfg may also follow the program.
#pragma once

#include <string>
#include <vector>

#include "runtime/session/command.hpp"

namespace smpisim::cli {

/// Fills the declared variables from the words after the command's name. Returns false if they only asked for the
/// help or the version, which it prints. Throws InputError.
bool parse_flags(const CommandEntry& entry, const Flags& flags, const std::vector<std::string>& words);

}  // namespace smpisim::cli
