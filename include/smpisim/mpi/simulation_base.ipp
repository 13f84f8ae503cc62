// The definitions of simulation_base.hpp.
#pragma once

#include <algorithm>
#include <exception>
#include <utility>

#include "smpisim/mpi/diagnosis/deadlock_report.hpp"
#include "smpisim/mpi/observer_list.hpp"
#include "smpisim/mpi/placement.hpp"
#include "smpisim/mpi/simulation_base.hpp"
#include "smpisim/mpi/simulation_state.hpp"

namespace smpisim {

namespace detail {

inline Task<> run_actor(MessageLayer& layer, SpawnedActor& self) {
  co_await self.behaviour(self.actor);
  --layer.other_actors();
}

/// An option whose code is in an opt-in header must not be ignored for want of it.
inline void check_opt_ins(SimulationState& state) {
  if (!state.config.compute.adjustment_file.empty() && !state.environment.pricing.has_speed_ups()) {
    throw InputError{"smpi/comp-adjustment-file needs apply_adjustment_file(), from <smpisim/mpi/adjustments.hpp>"};
  }
  if (!state.config.algorithms.empty() && !state.layer.shared<Algorithms>().were_selected) {
    throw InputError{"algorithms chosen by name need select_algorithms(), from <smpisim/coll/catalog.hpp>"};
  }
}

inline void simulate(SimulationState& state) {
  Engine& engine = state.machine.engine();
  if (CallListener* listener = state.environment.run_listener) listener->on_run_begin();
  for (LaunchedRank* launched : state.launched) {
    if (!engine.is_stopping()) strand_of(launched->rank()).begin_at_once(*launched);
  }
  for (SpawnedActor& spawned : state.spawned) spawned.actor.begin(run_actor(state.layer, spawned));
  do {
    engine.run();
  } while (!engine.is_stopping() && state.layer.release_held_sends());
  bool is_stuck = state.layer.other_actors() > 0;
  for (const Rank* rank : state.ranks) is_stuck |= !rank->is_finished();
  if (is_stuck) throw diagnose_deadlock(state.world);
}

inline Report make_report(const SimulationState& state) {
  Report report;
  report.messages = state.layer.messages_sent();
  report.counters = state.environment.counters;
  report.finish_times.resize(state.ranks.size());
  for (const Rank* rank : state.ranks) {
    report.makespan = std::max(report.makespan, report.finish_times[rank->id()] = rank->finish_time());
  }
  for (const SpawnedActor& spawned : state.spawned)
    report.makespan = std::max(report.makespan, spawned.actor.finish_time());
  return report;
}

}  // namespace detail

SimulationBase::~SimulationBase() = default;

SimulationBase::SimulationBase(Platform platform, Config config) {
  platform.configure(config);
  platform.set_loopback(config);
  state_ = std::make_unique<detail::SimulationState>(std::move(platform), std::move(config));
}

World& SimulationBase::world() const { return state_->world; }

Rank& SimulationBase::rank(RankId id) const { return *state_->ranks[id]; }

Algorithms& SimulationBase::algorithms() { return state_->layer.shared<Algorithms>(); }

void SimulationBase::observe(Observer& observer) {
  require_not_started("observe");
  detail::add_observer(world(), observer);
}

std::string SimulationBase::describe_ranks() const { return smpisim::describe_ranks(world()); }

void SimulationBase::set_resolver(std::function<Location(const void* address)> resolver) {
  state_->environment.resolver = std::move(resolver);
}

void SimulationBase::launch(int ranks, Program program, std::span<const HostId> hosts) {
  require_not_started("launch");
  detail::SimulationState& state = *state_;
  const RankId first = state.world.rank_count();
  if (ranks < 1 || ranks > max_ranks - static_cast<int>(first)) {
    throw_input_error("a simulation has from 1 to ", max_ranks, " ranks; cannot launch ", ranks);
  }
  std::vector<HostId> filled;
  if (hosts.empty()) hosts = filled = Slots{platform(), config()}.by_slot(static_cast<std::size_t>(ranks));
  state.jobs.push_back({std::move(program), &state.layer.add_context(Group{first, ranks})});
  for (RankId r = 0; r < static_cast<RankId>(ranks); ++r) {
    const Host host = platform().host(hosts[r % hosts.size()]);
    void* const memory = state.layer.pool().allocate(sizeof(detail::LaunchedRank));
    state.launched.push_back(new (memory) detail::LaunchedRank{state.world, host, first + r, state.jobs.back()});
    state.ranks.push_back(&state.launched.back()->rank());
    state.layer.add_endpoint(detail::endpoint_of(*state.ranks.back()));
  }
  state.environment.counters.set_rank_count(state.world.rank_count());
  if (state.world.rank_count() >= platform().host_count() / 4) state.machine.network().expect_dense_use();
}

Actor& SimulationBase::spawn(const Host& host, Behaviour behaviour) {
  detail::SimulationState& state = *state_;
  if (state.machine.engine().is_halted()) throw_usage_error(Misuse::other, "spawn: the simulation is over");
  detail::SpawnedActor& spawned =
      state.spawned.emplace_back(state.machine, platform().host(host.id()), state.spawned.size(), std::move(behaviour));
  ++state.layer.other_actors();
  if (state.has_started) spawned.actor.begin(detail::run_actor(state.layer, spawned));
  return spawned.actor;
}

Report SimulationBase::run() {
  require_not_started("run");
  state_->has_started = true;
  detail::DroppedTaskHandler* const outer = std::exchange(detail::thread_frames.handler, state_.get());
  std::exception_ptr error;
  const auto attempt = [&error](auto step) {
    try {
      step();
    } catch (...) {
      if (!error) error = std::current_exception();
    }
  };
  attempt([this] {
    detail::check_opt_ins(*state_);
    start_counters();
    detail::simulate(*state_);
  });
  attempt([this] { stop_counters(); });
  attempt([&] {
    if (detail::CallListener* listener = state_->environment.run_listener) listener->on_run_end(!error);
  });
  state_->tear_down();
  detail::thread_frames.handler = outer;
  if (error) std::rethrow_exception(error);
  return detail::make_report(*state_);
}

void SimulationBase::require_not_started(const char* what) const {
  if (state_->has_started) throw_usage_error(Misuse::other, what, ": a simulation runs once, and this one has started");
}

}  // namespace smpisim
