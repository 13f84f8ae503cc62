#include "smpisim/data/derived.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <climits>
#include <numeric>
#include <random>
#include <vector>

#include "smpisim/data/op.hpp"
#include "smpisim/data/pack.hpp"

namespace smpisim::derived_test {

using Ints = std::vector<int>;
using Offsets = std::vector<std::ptrdiff_t>;
constexpr const Datatype& int_type = datatype_of<int>();
constexpr const Datatype& double_type = datatype_of<double>();

/// The standard's definition, taken literally: a list of every primitive and every bound marker.
struct Attachments {
  struct Entry {
    std::ptrdiff_t offset;
    std::ptrdiff_t size;  // also its alignment
  };
  std::vector<Entry> entries{};
  Offsets lower_markers{};
  Offsets upper_markers{};

  void add(const Attachments& part, std::ptrdiff_t offset, int length = 1) {
    for (int i = 0; i < length; ++i, offset += part.extent()) {
      for (const Entry& entry : part.entries) entries.push_back({entry.offset + offset, entry.size});
      for (const auto marker : part.lower_markers) lower_markers.push_back(marker + offset);
      for (const auto marker : part.upper_markers) upper_markers.push_back(marker + offset);
    }
  }
  void resize(std::ptrdiff_t lower, std::ptrdiff_t extent) {
    lower_markers = {lower};
    upper_markers = {lower + extent};
  }
  /// The offset of each byte of the packed form.
  Offsets bytes() const {
    Offsets all;
    for (const Entry& entry : entries) {
      for (std::ptrdiff_t i = 0; i < entry.size; ++i) all.push_back(entry.offset + i);
    }
    return all;
  }
  static std::ptrdiff_t least(const Offsets& all) { return all.empty() ? 0 : std::ranges::min(all); }
  std::ptrdiff_t true_lower() const { return least(bytes()); }
  std::ptrdiff_t true_upper() const { return entries.empty() ? 0 : std::ranges::max(bytes()) + 1; }
  std::ptrdiff_t lower() const { return lower_markers.empty() ? true_lower() : least(lower_markers); }
  std::ptrdiff_t extent() const {
    if (!upper_markers.empty()) return std::ranges::max(upper_markers) - lower();
    std::ptrdiff_t alignment = 1;
    for (const Entry& entry : entries) alignment = std::max(alignment, entry.size);
    return (true_upper() - lower() + alignment - 1) / alignment * alignment;
  }
};

struct Sample {
  SharedType type;
  Attachments map;
};

class Generator {
 public:
  explicit Generator(unsigned seed) : random_{seed} {}
  int between(int low, int high) { return low + static_cast<int>(random_() % static_cast<unsigned>(high - low + 1)); }

  Sample sample(int depth) {
    if (depth == 0) return builtin();
    const Sample old = sample(depth - 1);
    const int choice = between(0, 10);
    if (choice < 4) return regular(choice, old);
    if (choice < 8) return listed(choice - 4, old);
    return choice == 8 ? structure(depth) : choice == 9 ? resized(old) : array(old);
  }

 private:
  int small_count() { return between(0, 11) == 0 ? 0 : between(1, 3); }

  Sample builtin() {
    const std::array<Sample, 5> all{{{datatype_of<char>(), {{{0, 1}}}},
                                     {int_type, {{{0, 4}}}},
                                     {double_type, {{{0, 8}}}},
                                     {datatype_of<ValueIndex<short>>(), {{{0, 2}, {4, 4}}}},
                                     {datatype_of<ValueIndex<double>>(), {{{0, 8}, {8, 4}}}}}};
    return all.at(between(0, 4));
  }

  Sample regular(int form, const Sample& old) {
    const int count = form < 2 ? 1 : small_count();
    const int length = form == 0 ? 1 : small_count();
    const int stride = form == 3 ? between(-40, 40) : between(-4, 4);
    Attachments map;
    for (int i = 0; i < count; ++i) map.add(old.map, (form == 3 ? 1 : old.map.extent()) * i * stride, length);
    if (form < 2) return {form == 0 ? types::dup(old.type) : types::contiguous(length, old.type), map};
    return {(form == 2 ? types::vector : types::hvector)(count, length, stride, old.type), map};
  }

  Sample listed(int form, const Sample& old) {
    const bool in_bytes = form % 2 == 1;
    const int common = small_count();
    Ints lengths;
    Ints places;
    Attachments map;
    for (int i = small_count(); i > 0; --i) {
      lengths.push_back(form < 2 ? small_count() : common);
      places.push_back(in_bytes ? between(-50, 50) : between(-5, 5));
      map.add(old.map, places.back() * (in_bytes ? 1 : old.map.extent()), lengths.back());
    }
    const Offsets offsets(places.begin(), places.end());
    if (form == 0) return {types::indexed(lengths, places, old.type), map};
    if (form == 1) return {types::hindexed(lengths, offsets, old.type), map};
    if (form == 2) return {types::indexed_block(common, places, old.type), map};
    return {types::hindexed_block(common, offsets, old.type), map};
  }

