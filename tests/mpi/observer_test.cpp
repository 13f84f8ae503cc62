#include <string>
#include <type_traits>
#include <vector>

#include "tests/mpi/harness.hpp"

namespace observer_test {

using namespace smpisim;
using namespace harness;

template <class Subject>
constexpr bool reaches_the_kernel =
    requires(Subject& subject) { subject.machine(); } || requires(Subject& subject) { subject.halt(); } ||
    requires(Subject& subject) { subject.tear_down(); } || requires(Subject& subject) { subject.message_layer(); } ||
    requires(Subject& subject) { subject.port(); };
template <class Subject>
constexpr bool can_act = requires(Subject& subject) { subject.engine(); } || requires(Subject& subject) {
  subject.world();
} || requires(Subject& subject) { subject.compute(1); };

static_assert(reaches_the_kernel<Actor> && !reaches_the_kernel<Rank> && !reaches_the_kernel<Comm> &&
              !reaches_the_kernel<World>);
static_assert(can_act<Rank> && !can_act<const Rank> && !can_act<const Actor> && !can_act<World>);
static_assert(std::is_const_v<Transfer>);

/// Rank 0 sends one message that is received, one that it lets go, and one that it cancels.
Task<> three_messages(Rank& self) {
  const Comm world = self.world();
  if (world.rank() == 1) {
    co_await world.recv(bytes(500), 0);
    co_await world.recv(bytes(2000), 0);
    co_return;
  }
  co_await world.send(bytes(500), 1);
  Request request = co_await world.isend(bytes(2000), 1);
  request.detach();
  request = co_await world.isend(bytes(7000), 1, 5);
  co_await self.cancel(request);
  co_await request;
  co_await world.send(bytes(1), proc_null);
}

struct MessageLog final : Observer {
  void on_run_begin(World& running) override { world = &running; }
  void on_message_end(Transfer& transfer) override {
    text +=
        concat('#', transfer.id, ' ', transfer.bytes, "B at ", world->now(), transfer.is_cancelled ? " cancelled" : "");
    for (const Hop& hop : transfer.path.route) text += ' ' + world->platform().link_name(hop.link);
    text += '\n';
  }
  const World* world = nullptr;
  std::string text;
};

TEST_CASE("every observer is told the id, the route and the end of each message") {
  std::vector<MessageLog> logs(3);
  Simulation sim{slow_platform(2), round_config()};
  for (MessageLog& log : logs) sim.observe(log);
  sim.launch(2, three_messages);
  sim.run();
  for (const MessageLog& log : logs) {
    CHECK(log.text ==
          "#3 7000B at 0 cancelled\n"
          "#1 500B at 1.5 cluster_link_0_UP cluster_link_1_DOWN\n"
          "#2 2000B at 4.5 cluster_link_0_UP cluster_link_1_DOWN\n");
  }
}

TEST_CASE("an observer hears only of what it has an interest in") {
  struct Instants final : Observer {
    [[nodiscard]] Interests interests() const override { return {.calls = false, .messages = false, .instants = true}; }
    void on_instant_end() override { ++instants; }
    void on_call_begin(const Rank& /*rank*/, const CallInfo& /*call*/) override { ++others; }
    void on_match(Transfer& /*transfer*/) override { ++others; }
    int instants = 0;
    int others = 0;
  } counter;
  MessageLog log;
  Simulation sim{slow_platform(2), round_config()};
  sim.observe(log);
  sim.observe(counter);
  sim.launch(2, three_messages);
  sim.run();
  CHECK(counter.instants == 5);  // 0, and the end of the latency and of the bytes of two messages
  CHECK(counter.others == 0);
}

TEST_CASE("an observer that throws ends the run, and the others still see its end") {
  struct Failing final : Observer {
    void on_message_end(Transfer& /*transfer*/) override { throw Error{"the first"}; }
    void on_run_end(World& /*world*/, bool completed) override {
      saw_failure = !completed;
      throw Error{"a later one"};
    }
    bool saw_failure = false;
  };
  std::vector<Failing> observers(2);
  Simulation sim{slow_platform(2), round_config()};
  for (Failing& observer : observers) sim.observe(observer);
  sim.launch(2, three_messages);
  CHECK_THROWS_WITH(sim.run(), "the first");
  CHECK((observers[0].saw_failure && observers[1].saw_failure));
}

TEST_CASE("the details of a call have the type that its row names") {
  struct Details final : Observer {
    void on_call_begin(const Rank& /*rank*/, const CallInfo& call) override {
      if (const Amount* amount = call.details) text += concat(call.type->name, ' ', amount->value, ' ');
      if (const CollectiveArguments* given = call.details) text += concat(call.type->name, ' ', given->op.name(), ' ');
    }
    std::string text;
  } details;
  Simulation sim{slow_platform(1), round_config()};
  sim.observe(details);
  sim.launch(1, [](Rank& self) -> Task<> {
    co_await self.compute(7);
    co_await self.world().allreduce(phantom<int>(1), phantom<int>(1), ops::max);
  });
  sim.run();
  CHECK(details.text == "compute 7 allreduce max ");
}

}  // namespace observer_test
