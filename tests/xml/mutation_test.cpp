// A brief round of what the fuzzers of tests/fuzz do at length, and the extreme inputs worth keeping.
#include <doctest/doctest.h>

#include <random>
#include <string>
#include <string_view>

#include "tests/xml/exercise.hpp"

namespace smpisim::xml_test {
namespace {

std::string mutated(std::string text, std::mt19937& random) {
  constexpr std::string_view letters = "0123456789-,;:= \n\r\"<>/#e";
  const std::size_t at = random() % text.size();
  const auto kind = random() % 3;
  if (kind == 0) text[at] = letters[random() % letters.size()];
  if (kind == 1) text.erase(at, 1 + random() % 12);
  if (kind == 2) text.insert(at, text.substr(random() % text.size(), 1 + random() % 60));
  return text;
}

TEST_CASE("a damaged file is read or refused, and nothing else") {
  struct Sample {
    const char* path;
    void (*exercise)(std::string_view);
  };
  std::mt19937 random{6};
  for (const auto& [path, exercise] :
       {Sample{"samples/everything.xml", exercise_platform}, Sample{"recorded/twin_topologies.xml", exercise_platform},
        Sample{"recorded/cluster_zone.xml", exercise_platform}, Sample{"samples/hosts.txt", exercise_hostfile},
        Sample{"samples/load.txt", exercise_profile}}) {
    const std::string original = detail::read_text_file(std::string{"tests/xml/"} + path);
    for (int trial = 0; trial < 200; ++trial) {
      const std::string text = mutated(original, random);
      INFO(text);
      REQUIRE_NOTHROW(exercise(text));
    }
  }
}

TEST_CASE("extreme figures do not overflow") {
  CHECK_NOTHROW(exercise_platform(
      "<platform><cluster id='c' radical='0-1' speed='1f' lat='0' bw='100000000000000000000000000000e250YBps' "
      "topology='DRAGONFLY' topo_parameters='1,1;1,1;2,2000000000;1'/></platform>"));
  CHECK_NOTHROW(
      exercise_platform("<platform><cluster id='c' radical='999999999999999998-999999999999999999' speed='1f' lat='0' "
                        "bw='1'/></platform>"));
  CHECK_NOTHROW(exercise_profile("PERIODICITY 1e-300\n0 1\n"));
  CHECK_NOTHROW(exercise_profile("STOCHASTIC LOOP\nDET 0 DET 1\n"));
}

}  // namespace
}  // namespace smpisim::xml_test
