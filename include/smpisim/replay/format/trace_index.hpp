// An index of traces: a path on each line. Also tells an index from a trace.
#pragma once

#include <sys/stat.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/base/text.hpp"
#include "smpisim/io/text_blocks.hpp"
#include "smpisim/replay/format/action.hpp"

namespace smpisim::detail::ti {

/// Removes the first line from `text`, and gives it trimmed; empty for a comment.
inline std::string_view take_statement(std::string_view& text) {
  const std::string_view line = trim(take_line(text));
  return line.starts_with('#') ? std::string_view{} : line;
}

inline std::string_view first_statement(std::string_view text) {
  std::string_view line;
  while (line.empty() && !text.empty()) line = take_statement(text);
  return line;
}

/// A number and then a word that is no path, such as "0 init". A wrong action is thus reported as one.
inline bool is_action(std::string_view line) {
  const std::size_t blank = line.find_first_not_of("0123456789");
  if (blank == 0 || blank == std::string_view::npos || (line[blank] != ' ' && line[blank] != '\t')) return false;
  const std::string_view rest = trim(line.substr(blank));
  return rest.substr(0, rest.find_first_of(" \t")).find_first_of("./") == std::string_view::npos;
}

/// SimGrid names a rank's trace WALLCLOCK_rank-N.txt.
inline bool is_named_by_simgrid(std::string_view path) {
  return path.find("_rank-", path.rfind('/') + 1) < path.size();
}

class TraceIndex {
 public:
  explicit TraceIndex(std::string path) : path_{std::move(path)}, folder_{path_.substr(0, path_.rfind('/') + 1)} {}

  void parse(std::string_view lines) {
    while (!lines.empty()) {
      ++line_;
      if (const std::string_view path = take_statement(lines); !path.empty()) add(path);
    }
  }

  /// One file listed for every rank is one file for all.
  void finish() {
    const auto is_first = [this](const Entry& entry) { return entry.path == entries_.front().path; };
    if (std::ranges::all_of(entries_, is_first)) entries_.resize(1);
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] std::string where(std::size_t entry) const { return concat(path_, ':', entries_[entry].line); }
  [[nodiscard]] bool is_from_simgrid() const { return is_named_by_simgrid(entries_.front().path); }

  /// Opens an entry's file in `text`, and returns the path at which it was found.
  std::string open(std::size_t entry, TextBlocks& text, Remarks& remarks) const {
    const std::string& listed = entries_[entry].path;
    // A recording's own folder lies beside its index, wherever both have been moved or copied.
    const std::string own_folder = path_.substr(folder_.size()) + "_files/";
    if (const std::size_t at = listed.rfind(own_folder); at < listed.size() && (at == 0 || listed[at - 1] == '/')) {
      if (std::string path = folder_ + listed.substr(at); text.open(path)) return path;
    }
    const bool is_relative = !folder_.empty() && listed.front() != '/';
    if (text.open(listed)) {
      if (entry == 0 && is_relative && is_another_file(folder_ + listed, listed)) {
        remarks.add(concat(where(entry), ": ", listed, " is taken from the working directory, not from ", folder_));
      }
      return listed;
    }
    const std::string reason = TextBlocks::reason();
    if (is_relative && text.open(folder_ + listed)) return folder_ + listed;
    reject(entries_[entry].line, listed, reason);
  }

 private:
  struct Entry {
    std::string path;
    std::size_t line = 0;
  };

  void add(std::string_view path) {
    constexpr std::size_t longest_path = 4096;
    if (path.size() > longest_path || path.find('\0') != std::string_view::npos) reject(line_, path, "it is no path");
    if (!entries_.empty() && is_action(path)) reject(entries_[0].line, entries_[0].path, "actions follow it");
    entries_.push_back({std::string{path}, line_});
  }

  [[noreturn]] void reject(std::size_t line, std::string_view text, std::string_view reason) const {
    throw_input_error(path_, ':', line, ": '", text.substr(0, 200),
                      "' is neither an action, such as '0 init', nor the path of a trace: ", reason);
  }

  static bool is_another_file(const std::string& path, const std::string& than) {
    struct stat one{};
    struct stat other{};
    return ::stat(path.c_str(), &one) == 0 && ::stat(than.c_str(), &other) == 0 &&
           (one.st_ino != other.st_ino || one.st_dev != other.st_dev);
  }

  std::string path_;
  std::string folder_;
  std::vector<Entry> entries_;
  std::size_t line_ = 0;
};

}  // namespace smpisim::detail::ti
