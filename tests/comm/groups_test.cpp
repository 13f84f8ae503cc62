#include "smpisim/data/groups.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <vector>

namespace groups_test {

using namespace smpisim;
using Members = std::vector<RankId>;

int below(std::mt19937& random, std::size_t bound) { return static_cast<int>(random() % bound); }

/// A run as often as a list, since they are stored differently.
Members any_members(std::mt19937& random) {
  Members members(24);
  std::iota(members.begin(), members.end(), 0);
  if (below(random, 2) == 0) std::shuffle(members.begin(), members.end(), random);
  if (below(random, 3) == 0) std::erase_if(members, [](RankId id) { return id % 3 != 1; });
  if (below(random, 3) == 0) std::reverse(members.begin(), members.end());
  members.resize(random() % (members.size() + 1));
  return members;
}

bool has(const Members& members, RankId id) { return std::count(members.begin(), members.end(), id) > 0; }

Members filtered(Members members, const Members& other, bool in_other) {
  std::erase_if(members, [&](RankId id) { return has(other, id) != in_other; });
  return members;
}

TEST_CASE("set operations on groups agree with plain lists") {
  std::mt19937 random{1};
  for (int trial = 0; trial < 1000; ++trial) {
    const Members a = any_members(random);
    const Members b = any_members(random);
    const Group first{a};
    const Group second{b};
    Members both = a;
    for (const RankId id : filtered(b, a, false)) both.push_back(id);
    REQUIRE(groups::members(groups::unite(first, second)) == both);
    REQUIRE(groups::members(groups::intersect(first, second)) == filtered(a, b, true));
    REQUIRE(groups::members(groups::subtract(first, second)) == filtered(a, b, false));
    const bool is_permutation = std::is_permutation(a.begin(), a.end(), b.begin(), b.end());
    REQUIRE(groups::compare(first, second) == (a == b           ? Similarity::identical
                                               : is_permutation ? Similarity::similar
                                                                : Similarity::unequal));
    for (std::size_t rank = 0; rank < a.size(); ++rank) {
      const auto there = static_cast<int>(std::find(b.begin(), b.end(), a[rank]) - b.begin());
      REQUIRE(groups::translate(first, static_cast<int>(rank), second) ==
              (has(b, a[rank]) ? there : Group::not_a_member));
    }
  }
}

TEST_CASE("a range of a group is the list of its ranks") {
  std::mt19937 random{2};
  for (int trial = 0; trial < 1000; ++trial) {
    const Members all = any_members(random);
    if (all.empty()) continue;
    const int first = below(random, all.size());
    const int last = below(random, all.size());
    const std::array range{RankRange{first, last, (1 + below(random, 4)) * (last < first ? -1 : 1)}};
    std::vector<int> ranks;
    Members chosen;
    for (int rank = first; last < first ? rank >= last : rank <= last; rank += range[0].stride) {
      ranks.push_back(rank);
      chosen.push_back(all[static_cast<std::size_t>(rank)]);
    }
    const Group group{all};
    REQUIRE(groups::members(groups::include_ranges(group, range)) == chosen);
    REQUIRE(groups::include_ranges(group, range) == groups::include(group, ranks));
    REQUIRE(groups::members(groups::exclude_ranges(group, range)) == filtered(all, chosen, false));
  }
}

TEST_CASE("a list of ranks that are not all distinct members is refused") {
  const Group group{10, 4};
  CHECK_THROWS_WITH(groups::include(group, std::array{1, 4}), "rank 4 is not in this group of 4");
  CHECK_THROWS_WITH(groups::include(group, std::array{1, 1}), "rank 1 is listed twice");
  CHECK_THROWS_WITH(groups::include(group, std::array{0, 2, 3, 2}), "rank 2 is listed twice");
  CHECK_THROWS_WITH(groups::exclude(group, std::array{-1}), "rank -1 is not in this group of 4");
  CHECK_THROWS_WITH(groups::include_ranges(group, std::array{RankRange{0, 2, 2}, RankRange{1, 3}}),
                    "rank 2 is listed twice");
  CHECK_THROWS_WITH(groups::include_ranges(group, std::array{RankRange{0, 3, -1}}),
                    "a stride of -1 does not lead from 0 to 3");
  CHECK(groups::translate(group, proc_null, group) == proc_null);
}

}  // namespace groups_test
