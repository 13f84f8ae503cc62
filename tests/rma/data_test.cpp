#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <vector>

#include "smpisim/data/derived.hpp"
#include "smpisim/mpi/window.hpp"
#include "smpisim/p2p/contexts.hpp"
#include "tests/mpi/harness.hpp"

namespace data_test {

using namespace smpisim;
using harness::run;
using Ints = std::vector<int>;

/// Random rounds of accesses that MPI allows in one epoch, and what plain arrays say that they do.
struct Model {
  static constexpr int cells = 48;
  static constexpr int lane = 12;  // each is used for one kind of access in a round

  enum class Verb : std::uint8_t { put, get, add };
  struct Step {
    Verb verb;
    int origin;
    int target;
    int first;
    int count;
    int origin_stride;
    int target_stride;
    Ints before;  // the origin's buffer
    Ints after;
  };
  struct Round {
    std::vector<Step> steps;
    std::vector<Ints> memory;
  };

  Model(unsigned seed, int size) : random{seed}, ranks{size} {
    std::vector<Ints> memory(static_cast<std::size_t>(ranks), Ints(cells));
    for (Round& round : rounds) {
      for (int target = 0; target < ranks; ++target) {
        for (int first = 0; first < cells; first += lane) {
          const auto verb = static_cast<Verb>(below(3));
          for (int n = verb == Verb::put ? 1 : 3; n > 0; --n) {
            round.steps.push_back(make_step(verb, target, first, memory[static_cast<std::size_t>(target)].data()));
          }
        }
      }
      std::shuffle(round.steps.begin(), round.steps.end(), random);
      round.memory = memory;
    }
  }

  int below(int bound) { return static_cast<int>(random() % static_cast<unsigned>(bound)); }

  Step make_step(Verb verb, int target, int first, int* memory) {
    Step step{verb, below(ranks), target, first + below(3), below(5), 1 + below(3), 1 + below(3), Ints(lane), {}};
    for (int& value : step.before) value = below(1000);
    step.after = step.before;
    for (int i = 0; i < step.count; ++i) {
      int& here = step.after[static_cast<std::size_t>(i) * static_cast<std::size_t>(step.origin_stride)];
      int& there = memory[step.first + i * step.target_stride];
      if (verb == Verb::get) here = there;
      there = verb == Verb::add ? there + here : here;
    }
    return step;
  }

