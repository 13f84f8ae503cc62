#include "smpisim/base/text.hpp"

#include <doctest/doctest.h>

#include <string_view>
#include <vector>

namespace smpisim::text_test {

static_assert(trim(" \t a b\r\n") == "a b");
static_assert(trim("a") == "a");
static_assert(trim(" \r\n").empty());
static_assert(trim("").empty());

static_assert(!is_digit('/') && is_digit('0') && is_digit('9') && !is_digit(':'));
static_assert(to_lower('@') == '@' && to_lower('A') == 'a' && to_lower('Z') == 'z' && to_lower('[') == '[');

static_assert(equal_ignoring_case("SplitDuplex", "SPLITDUPLEX"));
static_assert(!equal_ignoring_case("shared", "share"));
static_assert(!equal_ignoring_case("shared", "sharer"));

TEST_CASE("take_field yields each field trimmed, the empty ones too, until nothing is left") {
  std::string_view text = " a ;;b c\t; d";
  std::vector<std::string_view> fields;
  while (!text.empty()) fields.push_back(take_field(text, ';'));
  CHECK(fields == std::vector<std::string_view>{"a", "", "b c", "d"});
  CHECK(take_field(text, ';').empty());
}

}  // namespace smpisim::text_test
