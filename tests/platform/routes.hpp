// For tests that compare routes as text, and that read error messages.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <string_view>

#include "smpisim/platform/platform.hpp"

namespace smpisim::platform_test {

inline Route route_of(const Platform& platform, std::string_view from, std::string_view to) {
  Route route;
  platform.route(platform.find_host(from).value(), platform.find_host(to).value(), route);
  return route;
}

/// The names of the links, each without the prefix `omitted`.
inline std::string path(const Platform& platform, std::string_view from, std::string_view to,
                        std::string_view omitted = {}) {
  const Route route = route_of(platform, from, to);
  std::string text;
  for (const Hop& hop : route.hops()) {
    const std::string name = platform.link_name(hop.link);
    text += (text.empty() ? "" : " ") + name.substr(name.starts_with(omitted) ? omitted.size() : 0);
  }
  return text;
}

/// Checks that `action` throws an InputError whose message holds `expected`.
template <class Action>
void check_refused(std::string_view expected, const Action& action) {
  std::string message = "nothing was refused";
  try {
    static_cast<void>(action());
  } catch (const InputError& error) {
    message = error.what();
  }
  INFO("expected: ", std::string{expected}, "\n          got: ", message);
  CHECK(message.find(expected) != std::string::npos);
}

}  // namespace smpisim::platform_test