  Sample structure(int depth) {
    std::vector<Sample> members;
    std::vector<const Datatype*> pointers;
    Ints lengths;
    Offsets offsets;
    Attachments map;
    for (int i = small_count(); i > 0; --i) {
      members.push_back(sample(between(0, depth - 1)));
      pointers.push_back(members.back().type.get());
      lengths.push_back(small_count());
      offsets.push_back(between(0, 1) == 0 ? map.true_upper() : between(-60, 60));
      map.add(members.back().map, offsets.back(), lengths.back());
    }
    return {types::structure(lengths, offsets, pointers), map};
  }

  Sample resized(Sample old) {
    const int lower = between(-16, 16);
    const int extent = between(-20, 60);
    old.map.resize(lower, extent);
    return {types::resized(old.type, lower, extent), old.map};
  }

  /// A two-dimensional subarray or darray, from a test of each index.
  Sample array(const Sample& old) {
    const Ints sizes{between(1, 7), between(1, 4)};
    const Ints starts{between(0, sizes[0] - 1), between(0, sizes[1] - 1)};
    const Ints subsizes{between(1, sizes[0] - starts[0]), between(1, sizes[1] - starts[1])};
    const Ints grid{between(1, 3), between(1, 2)};
    const Ints lengths{between(1, 2), default_block_length};
    const int rank = between(0, grid[0] * grid[1] - 1);
    const bool dealt = between(0, 1) == 0;
    const auto order = static_cast<ArrayOrder>(between(0, 1));
    Attachments map;
    for (int index = 0; index < sizes[0] * sizes[1]; ++index) {
      const int i = order == ArrayOrder::c ? index / sizes[1] : index % sizes[0];
      const int j = order == ArrayOrder::c ? index % sizes[1] : index / sizes[0];
      const int owner = i / lengths[0] % grid[0] * grid[1] + j / ((sizes[1] + grid[1] - 1) / grid[1]);
      const bool boxed = i >= starts[0] && i < starts[0] + subsizes[0] && j >= starts[1] && j < starts[1] + subsizes[1];
      if (dealt ? owner == rank : boxed) map.add(old.map, index * old.map.extent());
    }
    map.resize(0, old.map.extent() * sizes[0] * sizes[1]);
    if (!dealt) return {types::subarray(sizes, subsizes, starts, order, old.type), map};
    const std::array distributions{Distribution::cyclic, Distribution::block};
    return {types::darray(grid[0] * grid[1], rank, sizes, distributions, lengths, grid, order, old.type), map};
  }

  std::mt19937 random_;
};

void check_facts(const Datatype& type, const Attachments& map) {
  REQUIRE(type.size() == map.bytes().size());
  REQUIRE(type.lower_bound() == map.lower());
  REQUIRE(type.extent() == map.extent());
  REQUIRE(type.true_lower_bound() == map.true_lower());
  REQUIRE(type.true_upper_bound() == map.true_upper());
}

/// Packs `count` elements, then unpacks a random part of them into fresh memory.
void check_copies(const Sample& sample, int count, Generator& generator) {
  Attachments row;
  row.add(sample.map, 0, count);
  const Offsets offsets = row.bytes();
  const std::ptrdiff_t low = row.true_lower();
  std::vector<std::byte> memory(row.true_upper() - low + 1);
  for (std::byte& byte : memory) byte = static_cast<std::byte>(generator.between(1, 255));
  const Buffer data = Buffer{memory}.shifted(-low, count, sample.type);

  std::vector<std::byte> packed(offsets.size());
  std::vector<std::byte> expected;
  for (const auto offset : offsets) expected.push_back(memory[offset - low]);
  REQUIRE(pack(data, packed) == packed.size());
  REQUIRE(packed == expected);

  const auto length = static_cast<std::size_t>(generator.between(0, static_cast<int>(offsets.size())));
  const auto first = static_cast<std::size_t>(generator.between(0, static_cast<int>(length)));
  if (first < length && sample.type->is_derived()) {
    sample.type->facts().mover(sample.type, data.origin(), first, length - first, &packed[first],
                               detail::Packing::pack);
    REQUIRE(packed == expected);
  }
  expected.assign(memory.size(), {});
  for (std::size_t i = 0; i < length; ++i) expected[offsets[i] - low] = packed[i];
  std::ranges::fill(memory, std::byte{});
  copy(raw_bytes(packed.data(), length), data);
  REQUIRE(memory == expected);

  const auto primitives = static_cast<std::size_t>(generator.between(0, static_cast<int>(row.entries.size())));
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < primitives; ++i) bytes += row.entries[i].size;
  REQUIRE(bytes_of_primitives(sample.type, primitives) == bytes);
  REQUIRE(primitives_in(sample.type, bytes) == primitives);
  if (primitives > 0 && row.entries[primitives - 1].size > 1) REQUIRE_FALSE(primitives_in(sample.type, bytes - 1));
}

