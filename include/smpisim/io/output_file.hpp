// A buffered output that appears under its name only when whole, so that no half-written file replaces a good one.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "smpisim/base/error.hpp"

namespace smpisim {

/// A file could not be created or written: no such folder, no permission, or a full disk.
struct OutputError : InputError {
  OutputError(const std::string& path, int error_number)
      : InputError{"cannot write '" + path + "': " + std::generic_category().message(error_number)} {}
};

namespace detail {

/// Returns 0, or the error number.
inline int write_fully(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  return 0;
}

}  // namespace detail

/// Open it before a long run, so that an unwritable path is reported at once. Everything throws OutputError.
/// Destroying it without `commit` leaves the path as it was. A device or a pipe is written directly.
class OutputFile {
 public:
  static constexpr std::size_t buffer_bytes = std::size_t{1} << 18;

  explicit OutputFile(std::string path) : path_{std::move(path)}, target_{path_} {
    struct stat status{};
    const bool exists = ::stat(path_.c_str(), &status) == 0;
    if (path_.empty()) throw OutputError{path_, ENOENT};
    if (exists && ::access(path_.c_str(), W_OK) != 0) throw OutputError{path_, errno};
    if (const int stream = exists ? standard_stream(status) : -1; stream >= 0) {
      descriptor_ = ::fcntl(stream, F_DUPFD_CLOEXEC, 0);
    } else if (exists && !S_ISREG(status.st_mode)) {
      descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    } else {
      open_temporary(exists);
      if (exists && descriptor_ >= 0) ::fchmod(descriptor_, status.st_mode & 0777);
    }
    if (descriptor_ < 0) throw OutputError{path_, errno};
  }

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  ~OutputFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
  }

  [[nodiscard]] const std::string& path() const { return path_; }

  /// False for a device or a pipe, and after `commit`.
  [[nodiscard]] bool is_replacing() const { return !temporary_.empty(); }

  void write(std::string_view text) {
    if (text.size() > buffer_bytes) {
      flush();
      check(detail::write_fully(descriptor_, text));
    } else if (!text.empty()) {
      char* const room = reserve(text.size());
      std::memcpy(room, text.data(), text.size());
      advance_to(room + text.size());
    }
  }

  /// Room for `bytes`, at most `buffer_bytes`, to format into. Then call `advance_to` with the end of the text.
  [[nodiscard]] char* reserve(std::size_t bytes) {
    if (used_ + bytes > buffer_bytes) flush();
    return buffer_.get() + used_;
  }

  void advance_to(const char* end) { used_ = static_cast<std::size_t>(end - buffer_.get()); }

  void flush() { check(detail::write_fully(descriptor_, {buffer_.get(), std::exchange(used_, 0)})); }

  /// Puts the file in its place. Call it once, last.
  void commit() {
    flush();
    if (::close(std::exchange(descriptor_, -1)) != 0) check(errno);
    if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) check(errno);
    temporary_.clear();
  }

 private:
  /// /dev/stdout may lead to a regular file, which the shell opened and which must not be replaced.
  static int standard_stream(const struct stat& status) {
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
      struct stat other{};
      if (::fstat(stream, &other) == 0 && other.st_dev == status.st_dev && other.st_ino == status.st_ino) return stream;
    }
    return -1;
  }

  void open_temporary(bool target_exists) {
    // Renaming must follow a symbolic link, and must not depend on a simulated program's chdir.
    const std::unique_ptr<char, void (*)(void*)> real{::realpath(target_exists ? path_.c_str() : ".", nullptr),
                                                      std::free};
    if (real && target_exists) target_ = real.get();
    if (real && target_.front() != '/') target_ = real.get() + ("/" + target_);
    for (int attempt = 0; descriptor_ < 0; ++attempt) {
      std::string name = concat(target_, '.', ::getpid(), '-', attempt, ".part");
      descriptor_ = ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      if (descriptor_ >= 0) temporary_ = std::move(name);
      if (descriptor_ < 0 && errno != EEXIST) throw OutputError{path_, errno};
    }
  }

  /// The first failure sticks, so that a file with a hole in it is never committed.
  void check(int error_number) {
    if (failure_ == 0) failure_ = error_number;
    if (failure_ != 0) throw OutputError{path_, failure_};
  }

  std::string path_;
  std::string target_;
  std::string temporary_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(buffer_bytes);
  std::size_t used_ = 0;
  int descriptor_ = -1;
  int failure_ = 0;
};

inline void write_file(const std::string& path, std::string_view text) {
  OutputFile file{path};
  file.write(text);
  file.commit();
}

}  // namespace smpisim
