#include "smpisim/base/units.hpp"

#include <doctest/doctest.h>

#include <charconv>
#include <cmath>
#include <random>
#include <string>

#include "tests/base/messages.hpp"

namespace smpisim::units_test {

using base_test::refusal;

static_assert(parse_number("0") == 0 && parse_number("-2.5") == -2.5 && parse_number("+7") == 7);
static_assert(parse_number(".5") == 0.5 && parse_number("5.") == 5 && parse_number(" 0.1\r\n") == 0.1);
static_assert(parse_number("1e3") == 1e3 && parse_number("8.93009E-6") == 8.93009e-6 && parse_number("1e+22") == 1e22);

static_assert(parse_time("2") == 2 && parse_time("2s") == 2 && parse_time("2 s") == 2);
static_assert(parse_time("1ms") == 1e-3 && parse_time("1us") == 1e-6 && parse_time("1\u00b5s") == 1e-6);
static_assert(parse_time("1ns") == 1e-9 && parse_time("1ps") == 1e-12);
static_assert(parse_time("1m") == 60 && parse_time("1h") == 3600 && parse_time("1w") == 7 * parse_time("1d"));

static_assert(parse_size("1kB") == 1000 && parse_size("1KiB") == 1024 && parse_size("3MiB") == 3 << 20);
static_assert(parse_size("16b") == 2 && parse_size("8Mbit") == 1e6);

static_assert(parse_bandwidth("125MBps") == 125e6 && parse_bandwidth("1Gbps") == 125e6);
static_assert(parse_bandwidth("1GiBps") == 1 << 30 && parse_bandwidth("25GB/s") == 25e9);

static_assert(parse_speed("1f") == 1 && parse_speed("100Gf") == 1e11 && parse_speed("2teraflops") == 2e12);
static_assert(parse_speed("2Ef") == 2e18 && parse_speed("2E3f") == 2e3 && parse_speed("2e3Ef") == 2e21);

double by_from_chars(const std::string& text) {
  double value = 0;
  REQUIRE(std::from_chars(text.data(), text.data() + text.size(), value).ptr == text.data() + text.size());
  return value;
}

/// `digits` random digits with a point among them, and an exponent of at most `largest_exponent` either way.
std::string random_number(std::mt19937& random, unsigned digits, int largest_exponent) {
  std::string text;
  for (unsigned i = 0; i < digits; ++i) text += static_cast<char>('0' + random() % 10);
  text.insert(random() % (digits + 1), ".");
  const int exponent = static_cast<int>(random() % (2 * largest_exponent + 1)) - largest_exponent;
  return (random() % 2 == 0 ? "-" : "") + text + "e" + std::to_string(exponent);
}

TEST_CASE("numbers of up to 15 digits, as people write them, read exactly as std::from_chars reads them") {
  std::mt19937 random{2};
  for (int round = 0; round < 20'000; ++round) {
    const std::string text = random_number(random, 1 + random() % 15, 7);
    INFO(text);
    REQUIRE(parse_number(text) == by_from_chars(text));
  }
}

TEST_CASE("long numbers and large exponents read within one unit in the last place") {
  std::mt19937 random{3};
  for (int round = 0; round < 20'000; ++round) {
    const std::string text = random_number(random, 1 + random() % 45, 200);
    const double expected = by_from_chars(text);
    INFO(text);
    REQUIRE(parse_number(text) >= std::nextafter(expected, -infinity));
    REQUIRE(parse_number(text) <= std::nextafter(expected, infinity));
  }
}

TEST_CASE("what is not wholly a finite number is refused, and quoted") {
  for (const std::string text : {"", " ", ".", "-", "--1", "1e", "1e+", "1.2.3", "1,5", "1 000", "0x10", "nan", "inf",
                                 "1e999", "1e99999999999999999999", "2s"}) {
    CHECK(refusal([&] { parse_number(text); }) == "'" + text + "' is not a number");
  }
}

TEST_CASE("a unit of the wrong kind is refused with an example of the right one") {
  CHECK(refusal([] { parse_time("5MB"); }).starts_with("'5MB' is not a time, such as "));
  CHECK(refusal([] { parse_size("5k"); }).starts_with("'5k' is not a size, such as "));
  CHECK(refusal([] { parse_bandwidth("5GB"); }).starts_with("'5GB' is not a bandwidth, such as "));
  CHECK(refusal([] { parse_bandwidth("5ps"); }).starts_with("'5ps' is not a bandwidth, such as "));
  CHECK(refusal([] { parse_speed("5GHz"); }).starts_with("'5GHz' is not a speed, such as "));
  CHECK(refusal([] { parse_speed("Gf"); }).starts_with("'Gf' is not a speed, such as "));
}

TEST_CASE("a message quotes only the start of a huge value") {
  CHECK(refusal([] { parse_number(std::string(100'000, 'x')); }) == "'" + std::string(80, 'x') + "' is not a number");
}

}  // namespace smpisim::units_test
