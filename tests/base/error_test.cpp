#include "smpisim/base/error.hpp"

#include <doctest/doctest.h>

#include <string_view>

#include "smpisim/base/location.hpp"

namespace smpisim::error_test {

TEST_CASE("an error's message is its parts, in order") {
  CHECK_THROWS_WITH_AS(throw_input_error("hosts.txt:", 12, ": ", 0.5, " is ", std::string_view{"no count"}),
                       "hosts.txt:12: 0.5 is no count", InputError);
}

TEST_CASE("a usage error carries the rule that was broken") {
  Misuse caught = Misuse::other;
  try {
    throw_usage_error(Misuse::tag, "rank ", 3, ": negative tag");
  } catch (const UsageError& error) {
    caught = error.misuse;
    CHECK(std::string_view{error.what()} == "rank 3: negative tag");
  }
  CHECK(caught == Misuse::tag);
}

Location location_of_caller(Location where = Location::current()) { return where; }

TEST_CASE("a defaulted location is the caller's line") {
  const Location where = location_of_caller();
  CHECK(where.line() == __LINE__ - 1);
  CHECK(std::string_view{where.file()}.ends_with("error_test.cpp"));
}

TEST_CASE("a code address has no line until it is resolved") {
  const int code = 0;
  const Location where = Location::of_code(&code);
  CHECK(where.is_code());
  CHECK(where.address() == &code);
  CHECK(!where.has_line());
  CHECK(where.line() == 0);
  CHECK(std::string_view{where.file()}.empty());
}

}  // namespace smpisim::error_test
