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

}  // namespace pool_test
