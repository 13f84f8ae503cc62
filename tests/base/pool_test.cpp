#include "smpisim/base/pool.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <span>
#include <vector>

namespace pool_test {

TEST_CASE("live blocks of any size are aligned and never overlap") {
  std::mt19937 random{1};
  smpisim::detail::Pool pool;
  std::vector<std::span<unsigned char>> blocks(64);
  for (int step = 0; step < 1500; ++step) {
    const std::size_t slot = random() % blocks.size();
    std::span<unsigned char>& block = blocks[slot];
    if (!block.empty()) {
      REQUIRE(std::count(block.begin(), block.end(), slot) == std::ssize(block));
      pool.deallocate(block.data(), block.size());
    }
    const std::size_t bytes =
        (std::size_t{1} << (step % 50 == 0 ? 18 : random() % 15)) + random() % 2 * (random() % 700);
    block = {static_cast<unsigned char*>(pool.allocate(bytes)), bytes};
    REQUIRE(reinterpret_cast<std::uintptr_t>(block.data()) % 16 == 0);
    std::fill(block.begin(), block.end(), slot);
  }
}

TEST_CASE("a large pool hands the memory of one size on to another, and keeps live blocks intact" *
          doctest::skip(smpisim::detail::address_sanitizer)) {
  constexpr std::size_t count = 100'000;
  smpisim::detail::Pool pool;
  std::vector<int*> first(count);
  for (int*& block : first) *(block = static_cast<int*>(pool.allocate(512))) = 7;
  for (std::size_t i = 0; i < count; ++i) {
    if (i % 1000 != 0) pool.deallocate(first[i], 512);
  }
  std::vector<int*> sorted = first;
  std::sort(sorted.begin(), sorted.end());
  std::size_t reused = 0;
  for (std::size_t i = 0; i < count; ++i) {
    int* block = static_cast<int*>(pool.allocate(1024));
    std::fill_n(block, 256, 0);
    reused += std::binary_search(sorted.begin(), sorted.end(), block) ? 1 : 0;
  }
  CHECK(reused > count / 3);
  for (std::size_t i = 0; i < count; i += 1000) CHECK(*first[i] == 7);
}

}  // namespace pool_test