  std::mt19937 random;
  int ranks;
  std::array<Round, 3> rounds;
};

/// The types die before the data has arrived, and the buffer of a put is overwritten.
Task<> issue(Window window, const Model::Step& step, Ints& buffer) {
  const SharedType near = types::vector(step.count, 1, step.origin_stride, datatype_of<int>());
  const SharedType far = types::vector(step.count, 1, step.target_stride, datatype_of<int>());
  const Buffer data{buffer.data(), 1, near};
  const Target target{step.target, step.first, 1, far.get()};
  if (step.verb == Model::Verb::get) co_await window.get(data, target);
  if (step.verb == Model::Verb::add) co_await window.accumulate(data, target, ops::sum);
  if (step.verb == Model::Verb::put) co_await window.put(data, target);
  if (step.verb == Model::Verb::get) co_return;
  CHECK(buffer == step.after);
  std::fill(buffer.begin(), buffer.end(), -1);
}

enum class Style : std::uint8_t { fence, post_start, lock_all, lock };

Task<> play_round(Window window, const Model::Round& round, Style style) {
  if (style == Style::fence) co_await window.fence();
  if (style == Style::post_start) co_await window.post(window.group());
  if (style == Style::post_start) co_await window.start(window.group());
  if (style == Style::lock_all) co_await window.lock_all();
  std::vector<Ints> buffers(round.steps.size());
  for (std::size_t i = 0; i < round.steps.size(); ++i) {
    const Model::Step& step = round.steps[i];
    if (step.origin != window.rank()) continue;
    const LockType type = i % 2 == 0 ? LockType::shared : LockType::exclusive;
    if (style == Style::lock) co_await window.lock(type, step.target);
    buffers[i] = step.before;
    co_await issue(window, step, buffers[i]);
    if (style == Style::lock) co_await window.unlock(step.target);
  }
  if (style == Style::fence) co_await window.fence(assertions::no_succeed);
  if (style == Style::post_start) co_await window.complete();
  if (style == Style::post_start) co_await window.wait();
  if (style == Style::lock_all) co_await window.unlock_all();
  for (std::size_t i = 0; i < round.steps.size(); ++i) {
    if (!buffers[i].empty() && round.steps[i].verb == Model::Verb::get) REQUIRE(buffers[i] == round.steps[i].after);
  }
}

TEST_CASE("strided accesses agree with plain arrays under every kind of epoch") {
  for (unsigned seed = 0; seed < 64; ++seed) {
    const Model model{seed, 1 + static_cast<int>(seed % 6)};
    run(model.ranks, [&](Rank& self) -> Task<> {
      Ints memory(Model::cells);
      const Window window = co_await Window::create(self.world(), memory);
      unsigned styles = seed;
      for (const Model::Round& round : model.rounds) {
        co_await play_round(window, round, static_cast<Style>(std::exchange(styles, styles / 4) % 4));
        co_await self.world().barrier();
        REQUIRE(memory == round.memory[self.id()]);
        co_await self.world().barrier();
      }
      co_await window.free();
    });
  }
}

TEST_CASE("fetching operations are atomic, also beside plain accumulations") {
  Ints tickets;
  run(6, [&](Rank& self) -> Task<> {
    std::array counters{0, 0};
    const Window window = co_await Window::create(self.world(), counters);
    co_await window.lock_all();
    for (int i = 0; i < 5; ++i) {
      int seen = 0;
      co_await self.sleep(0.3 * self.id());
      co_await window.fetch_and_op(1, seen, {0}, ops::sum);
      tickets.push_back(seen % 100);
      co_await window.accumulate(100, {0}, ops::sum);
      for (bool swapped = false; !swapped;) swapped = co_await window.compare_and_swap(seen + 1, +seen, seen, {0, 1});
    }
    co_await window.unlock_all();
    co_await window.free();
    if (self.id() == 0) CHECK(counters == std::array{3030, 30});
  });
  std::sort(tickets.begin(), tickets.end());
  Ints expected(30);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(tickets == expected);
}

TEST_CASE("an exclusive lock protects an update against every other kind of lock") {
  run(7, [](Rank& self) -> Task<> {
    std::array pair{0, 0};
    const Window window = co_await Window::create(self.world(), pair);
    for (int i = 0; i < 6; ++i) {
      const unsigned role = self.id() % 3;
      std::array seen{0, 0};
      co_await self.sleep(0.4 * self.id());
      if (role == 2) co_await window.lock_all();
      if (role != 2) co_await window.lock(role == 0 ? LockType::exclusive : LockType::shared, 1);
      for (const int half : {0, 1}) {
        int& value = seen[static_cast<std::size_t>(half)];
        co_await window.get(value, {1, half});
        co_await window.flush(1);
        if (role == 0) co_await window.put(value + 1, {1, half});
      }
      if (role == 0) co_await window.get(pair[0], {1, 0, 0, &datatype_of<int>()});  // delays the flush of the put
      CHECK(seen[0] == seen[1]);
      if (role == 2) co_await window.unlock_all();
      if (role != 2) co_await window.unlock(1);
    }
    co_await window.free();
    if (self.id() == 1) CHECK(pair == std::array{18, 18});
  });
}

TEST_CASE("a shared window is one block, and a dynamic one is addressed absolutely") {
  Simulation sim{harness::slow_platform(1)};
  sim.launch(3, [](Rank& self) -> Task<> {
    const Comm world = self.world();
    const Window shared = co_await Window::allocate_shared(world, self.id() * sizeof(long), sizeof(long));
    const Window dynamic = co_await Window::create_dynamic(world);
    std::array values{0, 0, 0};
    dynamic.attach(std::span{values}.first(1));
    dynamic.attach(std::span{values}.subspan(1));
    if (self.id() == 2) shared.memory().as<long>()[1] = reinterpret_cast<long>(values.data());
    co_await world.barrier();
    CHECK(shared.shared_query(proc_null).base == shared.shared_query(1).base);
    const long address = static_cast<const long*>(shared.shared_query(1).base)[2];
    const std::array ones{1, 1, 1};
    std::array before{0, 0, 0};
    co_await dynamic.lock(LockType::shared, 2);
    Request request = co_await dynamic.rget_accumulate(ones, before, {2, address}, ops::sum);
    co_await request;
    co_await dynamic.unlock(2);
    co_await world.barrier();
    CHECK(before[0] == before[2]);
    if (self.id() == 2) CHECK(values == std::array{3, 3, 3});
    dynamic.detach(&values[1]);
    CHECK_THROWS_AS(dynamic.detach(&values[1]), UsageError);
    co_await dynamic.free();
    co_await shared.free();
  });
  sim.run();
}

TEST_CASE("freed windows give their memory back") {
  run(2, [](Rank& self) -> Task<> {
    for (int i = 0; i < 50; ++i) {
      const Window window = co_await Window::allocate(self.world(), 1 << 20);
      co_await window.free();
      CHECK_THROWS_WITH(static_cast<void>(window.memory()), "the window was freed");
    }
    CHECK(detail::contexts_of(detail::endpoint_of(self)).in_use() <= 2);
  });
}

}  // namespace data_test
