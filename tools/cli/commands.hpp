// The list of subcommands. Each is a file of its own, with a line in each of the two lists here.
#pragma once

#include <array>
#include <memory>

#include "tools/cli/command.hpp"

namespace smpisim::cli {

std::unique_ptr<Command> make_options_command();

inline constexpr auto commands = std::to_array<CommandEntry>({
    {"options", "[flags] [WORD]", "List the options of --cfg, with their defaults", "smpisim options thresh",
     make_options_command},
});

}  // namespace smpisim::cli
