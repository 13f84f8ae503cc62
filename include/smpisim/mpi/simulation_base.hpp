// Launches programs on a platform and runs them. It is all of Simulation that does not depend on the counter policy.
#pragma once

#include <algorithm>
#include <exception>
#include <functional>
#include <list>
#include <span>
#include <utility>

#include "smpisim/mpi/deadlock_report.hpp"
#include "smpisim/mpi/options.hpp"
#include "smpisim/mpi/rank.hpp"
#include "smpisim/mpi/report.hpp"
#include "smpisim/mpi/world.hpp"

namespace smpisim {

class SimulationBase : detail::DroppedTaskHandler {
 public:
  using Program = std::function<Task<>(Rank&)>;
  using Behaviour = std::function<Task<>(Actor&)>;

  static constexpr int max_ranks = 1 << 26;

  /// The platform's own settings apply where `config` has its defaults.
  explicit SimulationBase(Platform platform, Config config = {}) : world_{make_world(platform, config)} {
    world_.rewrites_payloads = [](const Endpoint& rank) {
      return static_cast<const Caller&>(rank).last_call().is(calls::allreduce);
    };
    world_.whereabouts = [](const Endpoint& endpoint) {
      const auto& rank = static_cast<const Caller&>(endpoint);
      return concat(rank.name(), ": ", rank.simulation().describe(rank.last_call()));
    };
  }
  SimulationBase(const SimulationBase&) = delete;
  SimulationBase& operator=(const SimulationBase&) = delete;
  virtual ~SimulationBase() {
    tear_down();
    for (RankId id = 0; id < world_.endpoint_count(); ++id) rank(id).~Rank();
  }

  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] const Platform& platform() const { return world_.platform(); }
  [[nodiscard]] const Config& config() const { return world_.config(); }
  [[nodiscard]] Algorithms& algorithms() { return world_.shared<Algorithms>(); }
  [[nodiscard]] double now() const { return world_.now(); }
  [[nodiscard]] Rank& rank(RankId id) const { return static_cast<Rank&>(world_.endpoint(id)); }

  /// `observer` must live until `run` returns.
  void observe(Observer& observer) {
    require_not_started("observe");
    world_.observe(observer);
  }

  /// Adds `ranks` ranks that run `program`, which is kept alive. Rank r lives on `hosts[r % hosts.size()]`, or without
  /// that list on the platform's hosts in order. Each launch is a job of its own, with its own world communicator.
  void launch(int ranks, Program program, std::span<const HostId> hosts = {}) {
    require_not_started("launch");
    const RankId first = world_.endpoint_count();
    if (ranks < 1 || ranks > max_ranks - static_cast<int>(first)) {
      throw_input_error("a simulation has from 1 to ", max_ranks, " ranks; cannot launch ", ranks);
    }
    Context& job = world_.add_context(Group{first, ranks});
    for (RankId r = 0; r < static_cast<RankId>(ranks); ++r) {
      const Host host = platform().host(hosts.empty() ? r % platform().host_count() : hosts[r % hosts.size()]);
      world_.add_endpoint(*new (world_.pool().allocate(sizeof(Launched))) Launched{world_, host, first + r, job});
    }
    world_.counters().set_rank_count(world_.endpoint_count());
    jobs_.push_back({std::move(program), job.group});
    if (world_.endpoint_count() >= platform().host_count() / 4) world_.network().expect_dense_use();
  }

  /// Adds an actor that is no MPI rank, before or during the run. `behaviour` is kept alive.
  Actor& spawn(const Host& host, Behaviour behaviour) {
    if (world_.is_halted()) throw_usage_error(Misuse::other, "spawn: the simulation is over");
    Spawned& spawned = spawned_.emplace_back(world_, platform().host(host.id()), spawned_.size(), std::move(behaviour));
    ++world_.polls().live_actors;
    if (has_started_) spawned.begin(run_actor(world_, spawned));
    return spawned;
  }

  /// Runs once, to the end. Throws Deadlock, or the first exception to leave a rank, with all ranks torn down.
  Report run() {
    require_not_started("run");
    has_started_ = true;
    DroppedTaskHandler* const outer =
        std::exchange(detail::thread_frames.handler, static_cast<DroppedTaskHandler*>(this));
    std::exception_ptr error = attempt([this] { simulate(); });
    if (const std::exception_ptr uncounted = attempt([this] { stop_counters(); }); !error) error = uncounted;
    const std::exception_ptr late = attempt([&] { world_.announce(&Observer::on_run_end, world_, !error); });
    tear_down();
    detail::thread_frames.handler = outer;
    if (error || late) std::rethrow_exception(error ? error : late);
    return make_report();
  }

