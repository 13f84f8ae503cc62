#include "smpisim/base/nearest.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace smpisim::nearest_test {

std::size_t distance_by_definition(std::string_view from, std::string_view to) {
  if (from.empty() || to.empty()) return from.size() + to.size();
  return std::min({distance_by_definition(from.substr(1), to.substr(1)) + (from[0] == to[0] ? 0 : 1),
                   distance_by_definition(from.substr(1), to) + 1, distance_by_definition(from, to.substr(1)) + 1});
}

TEST_CASE("the edit distance agrees with its recursive definition") {
  std::mt19937 random{1};
  const auto word = [&] {
    std::string letters(random() % 6, ' ');
    for (char& letter : letters) letter = "abc"[random() % 3];
    return letters;
  };
  for (int round = 0; round < 500; ++round) {
    const std::string from = word();
    const std::string to = word();
    INFO(from, " to ", to);
    REQUIRE(edit_distance(from, to) == distance_by_definition(from, to));
  }
}

TEST_CASE("the edit distance ignores letter case") {
  CHECK(edit_distance("Kitten", "SITTING") == 3);
  CHECK(edit_distance("LV08", "lv08") == 0);
}

TEST_CASE("the nearest name is the first of the closest") {
  const std::array<std::string_view, 4> names{"smpi/os", "smpi/or", "smpi/ois", "network/model"};
  CHECK(nearest_name("netwrok/model", names) == "network/model");
  CHECK(nearest_name("smpi/oiss", names) == "smpi/ois");
  CHECK(nearest_name("smpi/ox", names) == "smpi/os");
  CHECK(nearest_name("network/model" + std::string(1'000'000, '?'), names) == "network/model");
  CHECK(nearest_name("smpi/os", std::vector<std::string>{}).empty());
}

}  // namespace smpisim::nearest_test
