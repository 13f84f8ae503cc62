// Writes a recording as SimGrid lays one out: an index NAME, and the traces in the folder NAME_files.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "smpisim/io/output_file.hpp"
#include "smpisim/replay/format/recording.hpp"

namespace smpisim {

/// Make it before the run, so that an unwritable path is reported at once. Everything throws OutputError.
/// An earlier recording is replaced only once the whole new one is on disk. A device or a pipe gets the trace itself.
class RecordingFiles {
  using Path = std::filesystem::path;

 public:
  /// `comment` may have several lines.
  explicit RecordingFiles(const std::string& path, bool in_one_file = false, std::string_view comment = {})
      : index_{path}, folder_{std::filesystem::absolute(path + "_files")}, in_one_file_{in_one_file} {
    while (!comment.empty()) header_ += concat("# ", detail::take_line(comment), '\n');
    std::error_code absent;
    if (!index_.is_replacing() || !exists(folder_, absent)) return;
    if (!is_directory(folder_, absent)) throw OutputError{path + "_files", ENOTDIR};
    if (::access(folder_.c_str(), W_OK | X_OK) != 0) throw OutputError{path + "_files", errno};
  }

  /// Whether a file of this name in the folder belongs to a recording, and so goes when that is replaced.
  static bool is_own_name(const std::string& name) {
    return name == shared_name || (name.starts_with("rank-") && name.ends_with(".txt") && is_digit(name[5]));
  }

  /// Call it once. `ended_early` marks the files as cut short even if the recorder saw every rank finish.
  void write(const Recording& recording, bool ended_early = false) {
    header_.insert(0, Recording::header(recording.is_whole() && !ended_early));
    if (!index_.is_replacing()) {
      write_ranks(index_, recording, 0, recording.ranks());
      return index_.commit();
    }
    const detail::HeldSignals held;
    try {
      write_folder(recording);
    } catch (const std::filesystem::filesystem_error& error) {
      throw OutputError{error.path1().string(), error.code().value()};
    }
    index_.commit();
  }

 private:
  static constexpr std::string_view shared_name = "all-ranks.txt";

  /// Holds the new files until all are written.
  class Staging {
   public:
    explicit Staging(const Path& folder) : path_{folder.string() + ".XXXXXX"} {
      if (::mkdtemp(path_.data()) == nullptr) throw OutputError{path_, errno};
    }
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    ~Staging() {
      std::error_code ignored;
      std::filesystem::remove_all(path_, ignored);
    }

    Path operator/(const std::string& name) const { return Path{path_} / name; }

   private:
    std::string path_;
  };

  void write_ranks(OutputFile& file, const Recording& recording, std::size_t first, std::size_t end) const {
    file.write(header_);
    for (std::size_t rank = first; rank < end; ++rank) {
      recording.emit(rank, [&file](std::string_view block) { file.write(block); });
    }
  }

  void write_folder(const Recording& recording) {
    const Staging staging{folder_};
    const std::size_t files = in_one_file_ ? 1 : recording.ranks();
    const auto name = [this](std::size_t rank) {
      return in_one_file_ ? std::string{shared_name} : "rank-" + std::to_string(rank) + ".txt";
    };
    for (std::size_t rank = 0; rank < files; ++rank) {
      OutputFile file{staging / name(rank)};
      write_ranks(file, recording, rank, in_one_file_ ? recording.ranks() : rank + 1);
      file.commit();
      index_.write(index_.path() + "_files/" + name(rank) + '\n');
    }
    index_.flush();
    create_directory(folder_);
    for (const auto& old : std::filesystem::directory_iterator{folder_}) {
      if (is_own_name(old.path().filename())) remove(old.path());
    }
    for (std::size_t rank = 0; rank < files; ++rank) rename(staging / name(rank), folder_ / name(rank));
  }

  OutputFile index_;
  Path folder_;
  std::string header_;
  bool in_one_file_;
};

}  // namespace smpisim
