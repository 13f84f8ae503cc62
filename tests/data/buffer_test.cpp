#include "smpisim/data/buffer.hpp"

#include <doctest/doctest.h>

#include <array>
#include <list>
#include <span>
#include <string>
#include <vector>

#include "smpisim/data/scratch.hpp"

namespace smpisim::buffer_test {

static_assert(sizeof(Buffer) == 24 && std::is_trivially_copyable_v<Buffer>);
static_assert(std::is_convertible_v<Buffer, ConstBuffer> && !std::is_convertible_v<ConstBuffer&, Buffer>);
static_assert(!std::is_convertible_v<int*&, ConstBuffer> && !std::is_convertible_v<std::nullptr_t, ConstBuffer>);
static_assert(!std::is_convertible_v<std::list<int>&, ConstBuffer>);
static_assert(!std::is_convertible_v<std::vector<bool>&, ConstBuffer>);
static_assert(!std::is_convertible_v<std::vector<std::string>&, ConstBuffer>);
static_assert(!std::is_convertible_v<const std::vector<int>&, Buffer> && !std::is_convertible_v<int, Buffer>);
static_assert(!std::is_convertible_v<std::span<const int>&, Buffer> && std::is_convertible_v<std::span<int>, Buffer>);
static_assert(std::is_convertible_v<int, ConstBuffer> && std::is_convertible_v<std::vector<int>, ConstBuffer>);
static_assert(!std::is_convertible_v<int, Borrowed<ConstBuffer>> && std::is_convertible_v<int&, Borrowed<Buffer>>);
static_assert(!std::is_convertible_v<std::vector<int>, Borrowed<ConstBuffer>>);
static_assert(!std::is_convertible_v<Scratch, Borrowed<Buffer>> && std::is_convertible_v<Scratch&, Borrowed<Buffer>>);
static_assert(std::is_convertible_v<Buffer, Borrowed<ConstBuffer>>);
static_assert(std::is_convertible_v<std::span<int>, Borrowed<ConstBuffer>>);

TEST_CASE("a buffer takes its count and type from what it is made of") {
  std::vector<double> numbers(5);
  float grid[3][4] = {};
  struct Particle {
    double mass;
    int charge;
  } particle{};
  CHECK(Buffer{numbers}.bytes() == 40);
  CHECK(&Buffer{numbers}.type() == &datatype_of<double>());
  CHECK(Buffer{grid}.count() == 12);
  CHECK(Buffer{particle}.bytes() == sizeof(Particle));
  CHECK(Buffer{numbers}.slice(2, 2).data() == &numbers[2]);
  CHECK(ConstBuffer{Borrowed<Buffer>{numbers}}.data() == numbers.data());
  CHECK(Buffer{}.bytes() == 0);
}

TEST_CASE("slices and scratch copies of a phantom buffer stay phantom") {
  const Buffer none = phantom<int>(100);
  CHECK(none.slice(10, 5).is_phantom());
  CHECK(none.slice(10, 5).bytes() == 20);
  CHECK(Scratch{none}.buffer().is_phantom());
  int kept = 7;
  copy(phantom<int>(1), kept);
  CHECK(kept == 7);
}

TEST_CASE("the padding of a value-index pair is not part of a message") {
  const std::array<ValueIndex<short>, 2> pairs{{{1, 2}, {3, 4}}};
  const Scratch packed = Scratch::packed(pairs, 12);
  std::array<ValueIndex<short>, 2> back{};
  copy(pairs, packed);
  copy(packed, back);
  CHECK(ConstBuffer{pairs}.bytes() == 12);
  CHECK(back == pairs);
  CHECK(datatype_of<ValueIndex<double>>().size() == 12);
  CHECK(datatype_of<ValueIndex<double>>().extent() == 16);
}

}  // namespace smpisim::buffer_test
