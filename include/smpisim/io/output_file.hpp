// A buffered output that appears under its name only when whole, so that no half-written file replaces a good one.
// Until then it has no name at all, so it leaves nothing behind, however the process ends.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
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

/// Where a write to `path` lands: an absolute path, past any symbolic link, even one whose file does not exist yet.
inline std::string destination_of(std::string path) {
  constexpr int most_links = 40;
  std::array<char, PATH_MAX> text{};
  for (int links = 0; links < most_links; ++links) {
    const ssize_t size = ::readlink(path.c_str(), text.data(), text.size());
    if (size <= 0) break;
    path.erase(text[0] == '/' ? 0 : path.rfind('/') + 1).append(text.data(), static_cast<std::size_t>(size));
  }
  const std::size_t name = path.rfind('/') + 1;
  if (::realpath(concat(path.substr(0, name), '.').c_str(), text.data()) == nullptr) return path;
  return concat(text.data(), text[1] == '\0' ? "" : "/", path.substr(name));
}

/// The descriptor of standard output or error, if that is this file, or else -1. /dev/stdout may lead to a regular
/// file, which the shell opened and which must not be replaced.
inline int standard_stream(const struct stat& status) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat other{};
    if (::fstat(stream, &other) == 0 && other.st_dev == status.st_dev && other.st_ino == status.st_ino) return stream;
  }
  return -1;
}

/// Signals wait while this lives, so that none ends the process between two steps of putting a file in place.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t all{};
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &earlier_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &earlier_, nullptr); }

 private:
  sigset_t earlier_{};
};

}  // namespace detail

/// Open it before a long run, so that an unwritable path is reported at once. Everything throws OutputError.
/// Destroying it without `commit` leaves the path as it was. A device or a pipe is written directly.
class OutputFile {
 public:
  static constexpr std::size_t buffer_bytes = std::size_t{1} << 18;

  explicit OutputFile(std::string path) : path_{std::move(path)} {
    struct stat status{};
    const bool exists = ::stat(path_.c_str(), &status) == 0;
    if (!exists && errno != ENOENT) throw OutputError{path_, errno};
    if (path_.empty()) throw OutputError{path_, ENOENT};
    if (exists && ::access(path_.c_str(), W_OK) != 0) throw OutputError{path_, errno};
    if (const int stream = exists ? detail::standard_stream(status) : -1; stream >= 0) {
      descriptor_ = ::fcntl(stream, F_DUPFD_CLOEXEC, 0);
    } else if (exists && !S_ISREG(status.st_mode)) {
      descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    } else {
      target_ = detail::destination_of(path_);  // now, for a simulated program may change directory
      open_unnamed();
      if (exists) ::fchmod(descriptor_, status.st_mode & 0777);
    }
    if (descriptor_ < 0) throw OutputError{path_, errno};
  }

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  ~OutputFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  [[nodiscard]] const std::string& path() const { return path_; }

  /// False for a device or a pipe, and after `commit`.
  [[nodiscard]] bool is_replacing() const { return !target_.empty(); }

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
    if (is_replacing()) replace_target();
    target_.clear();
    if (::close(std::exchange(descriptor_, -1)) != 0) check(errno);
  }

 private:
  [[nodiscard]] std::string folder() const { return target_.substr(0, target_.rfind('/') + 1); }

  /// The name beside the target at which `create` succeeded. Empty, with errno set, if it cannot.
  template <class Create>
  [[nodiscard]] std::string create_beside(Create create) const {
    for (int attempt = 0;; ++attempt) {
      std::string name = concat(folder(), ".smpisim-", ::getpid(), '-', attempt, ".part");
      if (create(name.c_str())) return name;
      if (errno != EEXIST) return {};
    }
  }

  [[nodiscard]] std::string open_beside(int& descriptor) const {
    std::string name = create_beside([&descriptor](const char* candidate) {
      descriptor = ::open(candidate, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      return descriptor >= 0;
    });
    if (descriptor < 0) throw OutputError{path_, errno};
    return name;
  }

  void open_unnamed() {
#ifdef O_TMPFILE
    descriptor_ = ::open(concat(folder(), '.').c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor_ >= 0) return;
#endif
    const detail::HeldSignals held;
    ::unlink(open_beside(descriptor_).c_str());
  }

  void replace_target() {
    const detail::HeldSignals held;
    const std::string unnamed = concat("/proc/self/fd/", descriptor_);
    std::string name = create_beside([&unnamed](const char* candidate) {
      return ::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, candidate, AT_SYMLINK_FOLLOW) == 0;
    });
    int failure = 0;
    if (name.empty()) {  // a file system such as NFS cannot give a name to a file that has none
      int copy = -1;
      name = open_beside(copy);
      failure = copy_to(copy);
      if (::close(copy) != 0 && failure == 0) failure = errno;
    }
    if (failure == 0 && std::rename(name.c_str(), target_.c_str()) != 0) failure = errno;
    if (failure != 0) ::unlink(name.c_str());
    check(failure);
  }

  /// Returns 0, or the error number.
  int copy_to(int copy) {
    if (struct stat status{}; ::fstat(descriptor_, &status) == 0) ::fchmod(copy, status.st_mode & 0777);
    for (off_t done = 0;;) {
      const ssize_t count = ::pread(descriptor_, buffer_.get(), buffer_bytes, done);
      if (count <= 0) return count == 0 ? 0 : errno;
      const int failure = detail::write_fully(copy, {buffer_.get(), static_cast<std::size_t>(count)});
      if (failure != 0) return failure;
      done += count;
    }
  }

  /// The first failure sticks, so that a file with a hole in it is never committed.
  void check(int error_number) {
    if (failure_ == 0) failure_ = error_number;
    if (failure_ != 0) throw OutputError{path_, failure_};
  }

  std::string path_;
  std::string target_;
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
