// The files that a command will write, and the rule that none replaces a file that it reads, or another of them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "runtime/session/setup.hpp"

namespace smpisim {
class Trace;
}

namespace smpisim::cli {

/// Add every output, and then protect every input, before anything is written. A clash throws InputError. Files are
/// compared, not their names, so links hide nothing. An empty path, a device or a pipe clashes with nothing.
/// `role` is how a message speaks of the file, as in "the platform".
class Outputs {
 public:
  void add(const std::string& role, const std::string& path);
  /// An index and the files of its ranks. Call it after `add`.
  void add_recording(const std::string& path);

  void protect(const std::string& role, const std::string& path) const;
  /// The platform and its profiles, the hostfile, the files that options name, and standard input.
  void protect_setup(const SessionFlags& flags, const Config& config) const;
  void protect_trace(const std::string& path, const Trace& trace) const;
  /// A program, and the files that its arguments name, alone or after '='.
  void protect_command(const std::vector<std::string>& words) const;

 private:
  struct Output {
    std::string role;
    std::string path;
  };

  [[noreturn]] static void refuse_both(const Output& first, const Output& second);

  std::map<std::pair<std::uint64_t, std::uint64_t>, Output> existing_;  // by device and inode
  std::map<std::string, Output> by_destination_;
};

/// Whether an output at `path` would take the place of a file, and not go to a device, a pipe or a standard stream.
bool replaces_a_file(const std::string& path);

/// Removes what an earlier run left at an output's path. Done as a run starts, this holds even if it is then killed.
void remove_earlier(const std::string& path);

/// Where the trace goes; empty if there is none.
std::string trace_path(const TracingConfig& tracing);

/// A platform file and the profiles that it names.
std::vector<std::string> files_of_platform(const std::string& path);

}  // namespace smpisim::cli
