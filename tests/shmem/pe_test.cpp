#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <vector>

#include "smpisim/shmem/shmem.hpp"
#include "tests/mpi/harness.hpp"

namespace pe_test {

using namespace smpisim;
using doctest::Approx;
using shmem::Comparison;
using shmem::Pe;
using Body = std::function<Task<>(Rank&, Pe, std::span<long>)>;

/// Each PE has 125 symmetric longs, which take a second to send, and starts at 100 s.
Report with_heap(int pes, const Body& body, const Config& config = harness::round_config()) {
  const auto program = [&](Rank& self) -> Task<> {
    const Pe pe{self};
    const std::span<long> heap = co_await pe.allocate<long>(125);
    co_await self.sleep(100 - self.now());
    co_await body(self, pe, heap);
  };
  return harness::run(pes, program, config);
}

TEST_CASE("a put is seen when it arrives, and a fence keeps a flag behind its data") {
  with_heap(2, [](Rank& self, Pe pe, std::span<long> heap) -> Task<> {
    if (pe.my_pe() == 0) {
      std::vector<long> data(125, 3);
      co_await pe.put(heap, data, 1);
      CHECK(self.now() == 100);
      data.assign(125, 0);
      co_await pe.fence();
      co_await pe.put(heap[0], 9L, 1);
      co_return;
    }
    co_await pe.wait_until({heap[124], Comparison::not_equal, 0});
    CHECK(self.now() == Approx(102));
    co_await pe.wait_until({heap[0], Comparison::greater, 3});
    CHECK(self.now() == Approx(103.008));
    CHECK(std::accumulate(heap.begin(), heap.end(), 0L) == 9 + 124 * 3);
  });
}

TEST_CASE("a get is one transfer, a fetching atomic two, and each pays the overheads") {
  Config config = harness::round_config();
  config.protocol.isend_overhead = SegmentTable{"0:0.25:0"};
  config.protocol.receive_overhead = SegmentTable{"0:0.5:0"};
  const Body body = [](Rank& self, Pe pe, std::span<long> heap) -> Task<> {
    if (pe.my_pe() == 1) co_return;
    long value = -1;
    co_await pe.get(value, heap[0], 1);
    CHECK(self.now() == Approx(100 + 1.758));
    value = co_await pe.fetch_add(heap[0], 1, 1);
    CHECK(self.now() == Approx(100 + 3 * 1.758));
    co_await pe.get_nbi(value, heap[0], 1);
    co_await self.sleep(200 - self.now());
    co_await pe.atomic(heap[0], 1L, ops::sum, 1);
    co_await pe.quiet();
    CHECK(self.now() == Approx(200 + 1.758));  // the get's `or` is paid while the atomic travels
    CHECK(value == 1);
  };
  with_heap(2, body, config);
}

TEST_CASE("atomics and a lock lose no update") {
  std::vector<long> tickets;
  with_heap(5, [&](Rank& /*self*/, Pe pe, std::span<long> heap) -> Task<> {
    for (int i = 0; i < 4; ++i) {
      const long ticket = co_await pe.fetch_add(heap[0], 1, 2);
      tickets.push_back(ticket);
      if (i % 2 == 0) co_await pe.set_lock(heap[1]);
      for (bool has_lock = i % 2 == 0; !has_lock;) has_lock = co_await pe.test_lock(heap[1]);
      long value = 0;
      co_await pe.get(value, heap[2], 2);
      co_await pe.put(heap[2], value + 1, 2);
      co_await pe.clear_lock(heap[1]);
      for (long expected = -1; expected != value;) {
        expected = value;
        co_await pe.compare_swap(value, heap[3], expected, expected + 1, 2);
      }
    }
    co_await pe.barrier();
    if (pe.my_pe() == 2) CHECK(std::ranges::equal(heap.first(4), std::array{20, 0, 20, 20}));
  });
  std::sort(tickets.begin(), tickets.end());
  CHECK(std::adjacent_find(tickets.begin(), tickets.end()) == tickets.end());
}

TEST_CASE("a loop around test lets the write arrive") {
  with_heap(2, [](Rank& self, Pe pe, std::span<long> heap) -> Task<> {
    co_await pe.atomic(heap[0], -2L, ops::replace, 1 - pe.my_pe());
    for (bool seen = false; !seen;) seen = co_await pe.test({heap[0], Comparison::less, 0});
    CHECK(self.now() == Approx(101.008));
  });
}

TEST_CASE("collectives keep to their active set") {
  with_heap(6, [](Rank& /*self*/, Pe pe, std::span<long> heap) -> Task<> {
    const int me = pe.my_pe();
    const shmem::ActiveSet set{me % 2, 2, 3};
    const std::vector<long> own(static_cast<std::size_t>(me), me);
    heap[0] = me;
    co_await pe.broadcast(heap[1], heap[0], 1, set);
    CHECK(heap[1] == (me / 2 == 1 ? 0 : 2 + me % 2));
    co_await pe.reduce(heap[0], heap[0], ops::sum, set);
    CHECK(heap[0] == (me % 2 == 0 ? 6 : 9));
    co_await pe.collect(heap, own, set);
    CHECK(std::vector<long>(heap.begin(), heap.begin() + 6) ==
          (me % 2 == 0 ? std::vector<long>{2, 2, 4, 4, 4, 4} : std::vector<long>{1, 3, 3, 3, 5, 5}));
    co_await pe.barrier(set);
  });
}

TEST_CASE("the heap aligns, says when it has no room, and forgets what is freed") {
  with_heap(3, [](Rank& /*self*/, Pe pe, std::span<long> heap) -> Task<> {
    void* aligned = co_await pe.malloc(10, 1 << 16);
    CHECK(reinterpret_cast<std::uintptr_t>(aligned) % (1 << 16) == 0);
    void* huge = co_await pe.malloc(SIZE_MAX / 2);
    CHECK(huge == nullptr);
    CHECK(pe.is_symmetric(&heap[124]));
    co_await pe.free(heap.data());
    CHECK_FALSE(pe.is_symmetric(heap.data()));
  });
}

void check_refusal(const char* words, const Body& body) {
  CHECK_THROWS_WITH_AS(with_heap(2, body), doctest::Contains(words), Error);
}

TEST_CASE("misuse and waits that cannot end are reported") {
  static long plain = 0;
  check_refusal("the address is not symmetric", [](Rank&, Pe pe, std::span<long>) { return pe.put(plain, plain, 1); });
  check_refusal("no PE 2 among 2", [](Rank&, Pe pe, std::span<long> heap) { return pe.get(plain, heap[0], 2); });
  check_refusal("bytes 8 to 1008 are outside a symmetric allocation of 1000",
                [](Rank&, Pe pe, std::span<long> heap) { return pe.put(std::span{&heap[1], 125}, heap, 1); });
  check_refusal("does not hold the lock", [](Rank&, Pe pe, std::span<long> heap) { return pe.clear_lock(heap[0]); });
  check_refusal("not that of a symmetric allocation",
                [](Rank&, Pe pe, std::span<long> heap) { return pe.free(&heap[1]); });
  check_refusal("does not hold this PE", [](Rank&, Pe pe, std::span<long>) { return pe.barrier({1, 1, 1}); });
  check_refusal("in shmem_wait_until",
                [](Rank&, Pe pe, std::span<long> heap) { return pe.wait_until({heap[0], Comparison::equal, 1}); });
  check_refusal("does not match shmem_malloc",
                [](Rank& self, Pe pe, std::span<long>) -> Task<> { co_await pe.malloc(1 + self.id()); });
}

}  // namespace pe_test
