// What a host is made of, and the checks that all figures of a platform pass.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/units.hpp"
#include "smpisim/platform/profile.hpp"

namespace smpisim {

struct Property {
  std::string key;
  std::string value;
};

struct HostSpec {
  std::vector<double> speeds{1e10};  ///< flop/s of one core, in each pstate
  int cores = 1;
  int pstate = 0;                                  ///< the one in which the host starts
  std::shared_ptr<const Profile> speed_profile{};  ///< the share of its speed that the host delivers
  std::vector<Property> properties{};              ///< the first of two equal keys wins
};

namespace detail {

inline void require_positive(double value, const char* what) {
  if (!(value > 0 && value < infinity)) throw_input_error(what, " must be positive and finite, not ", value);
}

inline void require_not_negative(double value, const char* what) {
  if (!(value >= 0 && value < infinity)) throw_input_error(what, " must be finite and not negative, not ", value);
}

inline void check_host(const HostSpec& host) {
  if (host.speeds.empty()) throw_input_error("a host needs a speed");
  if (host.pstate < 0 || static_cast<std::size_t>(host.pstate) >= host.speeds.size()) {
    throw_input_error("pstate ", host.pstate, " does not exist: the speeds given are pstates 0 to ",
                      host.speeds.size() - 1);
  }
  // Files that model energy list sleep states of speed 0.
  for (const double speed : host.speeds) require_not_negative(speed, "a host's speed");
  require_positive(host.speeds[static_cast<std::size_t>(host.pstate)], "a host's speed");
  if (host.cores < 1) throw_input_error("a host needs at least one core, not ", host.cores);
}

}  // namespace detail
}  // namespace smpisim
