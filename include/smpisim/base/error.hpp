// The exceptions that the library throws. It never prints or exits.
#pragma once

#if __cplusplus < 202002L
#error "smpisim needs C++20: compile with -std=c++20"
#endif

#include <cstdint>
#include <initializer_list>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace smpisim {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A malformed or unsupported file, option or parameter.
struct InputError : Error {
  using Error::Error;
};

/// The rule that a program broke; the C bindings turn it into an MPI error class.
enum class Misuse {
  other,
  argument,
  buffer,
  count,
  type,
  tag,
  comm,
  rank,
  root,
  group,
  op,
  topology,
  dims,
  request,
  truncation,
  window,
  rma_range,
  rma_sync
};

/// The simulated program broke a rule of MPI or of this library.
struct UsageError : Error {
  explicit UsageError(const std::string& why, Misuse rule = Misuse::other) : Error{why}, misuse{rule} {}
  /// `who` names the rank, and its call if it is in one.
  [[gnu::noinline]] UsageError(const std::string& who, const std::string& why, Misuse rule)
      : Error{std::string{who}.append(": ").append(why)}, misuse{rule}, reason_offset_{who.size() + 2} {}

  /// The message without the rank and the call, for an interface that has its own names for those.
  [[nodiscard]] const char* reason() const { return what() + reason_offset_; }

  Misuse misuse;

 private:
  std::size_t reason_offset_ = 0;
};

namespace detail {

/// Anything that a stream can print. Erasing the type keeps each message from being compiled on its own.
class TextPart {
 public:
  TextPart(const char* text)
      : value_{text}, print_{[](std::ostream& out, const void* value) { out << static_cast<const char*>(value); }} {}

  template <class T>
    requires(!std::is_array_v<T>)
  TextPart(const T& printable)
      : value_{&printable},
        print_{[](std::ostream& out, const void* value) { out << *static_cast<const T*>(value); }} {}

  [[gnu::noinline]] static std::string join(std::initializer_list<TextPart> parts) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(10);
    for (const TextPart& part : parts) part.print_(text, part.value_);
    return text.str();
  }

 private:
  const void* value_;
  void (*print_)(std::ostream&, const void*);
};

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_joined(std::initializer_list<TextPart> parts) {
  throw InputError{TextPart::join(parts)};
}

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_joined(Misuse rule, std::initializer_list<TextPart> parts) {
  throw UsageError{TextPart::join(parts), rule};
}

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_joined(const std::string& who, Misuse rule,
                                                                std::initializer_list<TextPart> parts) {
  throw UsageError{who, TextPart::join(parts), rule};
}

}  // namespace detail

template <class... Parts>
std::string concat(const Parts&... parts) {
  return detail::TextPart::join({parts...});
}

/// "1 rank", "2 ranks".
inline std::string count_text(std::uint64_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

// The throwers are out of line, so that a check costs its caller one branch.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void throw_input_error(Parts... parts) {
  detail::throw_joined({parts...});
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void throw_usage_error(Misuse rule, Parts... parts) {
  detail::throw_joined(rule, {parts...});
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void throw_usage_error(const std::string& who, Misuse rule, Parts... parts) {
  detail::throw_joined(who, rule, {parts...});
}

}  // namespace smpisim
