#include "smpisim/data/op.hpp"

#include <doctest/doctest.h>

#include <complex>
#include <cstdint>
#include <vector>

namespace smpisim::op_test {

static_assert(sizeof(Op) == 16 && std::is_trivially_copyable_v<Op>);

/// 37 elements go through both the vectorised blocks and the tail.
template <class T>
T reduced(Op op, T left, T right) {
  const std::vector<T> in(37, left);
  std::vector<T> inout(37, right);
  op.apply(in, inout);
  CHECK(inout == std::vector<T>(37, inout[0]));
  return inout[0];
}

TEST_CASE_TEMPLATE("arithmetic operations work on every signed number", T, signed char, short, int, long, float, double,
                   long double) {
  CHECK(reduced<T>(ops::sum, -3, 5) == 2);
  CHECK(reduced<T>(ops::prod, -3, 5) == -15);
  CHECK(reduced<T>(ops::min, -3, 5) == -3);
  CHECK(reduced<T>(ops::max, -3, 5) == 5);
  CHECK(reduced<T>(ops::land, -3, 0) == 0);
  CHECK(reduced<T>(ops::lor, -3, 0) == 1);
  CHECK(reduced<T>(ops::lxor, -3, 5) == 0);
  CHECK(reduced<T>(ops::replace, -3, 5) == -3);
  CHECK(reduced<T>(ops::no_op, -3, 5) == 5);
}

TEST_CASE("unsigned, bitwise and complex operations") {
  CHECK(reduced<std::uint16_t>(ops::max, 65535, 1) == 65535);
  CHECK(reduced<std::uint16_t>(ops::prod, 65535, 65535) == 1);
  CHECK(reduced(ops::band, 12, 10) == 8);
  CHECK(reduced(ops::bor, std::byte{12}, std::byte{10}) == std::byte{14});
  CHECK(reduced(ops::bxor, 12UL, 10UL) == 6);
  CHECK(reduced<std::complex<double>>(ops::prod, {1, 2}, {3, 4}) == std::complex<double>{-5, 10});
  CHECK(reduced<std::complex<float>>(ops::sum, {1, 2}, {3, 4}) == std::complex<float>{4, 6});
}

TEST_CASE_TEMPLATE("minloc and maxloc prefer the lower index", T, ValueIndex<short>, ValueIndex<int>, ValueIndex<long>,
                   ValueIndex<float>, ValueIndex<double>, ValueIndex<long double>, ValueIndex<double, double>) {
  CHECK(reduced<T>(ops::minloc, {1, 9}, {2, 3}) == T{1, 9});
  CHECK(reduced<T>(ops::maxloc, {1, 9}, {2, 3}) == T{2, 3});
  CHECK(reduced<T>(ops::minloc, {1, 9}, {1, 3}) == T{1, 3});
  CHECK(reduced<T>(ops::maxloc, {1, 3}, {1, 9}) == T{1, 3});
}

TEST_CASE("a predefined operation refuses a type that it is not defined on") {
  CHECK_THROWS_AS(reduced(ops::band, 1.0, 2.0), UsageError);
  CHECK_THROWS_AS(reduced(ops::minloc, 1, 2), UsageError);
  CHECK_FALSE(Op{ops::max}.accepts(datatype_of<std::complex<double>>()));
}

TEST_CASE("a user's operation gets the lower ranks' operand first, and may have state") {
  const Op digits = make_op<int>([](int a, int b) { return 10 * a + b; }, Commutes::no);
  CHECK(reduced(digits, 1, 2) == 12);
  CHECK_FALSE(digits.is_commutative());
  const auto modular = [modulus = 7](int a, int b) { return (a + b) % modulus; };
  CHECK(reduced(make_op<int>(modular, Commutes::yes), 5, 4) == 2);
  CHECK_THROWS_AS(reduced(digits, 1.0, 2.0), UsageError);
}

}  // namespace smpisim::op_test
