#include "smpisim/base/segment_table.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "tests/base/messages.hpp"

namespace smpisim::segment_table_test {

using base_test::refusal;

// Out of order, and with values that binary fractions hold exactly.
constexpr SegmentTable overhead{"1000:4:0.25; 10:1:0.5; 100:2"};

static_assert(overhead.segments().size() == 3);
static_assert(overhead.segments()[0] == Segment{.threshold = 10, .constant = 1, .per_byte = 0.5});
static_assert(overhead.cost(0) == 1);
static_assert(overhead.cost(10) == 1 + 0.5 * 10 && overhead.cost(11) == 1 + 0.5 * 11);
static_assert(overhead.cost(100) == 1 + 0.5 * 100 && overhead.cost(101) == 2);
static_assert(overhead.cost(1000) == 2 && overhead.cost(1001) == 4 + 0.25 * 1001);
static_assert(overhead.cost(std::size_t{1} << 40) == 4 + 0x1p38);

constexpr SegmentTable factors{"65472:0.94;0:0.81;1426:0.6"};

static_assert(factors.factor(0) == 1 && factors.factor(1) == 0.81);
static_assert(factors.factor(1426) == 0.81 && factors.factor(1427) == 0.6);
static_assert(factors.factor(65472) == 0.6 && factors.factor(65473) == 0.94);

static_assert(SegmentTable{}.cost(100) == 0 && SegmentTable{}.factor(100) == 1);
static_assert(SegmentTable{" "}.empty());
static_assert(SegmentTable{0.5}.factor(0) == 0.5 && SegmentTable{0.5}.cost(1'000'000) == 0.5);
static_assert(SegmentTable{"0.5"} == SegmentTable{0.5});
static_assert(SegmentTable{"0:1us:1ns"} == SegmentTable{"0:1e-6:1e-9"});
static_assert(SegmentTable{" 10 : 1 : 0.5 ;;\r\n100:2;1000:4:0.25;"} == overhead);
static_assert(SegmentTable{"1420.5:2"} == SegmentTable{"1420:2"});

/// The segment with the largest threshold below `bytes`; of equals, the one given last.
const Segment* scan(const std::vector<Segment>& segments, std::int64_t bytes) {
  const Segment* best = nullptr;
  for (const Segment& segment : segments) {
    if (segment.threshold < bytes && (best == nullptr || segment.threshold >= best->threshold)) best = &segment;
  }
  return best;
}

TEST_CASE("the search agrees with a linear scan, for tables of every length and at every size") {
  constexpr std::int64_t largest_threshold = 200;
  std::mt19937 random{4};
  for (std::size_t length = 1; length <= SegmentTable::max_segments; ++length) {
    std::vector<Segment> segments;
    std::string text;
    for (std::size_t i = 0; i < length; ++i) {
      const auto threshold = static_cast<std::int64_t>(random() % largest_threshold);
      segments.push_back({threshold, static_cast<double>(i + 2), static_cast<double>(random() % 8)});
      text += concat(threshold, ':', segments.back().constant, ':', segments.back().per_byte, ';');
    }
    const Segment lowest = std::ranges::min(segments, {}, &Segment::threshold);
    const SegmentTable table{text};
    for (std::int64_t bytes = 0; bytes <= largest_threshold + 1; ++bytes) {
      INFO(text, " at ", bytes);
      const Segment* found = scan(segments, bytes);
      const Segment& charged = found != nullptr ? *found : lowest;
      REQUIRE(table.factor(bytes) == (found != nullptr ? found->constant : 1));
      REQUIRE(table.cost(bytes) == charged.constant + charged.per_byte * static_cast<double>(bytes));
    }
  }
}

TEST_CASE("a malformed row is refused, and quoted") {
  for (const std::string row : {":1", "x:1", "-5:1", "10:", "10", "9999999999999999999:1"}) {
    CHECK(refusal([&] { return SegmentTable{"0:1;" + row}; }).starts_with("'" + row + "' is not a row of the form"));
  }
  CHECK(refusal([] { return SegmentTable{"0:fast"}; }).starts_with("'fast' is not a time"));
  CHECK(refusal([] { return SegmentTable{"0:1:slow"}; }).starts_with("'slow' is not a time"));
}

TEST_CASE("a row past the limit is refused") {
  SegmentTable table;
  for (std::size_t i = 0; i < SegmentTable::max_segments; ++i) table.insert({});
  CHECK(refusal([&] { table.insert({}); }) == "a size table holds at most 64 rows");
}

}  // namespace smpisim::segment_table_test
