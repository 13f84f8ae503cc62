// Gives arbitrary bytes to each reader, and uses what it returns. Shared by the fuzzers and by the tests that keep
// their findings. A reader may throw InputError, and nothing else; a broken promise is a std::logic_error.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "smpisim/platform/crossbar.hpp"
#include "smpisim/xml/hostfile.hpp"
#include "smpisim/xml/load_platform.hpp"
#include "smpisim/xml/load_profile.hpp"

namespace smpisim::xml_test {

inline void promise(bool kept, const char* what) {
  if (!kept) throw std::logic_error{what};
}

template <class Action>
void tolerate_refusal(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    promise(std::string_view{error.what()}.starts_with("input"), "a refusal starts with the name of the file");
  }
}

inline void exercise_route(const Platform& platform, HostId from, HostId to) {
  Route route;
  try {
    platform.route(from, to, route);
  } catch (const InputError&) {
    return;
  }
  promise(route.latency() >= 0, "a latency is a number, and not negative");
  for (const Hop& hop : route.hops().first(std::min<std::size_t>(route.hops().size(), 16))) {
    promise(hop.link < platform.link_count() && hop.spec == &platform.link_spec(hop.link), "a hop is a link");
    promise(hop.spec->bandwidth > 0 && hop.spec->bandwidth < infinity, "a link has a bandwidth");
    promise(!platform.link_name(hop.link).empty(), "a link has a name");
  }
}

/// The files that the platform names are never opened: each reads as the same small profile.
inline void exercise_platform(std::string_view text) {
  tolerate_refusal([&] {
    const Platform platform = parse_platform(text, "input", [](const std::string&) { return "0 1\n2 0.5\n"; });
    const HostId step = platform.host_count() / 5 + 1;
    for (HostId from = 0; from < platform.host_count(); from += step) {
      promise(platform.find_host(platform.host(from).name()) == from, "a host is found by its name");
      static_cast<void>(platform.loops_through_network(from));
      exercise_route(platform, from, from);
      for (HostId to = 0; to < platform.host_count(); to += step) {
        // A ring of millions of hosts has routes as long.
        exercise_route(platform, from, step < 1000 ? platform.host_count() - 1 - to : from / 2 * 2);
      }
    }
  });
}

inline void exercise_hostfile(std::string_view text) {
  const Platform platform = default_platform(12);
  tolerate_refusal([&] { promise(parse_hostfile(text, platform, "input").back() < 12, "an entry is a host"); });
}

inline void exercise_profile(std::string_view text) {
  tolerate_refusal([&] {
    const Profile profile = parse_profile(text, "input");
    for (double time : {0.0, 1e9}) {
      for (int change = 0; change < 16 && time < infinity; ++change) {
        promise(profile.value_at(time, 1) >= 0 && profile.next_change(time) > time, "a profile moves forwards");
        time = profile.next_change(time);
      }
    }
  });
}

}  // namespace smpisim::xml_test