TEST_CASE("random nested types have the bounds, packed form and element counts of their type map") {
  for (unsigned seed = 0; seed < 1200; ++seed) {
    CAPTURE(seed);
    Generator generator{seed};
    const Sample sample = generator.sample(generator.between(1, 3));
    check_facts(sample.type, sample.map);
    check_copies(sample, generator.between(1, 3), generator);
  }
}

TEST_CASE("a copy between two scattered layouts transposes a matrix") {
  constexpr int n = 70;  // more than one staging buffer
  std::vector<double> matrix(std::size_t{n} * n);
  std::vector<double> turned(matrix.size());
  std::iota(matrix.begin(), matrix.end(), 0);
  const SharedType column = types::resized(types::vector(n, 1, n, double_type), 0, sizeof(double));
  const SharedType backwards = types::vector(std::ptrdiff_t{n} * n, 1, -1, double_type);
  copy({matrix.data(), n, column}, {&turned.back(), 1, backwards});
  std::ranges::reverse(turned);
  for (int i = 0; i < n * n; ++i) REQUIRE(turned[i] == matrix[i % n * n + i / n]);
}

TEST_CASE("absolute addresses work from the bottom, also in a scratch copy") {
  int number = 3;
  double real = 2.5;
  const Offsets addresses{reinterpret_cast<std::ptrdiff_t>(&number), reinterpret_cast<std::ptrdiff_t>(&real)};
  const SharedType both = types::structure(Ints{1, 1}, addresses, std::array{&int_type, &double_type});
  const Buffer data = Buffer{bottom(), 1, both}.slice(0, 1);
  const Scratch saved = Scratch::copy_of(data);
  number = 0;
  real = 0;
  copy(saved, data);
  CHECK(number == 3);
  CHECK(real == 2.5);
  CHECK(both->basic() == nullptr);
}

TEST_CASE("a huge regular type is described in constant space, and one too large is refused") {
  const SharedType huge = types::vector(INT_MAX, 3, 5, types::contiguous(1000, double_type));
  CHECK(huge->size() == std::size_t{INT_MAX} * 24000);
  CHECK(detail::layout_of(huge).blocks.size() == 1);
  CHECK(types::vector(10, 4, 4, int_type)->is_contiguous());
  CHECK_THROWS_AS(types::contiguous(INT_MAX, huge), UsageError);
}

TEST_CASE("predefined operations combine different layouts of one basic type") {
  const Ints in{1, -1, 2, -1, 3};
  Ints inout{10, 0, 0, 20, 0, 0, 30};
  ops::sum.apply({in.data(), 1, types::vector(3, 1, 2, int_type)}, {inout.data(), 1, types::vector(3, 1, 3, int_type)});
  CHECK(inout == Ints{11, 0, 0, 22, 0, 0, 33});
}

TEST_CASE("a type remembers how it was built, and outlives its parts") {
  const SharedType type = types::indexed(Ints{1, 2}, Ints{5, 0}, types::hvector(2, 1, 12, int_type));
  const Recipe& recipe = recipe_of(type);
  CHECK(recipe.combiner == Combiner::indexed);
  CHECK(recipe.integers == Offsets{2, 1, 2, 5, 0});
  CHECK(recipe_of(recipe.types.at(0)).addresses == Offsets{12});
  CHECK(recipe_of(int_type).combiner == Combiner::named);
}

TEST_CASE("bound markers set the bounds of a structure") {
  const std::array members{&types::lower_bound_marker, &int_type, &types::upper_bound_marker};
  const SharedType twice = types::contiguous(2, types::structure(Ints{1, 1, 1}, Offsets{-3, 0, 6}, members));
  CHECK(twice->lower_bound() == -3);
  CHECK(twice->upper_bound() == 15);
  CHECK(twice->true_extent() == 13);
}

TEST_CASE("bad constructor arguments and overruns are refused") {
  CHECK_THROWS_AS(types::contiguous(-1, int_type), UsageError);
  CHECK_THROWS_AS(types::vector(1, -1, 1, int_type), UsageError);
  CHECK_THROWS_AS(types::indexed(Ints{1}, Ints{1, 2}, int_type), UsageError);
  CHECK_THROWS_AS(types::subarray(Ints{4}, Ints{3}, Ints{2}, ArrayOrder::c, int_type), UsageError);
  const std::array block{Distribution::block};
  CHECK_THROWS_AS(types::darray(4, 0, Ints{8}, block, Ints{2}, Ints{2}, ArrayOrder::c, int_type), UsageError);
  CHECK_THROWS_AS(types::darray(2, 0, Ints{8}, block, Ints{3}, Ints{2}, ArrayOrder::c, int_type), UsageError);
  std::array<std::byte, 6> packed{};
  CHECK_THROWS_AS(pack(1, packed, 3), UsageError);
  SharedType deep = int_type;
  for (int i = 0; i < max_type_depth; ++i) deep = types::dup(deep);
  CHECK_THROWS_AS(types::dup(deep), UsageError);
}

}  // namespace smpisim::derived_test
