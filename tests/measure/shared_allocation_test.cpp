#include "smpisim/mpi/shared_allocation.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "tests/measure/support.hpp"

namespace measure_test {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

TEST_CASE("shared arrays fold onto the same pages, but one rank's never overlap") {
  Simulation sim{slow_hosts(2), ideal()};
  sim.launch(2, [](Rank& self) -> Task<> {
    const SharedArray<char> first{self, 1024 * mebibyte};
    const SharedArray<char> second{self, 1024 * mebibyte};
    CHECK((first.end() <= second.begin() || second.end() <= first.begin()));
    first[5] = static_cast<char>('a' + self.id());
    co_await self.sleep(1);
    CHECK(first[5] == 'b');
    CHECK(second[512 * mebibyte + 5] == 'b');
  });
  CHECK(sim.run().makespan == 1);
}

TEST_CASE("a message from or to a shared array takes its time but is not copied") {
  Simulation sim{slow_hosts(2), ideal()};
  sim.launch(2, [](Rank& self) -> Task<> {
    const Comm world = self.world();
    SharedArray<char> shared{self, 1000};
    std::vector<char> own(1000, 'o');
    std::fill(shared.begin(), shared.end(), 's');
    if (world.rank() == 0) {
      co_await world.send(shared, 1);
      co_await world.send(own, 1);
    } else {
      co_await world.recv(own, 0);
      co_await world.recv(shared, 0);
      CHECK(own[0] == 'o');
      CHECK(shared[0] == 's');
    }
  });
  CHECK(sim.run().makespan == 2 * (1 + 1));
}

TEST_CASE("of partly shared arrays, just the bytes that are private on both sides travel") {
  std::mt19937 random{7};
  for (int trial = 0; trial < 60; ++trial) {
    constexpr std::size_t size = 400;
    std::array<std::vector<SharedRange>, 2> ranges;
    for (std::size_t left = random() % 7; left > 0; --left) {
      const std::size_t begin = random() % size;
      ranges.at(random() % 2).push_back({begin, std::min<std::size_t>(size, begin + random() % 150)});
    }
    const std::array<std::size_t, 2> offsets{random() % 100, random() % 100};
    const auto is_shared = [&](std::size_t side, std::size_t byte) {
      const std::size_t at = offsets.at(side) + byte;
      return std::ranges::any_of(ranges.at(side), [&](SharedRange r) { return r.begin <= at && at < r.end; });
    };
    Config config = ideal();
    config.protocol.detached_below = 0;
    Simulation sim{slow_hosts(2), config};
    sim.launch(2, [&](Rank& self) -> Task<> {
      const SharedArray<char> array{self, size, ranges.at(self.id())};
      const std::span<char> part{array.data() + offsets.at(self.id()), 300};
      if (self.id() == 0) {
        std::fill(array.begin(), array.end(), 'x');
        co_await self.world().send(part, 1);
        co_return;
      }
      co_await self.world().recv(part, 0);
      std::string expected(size, '\0');
      for (std::size_t byte = 0; byte < part.size(); ++byte) {
        if (!is_shared(0, byte) && !is_shared(1, byte)) expected[offsets[1] + byte] = 'x';
      }
      CHECK(std::string(array.begin(), array.end()) == expected);
    });
    sim.run();
  }
}

TEST_CASE("the private ends of a large partly shared array stay private") {
  Simulation sim{slow_hosts(2), ideal()};
  sim.launch(2, [](Rank& self) -> Task<> {
    const std::size_t size = 8 * mebibyte;
    const SharedArray<char> array{self, size, {{10, size - 10}}};
    const auto mine = static_cast<char>('a' + self.id());
    array[9] = array[size / 2] = array[size - 10] = mine;
    co_await self.sleep(1);
    CHECK(array[9] == mine);
    CHECK(array[size / 2] == 'b');
    CHECK(array[size - 10] == mine);
  });
  sim.run();
}

TEST_CASE("a rank may hold more small shared blocks than a process may have mappings") {
  Counted sim{1};
  sim.launch(1, [](Rank& self) -> Task<> {
    std::set<void*> blocks;
    for (int block = 0; block < 70'000; ++block) blocks.insert(shared_malloc(self, 100));
    CHECK(blocks.size() == 70'000);
    shared_free(self, *blocks.begin());
    CHECK(shared_malloc(self, 128) == *blocks.begin());
    co_return;
  });
  sim.run();
}

TEST_CASE("bad shared allocations and frees are refused") {
  Simulation sim{slow_hosts(1), ideal()};
  sim.launch(1, [](Rank& self) -> Task<> {
    CHECK_ERROR(SharedArray<double>(self, SIZE_MAX / 4), "at most 2 TiB");
    CHECK_ERROR(shared_malloc(self, 100, {{50, 101}}), "bytes 50 to 101 are not a range");
    CHECK_ERROR(shared_malloc(self, 100, {{50, 40}}), "bytes 50 to 40 are not a range");
    void* const block = shared_malloc(self, 0);
    shared_free(self, block);
    shared_free(self, nullptr);
    CHECK_ERROR(shared_free(self, block), "was freed");
    co_return;
  });
  sim.run();
}

}  // namespace measure_test
