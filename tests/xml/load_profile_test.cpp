#include "smpisim/xml/load_profile.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include "tests/platform/routes.hpp"

namespace smpisim::xml_test {
namespace {

/// In the middle of each of the first ten seconds.
std::vector<double> sampled(std::string_view text) {
  const Profile profile = parse_profile(text);
  std::vector<double> values;
  for (int second = 0; second < 10; ++second) values.push_back(profile.value_at(second + 0.5, 9));
  return values;
}

// The expected values are those of SimGrid 3.32.
TEST_CASE("each way to repeat a profile has its own period") {
  using Values = std::vector<double>;
  CHECK(sampled("% note\r\n1 1\r\n\r\n2\t2 # note\r\n") == Values{9, 1, 2, 2, 2, 2, 2, 2, 2, 2});
  CHECK(sampled("1 1\n2 2\nLOOPAFTER 2\n") == Values{9, 1, 2, 2, 2, 1, 2, 2, 2, 1});
  CHECK(sampled("1 1\n3 2\nLOOPAFTER 0\n") == Values{9, 1, 1, 2, 1, 1, 2, 1, 1, 2});
  CHECK(sampled("PERIODICITY 5\n1 1\n2 2\n") == Values{9, 1, 2, 2, 2, 2, 1, 2, 2, 2});
  CHECK(sampled("STOCHASTIC\nDET 1 DET 1\nDET 2 DET 2\n") == Values{9, 1, 1, 2, 2, 2, 2, 2, 2, 2});
  CHECK(sampled("STOCHASTIC LOOP\nDET 1 DET 1\nDET 2 DET 2\n") == Values{9, 1, 1, 2, 1, 1, 2, 1, 1, 2});
  CHECK(sampled("STOCHASTIC\nDET 1 DET 1\nDET 2 DET 2\nLOOPAFTER 2\n") == Values{9, 1, 1, 2, 2, 2, 1, 1, 2, 2});
}

TEST_CASE("a stochastic profile follows its laws, and depends only on its seed") {
  const std::string_view text = "STOCHASTIC LOOP\nEXP 4 NORM 10 2\n";
  const Profile profile = parse_profile(text);
  const auto count = static_cast<double>(profile.steps().size());
  double sum = 0;
  double squares = 0;
  for (const Profile::Step& step : profile.steps()) {
    sum += step.value;
    squares += (step.value - 10) * (step.value - 10);
  }
  CHECK(std::abs(profile.period() / count - 0.25) < 0.005);
  CHECK(std::abs(sum / count - 10) < 0.05);
  CHECK(std::abs(squares / count - 4) < 0.1);
  CHECK(std::ranges::equal(profile.steps(), parse_profile(text).steps()));
  CHECK_FALSE(std::ranges::equal(profile.steps(), parse_profile(text, "p", {.seed = 1}).steps()));

  const Profile uniform = parse_profile("STOCHASTIC LOOP\nDET 1 UNIFORM 2 3\n");
  const auto [least, most] = std::ranges::minmax(uniform.steps(), {}, &Profile::Step::value);
  CHECK((least.value >= 2 && least.value < 2.01 && most.value > 2.99 && most.value <= 3));
}

TEST_CASE("a bad profile is refused with its line") {
  const auto refuses = [](std::string_view text, std::string_view message) {
    platform_test::check_refused(message, [&] { return parse_profile(text, "f"); });
  };
  refuses("2 1\n\n1 1\n", "f:3: time 1 comes after 2");
  refuses("0,1\n", "f:1: '0,1' is not a time and a value");
  refuses("0 0,5\n", "f:1: '0,5' is not a number");
  refuses("0 1 2\n", "f:1: unexpected '2'");
  refuses("0 -1\n", "f:1: the values of a profile must be finite and not negative");
  refuses("", "f:1: the profile has no step");
  refuses("PERIODICITY 1\n2 1\n", "must reach its last time");
  refuses("PERIODICITY 5\nLOOPAFTER 1\n2 1\n", "not both");
  refuses("STOCHASTIC\nPOISSON 1 DET 1\n", "f:2: 'POISSON' is not a law");
  refuses("STOCHASTIC\nEXP 0 DET 1\n", "f:2: a rate must be positive");
}

}  // namespace
}  // namespace smpisim::xml_test
