#include "smpisim/platform/profile.hpp"

#include <doctest/doctest.h>

#include <random>
#include <vector>

#include "tests/platform/routes.hpp"

namespace smpisim::platform_test {
namespace {

TEST_CASE("a step applies from its own time, and the last one lasts") {
  const Profile profile{{{1, 0.5}, {2, 0.1}, {2, 0.25}}};
  CHECK(profile.value_at(0.999, 7) == 7);
  CHECK(profile.value_at(1, 7) == 0.5);
  CHECK(profile.value_at(2, 7) == 0.25);
  CHECK(profile.value_at(1e9, 7) == 0.25);
  CHECK(profile.next_change(0) == 1);
  CHECK(profile.next_change(1) == 2);
  CHECK(profile.next_change(2) == infinity);
  CHECK(Profile{{}, 1}.next_change(0) == infinity);
}

TEST_CASE("in a loop the last value lasts until the first step of the next round") {
  const Profile profile{{{1, 0.5}, {2, 0.25}}, 4};
  CHECK(profile.value_at(0.5, 1) == 1);
  CHECK(profile.value_at(4.5, 1) == 0.25);
  CHECK(profile.value_at(5, 1) == 0.5);
  CHECK(profile.next_change(2) == 5);
  CHECK(profile.next_change(4001) == 4002);
  CHECK(profile.next_change(1e300) > 1e300);
}

TEST_CASE("following next_change meets every step in turn, despite rounding") {
  std::mt19937 random{1};
  std::uniform_real_distribution<double> gap{0.001, 0.3};
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<Profile::Step> steps;
    double last = 0;
    for (int i = 0; i < 3; ++i) steps.push_back({last += gap(random), static_cast<double>(i)});
    const Profile profile{steps, last + gap(random)};
    double time = 0;
    for (int change = 0; change < 600; ++change) {
      time = profile.next_change(time);
      REQUIRE(profile.value_at(time, -1) == change % 3);
      REQUIRE(profile.value_at(std::nextafter(time, 0), 2) == (change + 2) % 3);
    }
  }
}

TEST_CASE("impossible profiles are refused") {
  check_refused("never decrease", [] { return Profile{{{2, 1}, {1, 1}}}; });
  check_refused("not negative", [] { return Profile{{{2, -1}}}; });
  check_refused("must reach its last time", [] { return Profile{{{2, 1}}, 1}; });
}

}  // namespace
}  // namespace smpisim::platform_test
