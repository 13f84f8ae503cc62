// Reads a text file of any length, or a pipe, in blocks of whole lines.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/text_file.hpp"

namespace smpisim::detail {

/// One object serves many files in turn, so that they share its buffer.
class TextBlocks {
 public:
  static constexpr std::size_t max_line_bytes = std::size_t{64} << 20;

  TextBlocks() = default;
  TextBlocks(const TextBlocks&) = delete;
  TextBlocks& operator=(const TextBlocks&) = delete;
  ~TextBlocks() { close(); }

  /// Returns false, with the cause in errno, if the file cannot be opened.
  bool open(const std::string& path) {
    close();
    path_ = path;
    filled_ = given_ = 0;
    at_start_ = true;
    descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    return descriptor_ >= 0;
  }

  /// Whole lines, the last with its end too, valid until the next call; empty at the end. Throws InputError.
  std::string_view next() {
    std::memmove(buffer_.data(), buffer_.data() + given_, filled_ - given_);
    filled_ -= given_;
    given_ = 0;
    while (given_ == 0 && descriptor_ >= 0) read_more();
    const std::string_view block{buffer_.data(), given_};
    if (!std::exchange(at_start_, false)) return block;
    if (block.starts_with("\x1f\x8b")) {
      throw_input_error(path_, " is compressed; unpack it, or give it through a pipe: <(zcat FILE)");
    }
    return plain_text(block, path_);
  }

  static std::string reason() { return std::generic_category().message(errno); }

 private:
  void read_more() {
    if (filled_ == buffer_.size()) {
      if (filled_ >= max_line_bytes) throw_input_error(path_, " has a line of over ", max_line_bytes >> 20, " MiB");
      buffer_.resize(2 * buffer_.size());
    }
    const ssize_t count = ::read(descriptor_, buffer_.data() + filled_, buffer_.size() - filled_);
    if (count < 0 && errno != EINTR) throw_input_error("cannot read ", path_, ": ", reason());
    if (count == 0) {
      if (filled_ > 0) buffer_[filled_++] = '\n';
      given_ = filled_;
      close();
    } else if (count > 0) {
      std::string_view fresh{buffer_.data() + filled_, static_cast<std::size_t>(count)};
      if (fresh.ends_with('\r')) fresh.remove_suffix(1);  // its '\n' may follow
      if (const std::size_t last = fresh.find_last_of("\n\r"); last < fresh.size()) given_ = filled_ + last + 1;
      filled_ += static_cast<std::size_t>(count);
    }
  }

  void close() {
    if (descriptor_ >= 0) ::close(descriptor_);
    descriptor_ = -1;
  }

  std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 16);
  std::size_t filled_ = 0;
  std::size_t given_ = 0;
  std::string path_;
  int descriptor_ = -1;
  bool at_start_ = true;
};

}  // namespace smpisim::detail
