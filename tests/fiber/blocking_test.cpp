#include <doctest/doctest.h>

#include <deque>
#include <stdexcept>
#include <string>
#include <vector>

#include "smpisim/fiber/stacks.hpp"
#include "smpisim/kernel/strand.hpp"
#include "smpisim/kernel/waiter.hpp"
#include "tests/fiber/run_blocking.hpp"

namespace {

using namespace smpisim;

Task<double> time_after(Engine& engine, double seconds) {
  Waiter waiter{engine};
  co_await waiter.delay(seconds);
  co_return engine.now();
}

Task<> fail_after(Engine& engine, double seconds) {
  co_await time_after(engine, seconds);
  throw std::runtime_error{"late"};
}

/// Runs `function(fiber, index)` on two fibers side by side.
template <class Function>
void run_two_fibers(Engine& engine, Function function) {
  Stacks stacks{2, std::size_t{1} << 20};
  std::deque<Strand> strands;
  for (const int index : {0, 1}) {
    const auto body = [&function, index](BlockingFiber& fiber) { function(fiber, index); };
    strands.emplace_back(engine).begin(run_blocking(stacks.take(static_cast<std::size_t>(index)), body));
  }
  engine.run();
  for (const Strand& strand : strands) CHECK(strand.is_finished());
}

TEST_CASE("blocked fibers take turns in simulated time, and a task that does not block keeps the turn") {
  Engine engine{1e-9};
  std::vector<std::pair<int, double>> events;
  run_two_fibers(engine, [&](BlockingFiber& fiber, int index) {
    for (const double seconds : {0.0, 2.0 + index, 2.0 + index}) {
      const double now = fiber.block_on(time_after(engine, seconds));
      events.emplace_back(index, now);
    }
  });
  CHECK(events == std::vector<std::pair<int, double>>{{0, 0}, {1, 0}, {0, 2}, {1, 3}, {0, 4}, {1, 6}});
}

TEST_CASE("each fiber has its own errno and its own caught exception") {
  Engine engine{1e-9};
  run_two_fibers(engine, [&](BlockingFiber& fiber, int index) {
    try {
      throw std::runtime_error{std::to_string(index)};
    } catch (const std::runtime_error&) {
      errno = 100 + index;
      fiber.block_on(time_after(engine, 1.0 + index));
      const int error = errno;
      CHECK(error == 100 + index);
      CHECK_THROWS_WITH(throw, std::to_string(index).c_str());
    }
  });
  CHECK_FALSE(std::current_exception());
}

TEST_CASE("an exception passes from a task to the fiber, and from the fiber to the engine") {
  Engine engine{1e-9};
  Stacks stacks{1, std::size_t{1} << 20};
  Strand strand{engine};
  const auto body = [&](BlockingFiber& fiber) {
    CHECK_THROWS_WITH(fiber.block_on(fail_after(engine, 0)), "late");
    fiber.block_on(fail_after(engine, 5));
  };
  strand.begin(run_blocking(stacks.take(0), body));
  CHECK_THROWS_WITH(engine.run(), "late");
  CHECK(engine.now() == 5);
}

}  // namespace
