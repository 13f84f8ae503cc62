// One line of a trace: how it is packed for the spool, and checked access to its fields once unpacked.
//
// A packed line is the row of its syntax, its line number, then its numbers, all of variable length.
#pragma once

#include <array>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/location.hpp"
#include "smpisim/replay/format/syntax.hpp"

namespace smpisim::detail::ti {

/// The two low bits of each packed item.
enum class Item : std::uint8_t { natural, negative, real, key };

class ActionPacker {
 public:
  void begin(std::size_t row, std::uint32_t line) {
    at_ = bytes_.data();
    put(row);
    put(line);
  }

  /// `magnitude` is below 2^53.
  void integer(std::uint64_t magnitude, bool negative = false) {
    item(negative ? Item::negative : Item::natural, magnitude);
  }

  void real(double value) {
    item(Item::real, 0);
    std::memcpy(at_, &value, sizeof value);
    at_ += sizeof value;
  }

  /// Names the number that follows.
  void key(std::size_t index) { item(Item::key, index); }

  [[nodiscard]] std::string_view packed() const { return {bytes_.data(), at_}; }

 private:
  static constexpr std::ptrdiff_t longest_item = 10;

  void item(Item kind, std::uint64_t value) {
    if (bytes_.data() + bytes_.size() - at_ < longest_item) [[unlikely]] {
      grow();
    }
    put(value << 2 | static_cast<unsigned>(kind));
  }

  void put(std::uint64_t value) {
    char* at = at_;
    for (; value >= 128; value >>= 7) *at++ = static_cast<char>(value | 128);
    *at++ = static_cast<char>(value);
    at_ = at;
  }

  [[gnu::noinline]] void grow() {
    const std::ptrdiff_t used = at_ - bytes_.data();
    bytes_.resize(2 * bytes_.size());
    at_ = bytes_.data() + used;
  }

  std::vector<char> bytes_ = std::vector<char>(256);
  char* at_ = nullptr;
};

/// Each accessor throws an InputError that names the file and line if its field is out of range.
class Action {
 public:
  /// So that a count times the size of its type cannot overflow.
  static constexpr double max_count = 0x1p48;

  void unpack(std::string_view packed, const char* file) {
    const char* at = packed.data();
    const char* const end = at + packed.size();
    syntax_ = &syntaxes[take(at)];
    where_ = {file, static_cast<std::uint32_t>(take(at))};
    if (fields_.size() < packed.size()) fields_.resize(packed.size());
    double* field = fields_.data();
    given_keys_ = 0;
    while (at != end) {
      const std::uint64_t item = take(at);
      if (static_cast<Item>(item & 3) == Item::key) {
        given_keys_ |= std::uint32_t{1} << (item >> 2);
        const std::uint64_t value = take(at);
        keys_[item >> 2] = number(value, at);
      } else {
        *field++ = number(item, at);
      }
    }
    size_ = static_cast<std::size_t>(field - fields_.data());
  }

  [[nodiscard]] const Syntax& syntax() const { return *syntax_; }
  [[nodiscard]] bool does(CallKind kind) const { return syntax_->kind == kind; }
  template <class Kind>
  [[nodiscard]] Kind kind() const {
    return syntax_->kind.as<Kind>();
  }
  [[nodiscard]] Location where() const { return where_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] double operator[](std::size_t field) const { return fields_[field]; }
  [[nodiscard]] int integer(std::size_t field) const { return as_integer(fields_[field]); }
  [[nodiscard]] int integer_or(std::size_t field, int absent) const { return field < size_ ? integer(field) : absent; }
  /// Truncated, for it may be written as 1.5e3.
  [[nodiscard]] std::size_t count(std::size_t field) const { return as_count(fields_[field]); }

  [[nodiscard]] double amount(std::size_t field) const {
    if (fields_[field] < 0) reject(fields_[field], " is negative");
    return fields_[field];
  }

  [[nodiscard]] bool has(Key key) const { return (given_keys_ >> static_cast<unsigned>(key) & 1) != 0; }
  [[nodiscard]] int integer_or(Key key, int absent) const { return has(key) ? as_integer(value(key)) : absent; }
  [[nodiscard]] std::size_t count_or(Key key, std::size_t absent) const {
    return has(key) ? as_count(value(key)) : absent;
  }
  [[nodiscard]] bool is(Key key) const { return has(key) && value(key) != 0; }

  template <class... Parts>
  [[noreturn, gnu::cold, gnu::noinline]] void reject(Parts... parts) const {
    throw_input_error(where_.file(), ':', where_.line(), ": ", syntax_->name, ": ", parts...);
  }

 private:
  static_assert(key_names.size() <= 32);

  static std::uint64_t take(const char*& at) {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const auto byte = static_cast<unsigned char>(*at++);
      value |= std::uint64_t{byte & 127U} << shift;
      if (byte < 128) return value;
    }
  }

  static double number(std::uint64_t item, const char*& at) {
    auto value = static_cast<double>(static_cast<std::int64_t>(item >> 2));
    if (static_cast<Item>(item & 3) == Item::natural) [[likely]] {
      return value;
    }
    if (static_cast<Item>(item & 3) == Item::negative) return -value;
    std::memcpy(&value, at, sizeof value);
    at += sizeof value;
    return value;
  }

  [[nodiscard]] double value(Key key) const { return keys_[static_cast<std::size_t>(key)]; }

  [[nodiscard]] int as_integer(double value) const {
    if (!(value > INT_MIN && value <= INT_MAX) || value != static_cast<int>(value)) [[unlikely]] {
      reject(value, " is not a 32-bit integer; the fields are: ", syntax_->fields);
    }
    return static_cast<int>(value);
  }

  [[nodiscard]] std::size_t as_count(double value) const {
    if (value < 0 || value > max_count) [[unlikely]] {
      reject("the count ", value, " is not from 0 to 2^48; the fields are: ", syntax_->fields);
    }
    return static_cast<std::size_t>(static_cast<std::int64_t>(value));
  }

  const Syntax* syntax_ = nullptr;
  Location where_;
  std::size_t size_ = 0;
  std::uint32_t given_keys_ = 0;
  std::vector<double> fields_;
  std::array<double, key_names.size()> keys_{};
};

/// What a user should know about how a trace was understood. Each is said once, with the first line that it concerns.
class Remarks {
 public:
  /// `text` is a literal, and its address identifies it.
  [[gnu::cold, gnu::noinline]] void add(Location where, const char* text) {
    for (const char* said : said_) {
      if (said == text) return;
    }
    said_.push_back(text);
    all_.push_back(concat(where.file(), ':', where.line(), ": ", text));
  }

  void add(std::string text) { all_.push_back(std::move(text)); }

  [[nodiscard]] const std::vector<std::string>& all() const { return all_; }

 private:
  std::vector<const char*> said_;
  std::vector<std::string> all_;
};

}  // namespace smpisim::detail::ti
