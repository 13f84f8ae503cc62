// The exceptions that the library throws. It never prints or exits.
#pragma once

#if __cplusplus < 202002L
#error "smpisim needs C++20: compile with -std=c++20"
#endif

#include <sstream>
#include <stdexcept>
#include <string>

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
  explicit UsageError(const std::string& message, Misuse rule = Misuse::other) : Error{message}, misuse{rule} {}
  Misuse misuse;
};

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(10);
  (text << ... << parts);
  return text.str();
}

// Both throwers are out of line, so that a check costs its caller one branch.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void throw_input_error(Parts... parts) {
  throw InputError{concat(parts...)};
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void throw_usage_error(Misuse rule, Parts... parts) {
  throw UsageError{concat(parts...), rule};
}

}  // namespace smpisim
