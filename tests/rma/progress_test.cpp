#include <doctest/doctest.h>

#include <functional>
#include <random>
#include <set>
#include <string>

#include "smpisim/mpi/window.hpp"
#include "smpisim/rma/rank_set.hpp"
#include "tests/mpi/harness.hpp"

namespace progress_test {

using namespace smpisim;
using doctest::Approx;
using Body = std::function<Task<>(Rank&, Window)>;

/// Each of two ranks has a window of two ints, from 1.008 s on.
Report with_window(const Body& body, const Config& config = harness::round_config()) {
  const auto program = [&](Rank& self) -> Task<> {
    const Window window = co_await Window::allocate(self.world(), 2 * sizeof(int), sizeof(int));
    co_await body(self, window);
  };
  return harness::run(2, program, config);
}

TEST_CASE("a rank that spins on its own memory sees a put when it arrives") {
  for (int way = 0; way < 4; ++way) {
    with_window([way](Rank& self, Window window) -> Task<> {
      co_await window.lock_all();
      if (self.id() == 1) co_await window.put(7, {0});
      for (int flag = 0; self.id() == 0 && flag != 7;) {
        if (way == 0) co_await window.sync();
        if (way == 0) flag = window.memory().as<int>()[0];
        if (way == 1) co_await window.get(flag, {0});
        if (way == 1) co_await window.flush(0);
        if (way == 2) co_await window.fetch_and_op(0, flag, {0}, ops::no_op);
        if (way == 3) co_await window.compare_and_swap(1, 1, flag, {0});
      }
      if (self.id() == 0) CHECK(self.now() == Approx(1.008 + 1.004));
      co_await window.unlock_all();
    });
  }
}

TEST_CASE("a sweep through a rank's own memory is no spin, and takes no time") {
  const Report report = harness::run(1, [](Rank& self) -> Task<> {
    const Window window = co_await Window::allocate(self.world(), 1000);
    co_await window.lock_all();
    char value = 0;
    for (int i = 0; i < 1000; ++i) {
      co_await window.get(value, {0, i});
      co_await window.flush(0);
    }
    co_await window.unlock_all();
  });
  CHECK(report.makespan == 0);
}

TEST_CASE("a spin that nothing can end is a deadlock") {
  Config config = harness::round_config();
  config.poll_limit = 1000;
  const Body spin = [](Rank& /*self*/, Window window) -> Task<> {
    for (;;) co_await window.sync();
  };
  CHECK_THROWS_WITH_AS(with_window(spin, config), doctest::Contains("in win_sync"), Deadlock);
}

TEST_CASE("test succeeds once the origin has completed and its data has come") {
  with_window([](Rank& self, Window window) -> Task<> {
    const Group other{1 - self.id(), 1};
    if (self.id() == 1) {
      co_await window.start(other);
      co_await window.put(5, {0, 1});
      co_await window.complete();
      co_return;
    }
    co_await window.post(other);
    int tests = 0;
    for (bool done = false; !done; ++tests) done = co_await window.test();
    CHECK(tests == 2);
    CHECK(window.memory().as<int>()[1] == 5);
  });
}

TEST_CASE("a large window is created without a message between every two ranks") {
  constexpr int ranks = 2 * Window::most_ranks_for_flat_allgather;
  const Report report = harness::run(ranks, [](Rank& self) -> Task<> {
    const Window window = co_await Window::create(self.world(), phantom<int>(1));
    co_await window.lock_all();
    co_await window.put(phantom<int>(1), {(window.rank() + 1) % ranks});
    co_await window.unlock_all();
  });
  CHECK(report.messages == ranks * (11 + 1));
}

TEST_CASE("a set of ranks finds its next member across empty words") {
  std::mt19937 random{5};
  constexpr int ranks = 3 * 4096;
  rma::RankSet bits{ranks};
  std::set<int> model{ranks};
  for (int step = 0; step < 2000; ++step) {
    const auto rank = static_cast<int>(random() % ranks);
    const int next = *model.lower_bound(rank);
    REQUIRE(bits.first_from(rank) == next);
    if (next < ranks && step % 5 != 0) {
      bits.erase(next);
      model.erase(next);
    } else {
      bits.insert(rank);
      model.insert(rank);
    }
  }
  CHECK(bits.first_from(ranks) == ranks);
}

void check_refusal(Misuse rule, const char* words, const Body& body) {
  INFO(words);
  try {
    with_window(body);
    FAIL("the run did not fail");
  } catch (const UsageError& error) {
    CHECK(error.misuse == rule);
    CHECK(std::string{error.what()}.starts_with("rank "));
    CHECK(error.what() == doctest::Contains("progress_test.cpp:"));
    CHECK(error.what() == doctest::Contains(words));
  }
}

/// Checks `last` after a lock on rank 1.
void check_locked(Misuse rule, const char* words, const std::function<Task<>(Window)>& last) {
  check_refusal(rule, words, [&](Rank& /*self*/, Window window) -> Task<> {
    co_await window.lock(LockType::shared, 1);
    co_await last(window);
  });
}

TEST_CASE("an access outside its window is an error that names the rank and the call") {
  static constexpr int one = 1;
  check_locked(Misuse::rma_range, "bytes 8 to 12 are outside the window of rank 1, which has 8",
               [](Window window) { return window.put(one, {1, 2}); });
  check_locked(Misuse::rma_range, "bytes -4 to 0", [](Window window) { return window.get(phantom<int>(1), {1, -1}); });
  check_locked(Misuse::rma_range, "too large", [](Window window) { return window.put(one, {1, PTRDIFF_MAX}); });
  check_locked(Misuse::rank, "target 2 is not a rank", [](Window window) { return window.put(one, {2}); });
  check_locked(Misuse::truncation, "4 bytes do not fit in 1",
               [](Window window) { return window.put(one, {1, 0, 1, &datatype_of<char>()}); });
  check_locked(Misuse::type, "different basic datatypes",
               [](Window window) { return window.accumulate(one, {1, 0, 1, &datatype_of<float>()}, ops::replace); });
  check_refusal(Misuse::rma_range, "is not attached on rank 1", [](Rank& self, Window /*window*/) -> Task<> {
    const Window dynamic = co_await Window::create_dynamic(self.world());
    co_await dynamic.fence();
    co_await dynamic.put(one, {1, 4096});
  });
  check_refusal(Misuse::comm, "different hosts",
                [](Rank& self, Window /*window*/) -> Task<> { co_await Window::allocate_shared(self.world(), 8); });
}

TEST_CASE("a call outside its epoch is an error that names the rank and the call") {
  static constexpr int one = 1;
  constexpr Misuse sync = Misuse::rma_sync;
  check_refusal(sync, "no epoch is open", [](Rank& /*self*/, Window window) { return window.put(one, {1}); });
  check_refusal(sync, "no start precedes it", [](Rank& /*self*/, Window window) { return window.complete(); });
  check_refusal(sync, "no post precedes it", [](Rank& /*self*/, Window window) { return window.wait(); });
  check_refusal(sync, "no lock is held", [](Rank& /*self*/, Window window) { return window.flush_all(); });
  check_refusal(sync, "does not match win_fence",
                [](Rank& self, Window window) { return self.id() == 0 ? window.fence() : window.free(); });
  check_refusal(sync, "no epoch is open", [](Rank& /*self*/, Window window) -> Task<> {
    co_await window.fence(assertions::no_succeed);
    co_await window.put(one, {1});
  });
  check_locked(sync, "target 0 is not locked", [](Window window) { return window.put(one, {0}); });
  check_locked(sync, "target 0 is not locked", [](Window window) { return window.unlock(0); });
  check_locked(sync, "already locked", [](Window window) { return window.lock(LockType::shared, 1); });
  check_locked(sync, "a lock is still held", [](Window window) { return window.fence(); });
  check_locked(sync, "a lock is still held", [](Window window) { return window.free(); });
}

}  // namespace progress_test
