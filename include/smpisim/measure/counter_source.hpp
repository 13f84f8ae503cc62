// The counter policy of a Simulation: what a source of counters must offer, and the source that has none.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>

#include "smpisim/base/error.hpp"

namespace smpisim {

/// An event cannot be counted. The message names it, and gives the source's reason.
struct CounterError : InputError {
  CounterError(const std::string& message, int source_code) : InputError{message}, code{source_code} {}
  int code;  ///< the source's own, such as PAPI_ENOEVNT
};

/// `read` stores one running total for each of `names()`. Ranks are credited with differences, so a total may start
/// anywhere. A source may also have `start()` and `stop()`, which are called around the run and on its thread, and
/// `add_event(name)`, which appends a name even during the run, or throws InputError and changes nothing.
template <class Source>
concept CounterSource = std::move_constructible<Source> && requires(Source source, std::span<std::int64_t> totals) {
  { source.names().size() } -> std::convertible_to<std::size_t>;
  std::string{*source.names().begin()};
  source.read(totals);
};

struct NoCounters {
  static std::span<const std::string> names() { return {}; }
  static void read(std::span<std::int64_t> /*totals*/) {}
};

}  // namespace smpisim
