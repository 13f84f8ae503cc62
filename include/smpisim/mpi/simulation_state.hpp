// All that one simulation owns. Each member refers only to those above it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <utility>
#include <vector>

#include "smpisim/call/environment.hpp"
#include "smpisim/flow/machine.hpp"
#include "smpisim/mpi/rank.hpp"
#include "smpisim/mpi/world.hpp"
#include "smpisim/p2p/message_layer.hpp"
#include "smpisim/p2p/pending.hpp"

namespace smpisim::detail {

/// The ranks of one launch.
struct Job {
  std::function<Task<>(Rank&)> program;
  Context* world;
};

/// A rank's life is three tasks, each made only when its turn comes: init, the program and finalize.
class LaunchedRank final : public TaskSource {
 public:
  LaunchedRank(World& world, const Host& host, RankId id, const Job& job)
      : rank_{world, host, id, *job.world}, job_{job} {}

  [[nodiscard]] Rank& rank() { return rank_; }

  Task<> next_task() override {
    if (tasks_made_ < 2) return tasks_made_++ == 0 ? initialise(endpoint_of(rank_)) : job_.program(rank_);
    if (!rank_.is_finalized()) return rank_.finalize({});
    if (CallListener* listener = environment_of(rank_.simulation()).listener) listener->on_rank_end(rank_.id());
    return {};
  }

 private:
  static Task<> initialise(Endpoint& self) {
    CallBoundary& boundary = self.boundary();
    if (CallListener* listener = boundary.environment().listener) listener->on_rank_begin(self.id());
    const Call<NoDetails> init{calls::init, {}};
    co_await boundary.call(init, self.actor().sleep(self.message_layer().config().costs.init));
    boundary.set_measured(true);
  }

  Rank rank_;
  const Job& job_;
  std::uint8_t tasks_made_ = 0;
};

struct SpawnedActor {
  SpawnedActor(Machine& machine, const Host& host, std::size_t id, std::function<Task<>(Actor&)> task)
      : actor{machine, host, static_cast<std::uint32_t>(id)}, behaviour{std::move(task)} {}

  Actor actor;
  std::function<Task<>(Actor&)> behaviour;
};

struct SimulationState final : DroppedTaskHandler {
  [[gnu::cold]] SimulationState(Platform&& platform, Config&& chosen)
      : config{std::move(chosen)},
        machine{std::move(platform), config.network, config.precision, config.speed_scale},
        environment{{config.compute, machine.platform().host_count() == 0 ? 0 : machine.platform().host(0).speed()}},
        layer{machine, config},
        world{layer, environment, ranks} {}
  SimulationState(const SimulationState&) = delete;
  SimulationState& operator=(const SimulationState&) = delete;
  ~SimulationState() {
    tear_down();
    for (LaunchedRank* rank : launched) rank->~LaunchedRank();
  }

  /// Each frame owns the task that it awaits, so destructors run innermost first, and nothing resumes.
  [[gnu::noinline]] void tear_down() {
    if (machine.engine().is_halted()) return;
    machine.engine().halt();
    for (Rank* rank : ranks) strand_of(*rank).tear_down();
    for (SpawnedActor& one : spawned) strand_of(one.actor).tear_down();
    layer.shared<BackgroundTasks>().tear_down();
  }

  [[gnu::cold]] void on_dropped_task(bool was_call) override {
    const Actor* actor = world.running();
    if (machine.engine().is_halted() || actor == nullptr) return;
    const std::string what = was_call && actor->is_rank() ? world.describe(ranks[actor->id()]->last_call()) : "a task";
    machine.engine().fail_unless_explained(std::make_exception_ptr(UsageError{
        actor->name(), concat(what, " was never awaited, so it did not run: write co_await"), Misuse::other}));
  }

  Config config;
  Machine machine;
  CallEnvironment environment;
  MessageLayer layer;
  std::vector<Rank*> ranks;
  World world;
  std::list<Job> jobs;
  std::vector<LaunchedRank*> launched;  // in the engine's pool
  std::list<SpawnedActor> spawned;
  bool has_started = false;
};

}  // namespace smpisim::detail
