#include "smpisim/fiber/stacks.hpp"

#include <doctest/doctest.h>

#include <array>
#include <set>
#include <vector>

namespace {

using smpisim::Stacks;

constexpr std::size_t eight_mebibytes = std::size_t{8} << 20;

/// Asks the kernel, which reports a guard as EFAULT instead of raising a signal.
bool is_readable(const std::byte* address) {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const bool readable = write(ends[1], address, 1) == 1;
  for (const int end : ends) close(end);
  return readable;
}

TEST_CASE("a stack is usable from end to end, and guarded for the whole reach below") {
  for (const Stacks::Guards guards : {Stacks::Guards::markers, Stacks::Guards::mappings}) {
    Stacks stacks{5, eight_mebibytes, guards};
    for (std::size_t index = 0; index < 5; ++index) {
      const std::span<std::byte> stack = stacks.take(index);
      CHECK(stack.size() > eight_mebibytes - 2048);
      CHECK(is_readable(&stack.front()));
      CHECK(is_readable(&stack.back()));
      CHECK(stacks.owner(&stack.back()) == index);
      CHECK_FALSE(stacks.is_guard(stack.data()));
      for (const std::byte* below : {stack.data() - 1, stack.data() - Stacks::guard_reach}) {
        CHECK_FALSE(is_readable(below));
        CHECK(stacks.is_guard(below));
        CHECK(stacks.owner(below) == index);
      }
    }
    CHECK_FALSE(stacks.owner(&stacks).has_value());
  }
}

TEST_CASE("past the limit on mappings, the stack that was entered last is guarded") {
  Stacks stacks{6, eight_mebibytes, Stacks::Guards::mappings, 2};
  std::vector<const std::byte*> below;
  below.reserve(6);
  for (std::size_t index = 0; index < 6; ++index) below.push_back(stacks.take(index).data() - 1);
  REQUIRE(stacks.shares_a_guard());
  for (const std::size_t entered : {4U, 2U, 5U}) {
    stacks.enter(entered);
    for (std::size_t index = 0; index < 6; ++index)
      CHECK(is_readable(below[index]) == (index >= 2 && index != entered));
  }
}

TEST_CASE("the tops of stacks fall in different cache lines of their pages") {
  Stacks stacks{16, eight_mebibytes};
  std::set<std::uintptr_t> offsets;
  for (std::size_t index = 0; index < 16; ++index) {
    offsets.insert(reinterpret_cast<std::uintptr_t>(&stacks.take(index).back()) % 4096);
  }
  CHECK(offsets.size() == 16);
}

TEST_CASE("more stacks than the address space holds are refused") {
  CHECK_THROWS_AS(Stacks(std::size_t{1} << 36, eight_mebibytes), smpisim::InputError);
}

}  // namespace
