// Where a call was made: a line of a source file or of a trace, or an address in a compiled program.
#pragma once

#include <cstdint>
#include <source_location>
#include <string_view>

namespace smpisim {

class Location {
 public:
  constexpr Location() = default;
  /// `file` must outlive the simulation.
  constexpr Location(const char* file, std::uint32_t line) : where_{file}, line_{line} {}

  /// As a default argument, the caller's own line.
  static constexpr Location current(std::source_location here = std::source_location::current()) {
    return {here.file_name(), here.line()};
  }

  /// A return address. Reading debug information is slow, so `World::resolve` finds its line only on demand.
  static constexpr Location of_code(const void* address) {
    Location location;
    location.where_ = address;
    location.line_ = code_marker;
    return location;
  }

  [[nodiscard]] constexpr bool is_code() const { return line_ == code_marker; }
  [[nodiscard]] constexpr bool has_line() const { return where_ != nullptr && !is_code(); }
  [[nodiscard]] constexpr const void* address() const { return where_; }
  [[nodiscard]] const char* file() const { return has_line() ? static_cast<const char*>(where_) : ""; }
  [[nodiscard]] constexpr std::uint32_t line() const { return has_line() ? line_ : 0; }

  /// The file without its folders, unless `whole` asks for the path as it was given.
  [[nodiscard]] std::string_view file_name(bool whole = false) const { return name_of(file(), whole); }
  static constexpr std::string_view name_of(std::string_view path, bool whole = false) {
    return whole ? path : path.substr(path.rfind('/') + 1);
  }

  constexpr bool operator==(const Location&) const = default;

 private:
  static constexpr std::uint32_t code_marker = UINT32_MAX;

  const void* where_ = nullptr;
  std::uint32_t line_ = 0;
};

}  // namespace smpisim
