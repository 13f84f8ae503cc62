// The `smpisim` command: finds the subcommand, and turns what it throws into a message and an exit status.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <string>
#include <vector>

#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "smpisim/base/error.hpp"
#include "smpisim/base/nearest.hpp"

namespace smpisim::cli {
namespace {

std::string overview() {
  std::string text = "smpisim predicts how an MPI program runs on a cluster.\nUsage: smpisim COMMAND [flags] ...\n\n";
  text += "Commands:\n";
  for (const CommandEntry& entry : commands) {
    text += concat("  ", entry.name, std::string(12 - entry.name.size(), ' '), entry.purpose, '\n');
  }
  return concat(text, "\nExample:\n  ", commands.front().example,
                "\n\n'smpisim COMMAND --help' describes a command; 'smpisim --version' gives the version.\n");
}

const CommandEntry& find_command(const std::string& name) {
  std::vector<std::string_view> names;
  for (const CommandEntry& entry : commands) {
    if (entry.name == name) return entry;
    names.push_back(entry.name);
  }
  if (name.starts_with('-')) {
    throw_input_error("a command must come before '", name, "', as in: ", commands.front().example);
  }
  throw_input_error("unknown command '", name, "'; the nearest is '", nearest_name(name, names),
                    "' ('smpisim --help' lists them all)");
}

/// An output file would otherwise take a closed stream's descriptor, and get what is printed.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

int dispatch(std::vector<std::string> words) {
  if (words.empty()) {
    std::fputs(overview().c_str(), stderr);
    return status_bad_input;
  }
  const std::string name = words.front();
  words.erase(words.begin());
  if (name == "--version" || name == "-version") {
    print_version();
  } else if (name == "--help" || name == "-help" || name == "-h" || name == "help") {
    if (!words.empty()) return dispatch({words.front(), "--help"});
    print_output(overview());
  } else {
    const CommandEntry& entry = find_command(name);
    const std::unique_ptr<Command> command = entry.make();
    Flags flags;
    command->declare(flags);
    if (parse_flags(entry, flags, words)) return command->run();
  }
  return status_done;
}

}  // namespace
}  // namespace smpisim::cli

int main(int argc, char** argv) {
  smpisim::cli::fill_closed_streams();
  try {
    const int status = smpisim::cli::dispatch({argv + 1, argv + argc});
    const bool is_lost = std::ferror(stderr) != 0;  // the prediction goes there
    return status == smpisim::cli::status_done && is_lost ? smpisim::cli::status_bad_input : status;
  } catch (...) {
    return smpisim::cli::report_current_exception();
  }
}
