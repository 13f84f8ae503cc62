// How a function of mpi.h is defined. Its body checks arguments by throwing, as the library does; `call` hands what was
// thrown to the error handler, so no exception meets a C frame and the path without errors tests no codes.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "runtime/bindings/mpi/handles.hpp"
#include "smpisim/base/error.hpp"

// The body is PMPI_x. MPI_x is a weak alias, so that a program's own MPI_x can wrap it.
#define SMPISIM_DEFINE_AS(type, name)                                          \
  extern "C" decltype(::P##name) name __attribute__((weak, alias("P" #name))); \
  extern "C" type P##name
#define SMPISIM_DEFINE(name) SMPISIM_DEFINE_AS(int, name)
/// Takes the parentheses off a list of parameters.
#define SMPISIM_LIST(...) __VA_ARGS__

namespace smpisim::bindings {

using runtime::block_on;

/// An error that the bindings found themselves.
struct MpiError : Error {
  MpiError(int error_code, const std::string& message) : Error{message}, code{error_code} {}

  int code;
  Hold subject;            ///< whose handler applies, if not that of the call's own object
  bool in_status = false;  ///< the call returns MPI_ERR_IN_STATUS instead of `code`
};

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(int code, Parts... parts) {
  throw MpiError{code, concat(parts...)};
}

[[noreturn, gnu::cold]] void reject_null(const char* argument);
[[noreturn, gnu::cold]] void reject_negative(int code, const char* argument, long long value);

/// The class of an error of the library, and its text without the rank and call that it begins with.
MpiError translate(const UsageError& error);

/// "MPI_Send", also for the profiling name.
inline const char* public_name(const char* function) { return function[0] == 'P' ? function + 1 : function; }

/// Within a catch block: applies the handler of `subject`, or the world's if that is no communicator or window.
/// Returns the error code. An exception of the program's own, from a callback, passes through.
[[gnu::cold]] int handle_error(Handle subject, const char* function, const void* caller);

/// Ends the run, for a call that came before MPI_Init or after MPI_Finalize.
[[noreturn, gnu::cold]] void refuse_in_this_phase(const char* function, const void* caller);

/// smpi/errors-are-fatal
bool errors_start_fatal();

/// For the few functions that need no MPI_Init. `body` may take the Location of the call.
template <class Body>
[[gnu::always_inline]] inline int call_at_any_time(const void* subject, Body body,
                                                   const char* function = __builtin_FUNCTION(),
                                                   const void* caller = __builtin_return_address(0)) {
  const runtime::CallScope scope;
  try {
    if constexpr (std::is_invocable_v<Body>) {
      body();
    } else {
      const runtime::OffTheMeter off;
      body(runtime::call_site(caller));
    }
    return MPI_SUCCESS;
  } catch (...) {
    return handle_error(number(subject), function, caller);
  }
}

/// Runs the body of a function. Its errors go to the handler of `subject`, a communicator or a window.
template <class Body>
[[gnu::always_inline]] inline int call(const void* subject, Body body, const char* function = __builtin_FUNCTION(),
                                       const void* caller = __builtin_return_address(0)) {
  if (runtime::current_process().phase() != runtime::Phase::initialised) [[unlikely]] {
    refuse_in_this_phase(function, caller);
  }
  return call_at_any_time(subject, body, function, caller);
}

/// The subject of a call that has none.
inline constexpr const void* no_subject = nullptr;

/// What a pointer parameter points to.
template <class T>
T& at(T* pointer, const char* argument) {
  if (pointer == nullptr) [[unlikely]] {
    reject_null(argument);
  }
  return *pointer;
}

template <class Integer>
std::size_t non_negative(Integer value, const char* argument, int code = MPI_ERR_ARG) {
  if (value < 0) [[unlikely]] {
    reject_negative(code, argument, value);
  }
  return static_cast<std::size_t>(value);
}

inline std::size_t count_of(int count, const char* argument = "count") {
  return non_negative(count, argument, MPI_ERR_COUNT);
}

/// An array parameter, which may be null only if it is empty.
template <class T>
std::span<T> array(T* first, std::size_t size, const char* argument) {
  return {size == 0 ? first : &at(first, argument), size};
}

/// A size for an int parameter, which MPI sets to MPI_UNDEFINED if it does not fit.
constexpr int int_or_undefined(std::size_t value) {
  return value > INT32_MAX ? MPI_UNDEFINED : static_cast<int>(value);
}

/// Writes at most `room` characters, the terminator included. Returns the length written.
int write_text(std::string_view text, char* out, std::size_t room, const char* argument);

}  // namespace smpisim::bindings
