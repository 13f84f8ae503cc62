// The value of smpi/papi-events: SET:EVENT:EVENT;SET:EVENT..., of which the first set named "default" is used.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/text.hpp"

namespace smpisim {

namespace detail {

/// Native names hold runs of colons, as in perf::PAGE-FAULTS; a preset's never does.
constexpr std::size_t end_of_event(std::string_view events) {
  for (std::size_t colon = events.find(':'); colon != std::string_view::npos;) {
    const std::size_t next = events.find_first_not_of(':', colon);
    const bool is_separator = next == std::string_view::npos || next == colon + 1 || colon == 0 ||
                              events.starts_with("PAPI_") || events.substr(next).starts_with("PAPI_");
    if (is_separator) return colon;
    colon = events.find(':', next);
  }
  return events.size();
}

}  // namespace detail

/// Each event once, in order. If there is a comma, commas alone separate them, so that a name can have a mask after a
/// colon. Throws InputError if `text` is not empty but names no event.
inline std::vector<std::string> parse_event_list(std::string_view text) {
  std::vector<std::string> names;
  if (trim(text).empty()) return names;
  for (std::string_view sets = text; !sets.empty();) {
    std::string_view events = take_field(sets, ';');
    if (!equal_ignoring_case(take_field(events, ':'), "default")) continue;
    const bool has_commas = events.find(',') != std::string_view::npos;
    while (!(events = trim(events)).empty()) {
      const std::size_t end = has_commas ? std::min(events.find(','), events.size()) : detail::end_of_event(events);
      const std::string_view name = trim(events.substr(0, end));
      if (!name.empty() && std::find(names.begin(), names.end(), name) == names.end()) names.emplace_back(name);
      events.remove_prefix(std::min(end + 1, events.size()));
    }
    break;
  }
  if (names.empty()) {
    throw_input_error("smpi/papi-events: expected default:EVENT:EVENT..., not '", text.substr(0, 80), "'");
  }
  return names;
}

}  // namespace smpisim