 private:
  struct Job {
    Program program;
    Group ranks;
  };

  /// A rank's life is three tasks, each made only when its turn comes.
  struct Launched final : Rank {
    using Rank::Rank;

    Task<> next_task() override {
      if (program != nullptr) return (*std::exchange(program, nullptr))(*this);
      if (!is_finalized()) return finalize({});
      simulation().announce(&Observer::on_rank_end, *this);
      return {};
    }

    const Program* program = nullptr;
  };

  struct Spawned : Actor {
    Spawned(World& world, const Host& host, std::size_t id, Behaviour task)
        : Actor{world, host, static_cast<std::uint32_t>(id)}, behaviour{std::move(task)} {}
    Behaviour behaviour;
  };

  static World make_world(Platform& platform, Config& config) {
    apply_platform_settings(config, platform.settings());
    platform.set_loopback(config.loopback_bandwidth, config.loopback_latency);
    return {std::move(platform), std::move(config)};
  }

  template <class Step>
  static std::exception_ptr attempt(Step step) {
    try {
      step();
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

  void require_not_started(const char* what) const {
    if (has_started_) throw_usage_error(Misuse::other, what, ": a simulation runs once, and this one has started");
  }

  static Task<> initialise(Rank& self) {
    self.simulation().announce(&Observer::on_rank_begin, self);
    const CallInfo info{&calls::init};
    co_await self.call(info, self.Actor::sleep(self.simulation().config().costs.init));
    self.set_measured(true);
  }

  static Task<> run_actor(World& world, Spawned& self) {
    co_await self.behaviour(self);
    --world.polls().live_actors;
  }

  virtual void start_counters() {}
  virtual void stop_counters() {}

  void simulate() {
    if (!config().compute.adjustment_file.empty() && !world_.pricing().has_speed_ups()) {
      throw InputError{"smpi/comp-adjustment-file needs apply_adjustment_file(), from <smpisim/mpi/adjustments.hpp>"};
    }
    if (!config().algorithms.empty() && !algorithms().were_selected) {
      throw InputError{"algorithms chosen by name need select_algorithms(), from <smpisim/coll/catalog.hpp>"};
    }
    start_counters();
    world_.announce(&Observer::on_run_begin, world_);
    for (const Job& job : jobs_) {
      for (int r = 0; r < job.ranks.size() && !world_.is_stopping(); ++r) {
        auto& launched = static_cast<Launched&>(rank(job.ranks[r]));
        launched.program = &job.program;
        launched.begin_at_once(initialise(launched));
      }
    }
    for (Spawned& spawned : spawned_) spawned.begin(run_actor(world_, spawned));
    world_.run();
    bool is_stuck = world_.polls().live_actors > 0;
    for (RankId id = 0; id < world_.endpoint_count(); ++id) is_stuck |= !rank(id).is_finished();
    if (is_stuck) throw diagnose_deadlock(world_);
  }

  /// Each frame owns the task that it awaits, so destructors run innermost first, and nothing resumes.
  void tear_down() {
    if (world_.is_halted()) return;
    world_.halt();
    for (RankId id = 0; id < world_.endpoint_count(); ++id) rank(id).tear_down();
    for (Spawned& spawned : spawned_) spawned.tear_down();
    world_.shared<detail::BackgroundTasks>().all.clear();
  }

  [[nodiscard]] Report make_report() const {
    Report report;
    report.messages = world_.messages_sent();
    report.counters = world_.counters();
    report.finish_times.resize(world_.endpoint_count());
    for (RankId id = 0; id < world_.endpoint_count(); ++id) {
      report.makespan = std::max(report.makespan, report.finish_times[id] = rank(id).finish_time());
    }
    for (const Spawned& spawned : spawned_) report.makespan = std::max(report.makespan, spawned.finish_time());
    return report;
  }

  [[gnu::cold]] void on_dropped_task(bool was_call) override {
    const auto* actor = static_cast<const Actor*>(world_.running());
    if (world_.is_halted() || actor == nullptr) return;
    const std::string what = was_call && actor->is_rank() ? world_.describe(rank(actor->id()).last_call()) : "a task";
    world_.fail_unless_explained(std::make_exception_ptr(
        UsageError{concat(actor->name(), ": ", what, " was never awaited, so it did not run: write co_await")}));
  }

  World world_;
  std::list<Job> jobs_;
  std::list<Spawned> spawned_;
  bool has_started_ = false;
};

}  // namespace smpisim
