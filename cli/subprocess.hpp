// Starts other programs, never through a shell, so that users' text stays text.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/session/command.hpp"

namespace smpisim::cli {

using Words = std::vector<std::string>;

/// At blanks, but for those in quotes or after a backslash. Nothing is expanded. Throws InputError.
Words split_words(std::string_view text);

struct Child {
  Words words;
  // Files for its three streams; empty leaves it ours.
  std::string input{};
  std::string output{};
  std::string errors{};
  double timeout = 0;  ///< seconds; 0 for none
};

struct Ending {
  [[nodiscard]] bool is_good() const { return status == 0; }
  /// "ended with status 3".
  [[nodiscard]] std::string text() const;

  int status = 0;  ///< as a shell gives it: 128 more than the signal, if one ended it
  int signal = 0;
  bool timed_out = false;
};

/// Waits for the child, which is ended if this process dies first. Throws InputError if it cannot be started.
Ending run_child(const Child& child);

/// Those that this process may run on.
int usable_cores();

/// A file of the installed tree, such as "bin/smpisim-cc".
std::filesystem::path installed(const char* path);
std::string own_executable();

/// Declares each of `given` on `flags`, and also keeps each use of them in `words`, for a child to be given.
void declare_and_keep(Flags& flags, const Flags& given, Words& words);

/// A new folder, removed with all that it holds when this goes, or on Ctrl-C or SIGTERM. One exists at a time.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] std::string file(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace smpisim::cli
