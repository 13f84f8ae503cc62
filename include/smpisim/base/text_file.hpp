// Reads text files, whatever their byte-order mark and line endings.
#pragma once

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include "smpisim/base/error.hpp"
#include "smpisim/base/text.hpp"

namespace smpisim::detail {

inline constexpr std::size_t max_text_file_bytes = std::size_t{1} << 30;

/// A binary file is cut short after its first null byte, for `plain_text` to refuse.
inline std::string read_text_file(const std::string& path) {
  const auto fail = [&] { throw_input_error("cannot read ", path, ": ", std::generic_category().message(errno)); };
  const auto close = [](std::FILE* stream) { static_cast<void>(std::fclose(stream)); };
  const std::unique_ptr<std::FILE, decltype(close)> file{std::fopen(path.c_str(), "rb"), close};
  if (!file) fail();
  const auto check_size = [&](std::size_t bytes) {
    if (bytes > max_text_file_bytes) throw_input_error(path, ": the file is larger than 1 GiB");
  };
  std::string text;
  // A pipe has no size, and is measured as it is read.
  if (struct stat status{}; fstat(fileno(file.get()), &status) == 0 && S_ISREG(status.st_mode)) {
    check_size(static_cast<std::size_t>(status.st_size));
    text.reserve(static_cast<std::size_t>(status.st_size));
  }
  std::array<char, 16384> block{};
  for (std::size_t count = block.size(); count == block.size();) {
    count = std::fread(block.data(), 1, block.size(), file.get());
    if (std::ferror(file.get()) != 0) fail();
    check_size(text.size() + count);
    text.append(block.data(), count);
    if (std::string_view{block.data(), count}.find('\0') != std::string_view::npos) break;
  }
  return text;
}

/// `text` without its byte-order mark. Throws InputError unless it is made of 8-bit characters.
inline std::string_view plain_text(std::string_view text, std::string_view name) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw_input_error(name, ":1: the file is in UTF-16; save it as UTF-8");
  }
  if (text.find('\0') != std::string_view::npos) {
    throw_input_error(name, ": the file holds null bytes, so it is binary or UTF-16; save it as UTF-8 text");
  }
  while (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return text;
}

/// Removes the first line from `text`, with its LF, CRLF or CR, and returns it.
constexpr std::string_view take_line(std::string_view& text) {
  const auto end = std::find_if(text.begin(), text.end(), [](char letter) { return letter == '\n' || letter == '\r'; });
  const std::string_view line{text.begin(), end};
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

/// Removes the first word from `text` and returns it; empty if there is none.
constexpr std::string_view take_word(std::string_view& text) {
  text = trim(text);
  const std::string_view word = text.substr(0, text.find_first_of(" \t\v\f"));
  text.remove_prefix(word.size());
  return word;
}

/// Calls `visit` with each line that holds more than blanks and a comment, and puts "name:line: " before its errors.
template <class Visit>
void for_each_line(std::string_view text, std::string_view name, std::size_t first_line, const Visit& visit) {
  text = plain_text(text, name);
  for (std::size_t number = first_line; !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    try {
      if (const std::string_view content = trim(line.substr(0, line.find('#'))); !content.empty()) visit(content);
    } catch (const InputError& error) {
      throw_input_error(name, ':', number, ": ", error.what());
    }
  }
}

/// For a message: the start of `text` in quotes, with the bytes that a terminal would hide or obey spelled out.
inline std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 80;
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string shown = "'";
  for (const char letter : text.substr(0, longest)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= ' ' && byte <= '~') {
      shown += letter;
    } else {
      shown += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    }
  }
  return shown + (text.size() > longest ? "...'" : "'");
}

}  // namespace smpisim::detail
