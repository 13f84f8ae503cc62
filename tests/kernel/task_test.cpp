#include "smpisim/kernel/task.hpp"

#include <doctest/doctest.h>

#include <memory>
#include <stdexcept>
#include <string>

#include "smpisim/kernel/signal.hpp"
#include "smpisim/kernel/strand.hpp"
#include "smpisim/kernel/waiter.hpp"

namespace task_test {

using namespace smpisim;

Task<int> one() { co_return 1; }

Task<> nap(Engine& engine, double seconds) {
  Waiter waiter{engine};
  co_await waiter.delay(seconds);
}

Task<int> add_ones(Engine& engine, int count, double pause) {
  int sum = 0;
  for (int i = 0; i < count; ++i) {
    sum += co_await one();
    if (pause > 0) co_await nap(engine, pause);
  }
  co_return sum;
}

TEST_CASE("a task does nothing until it is started") {
  bool has_run = false;
  const auto body = [&]() -> Task<> {
    has_run = true;
    co_return;
  };
  Task<> task = body();
  CHECK_FALSE(has_run);
  CHECK(task.start());
  CHECK(has_run);
}

TEST_CASE("millions of awaits do not deepen the stack, whether or not they block") {
  Engine engine{1e-9};
  Task<int> immediate = add_ones(engine, 2'000'000, 0);
  REQUIRE(immediate.start());
  CHECK(immediate.result() == 2'000'000);

  Task<int> blocking = add_ones(engine, 200'000, 1);
  REQUIRE_FALSE(blocking.start());
  engine.run();
  CHECK(blocking.result() == 200'000);
  CHECK(engine.now() == 200'000);
}

TEST_CASE("an exception reaches the awaiting task, also after blocking") {
  Engine engine{1e-9};
  const auto thrower = [&]() -> Task<std::unique_ptr<int>> {
    co_await nap(engine, 1);
    throw std::runtime_error{"late"};
  };
  const auto catcher = [&]() -> Task<std::string> {
    try {
      co_await thrower();
    } catch (const std::runtime_error& error) {
      co_return error.what();
    }
    co_return "nothing";
  };
  Task<std::string> task = catcher();
  task.start();
  engine.run();
  CHECK(task.result() == "late");
}

TEST_CASE("events less than the precision apart share an instant, and no delay is shorter than it") {
  Engine engine{0.25};
  Strand first{engine};
  Strand close{engine};
  Strand far{engine};
  Strand brief{engine};
  first.begin(nap(engine, 1));
  close.begin(nap(engine, 1.125));
  far.begin(nap(engine, 1.25));
  brief.begin(nap(engine, 0.001));
  engine.run();
  CHECK(close.finish_time() == 1);
  CHECK(far.finish_time() == 1.25);
  CHECK(brief.finish_time() == 0.25);
}

TEST_CASE("the overheads of watched operations are paid one after another") {
  Engine engine{1e-9};
  Operation early{.overhead = 3};
  Operation late{.overhead = 1};
  const auto wait = [&]() -> Task<> {
    Waiter waiter{engine};
    waiter.watch(late);
    co_await waiter.until_done(early);
  };
  const auto work = [&]() -> Task<> {
    co_await nap(engine, 1);
    early.finish();
    co_await nap(engine, 1);
    late.finish();
  };
  Strand waiting{engine};
  Strand working{engine};
  waiting.begin(wait());
  working.begin(work());
  engine.run();
  CHECK(waiting.finish_time() == 1 + 3 + 1);
}

TEST_CASE("a signal wakes its waiters in the order in which they came") {
  Engine engine{1e-9};
  Signal signal;
  std::string woken;
  const auto wait = [&](char name) -> Task<> {
    co_await signal.wait(engine);
    woken += name;
  };
  const auto notify = [&]() -> Task<> {
    signal.notify_one();
    co_await nap(engine, 1);
    woken += '|';
    signal.notify_all();
  };
  std::array<Strand, 4> strands{Strand{engine}, Strand{engine}, Strand{engine}, Strand{engine}};
  for (std::size_t i = 0; i < 3; ++i) strands[i].begin(wait(static_cast<char>('a' + i)));
  strands[3].begin(notify());
  engine.run();
  CHECK(woken == "a|bc");
}

}  // namespace task_test
