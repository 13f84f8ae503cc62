// Replays a time-independent trace: each rank makes the calls that its lines describe, with no payload.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "smpisim/mpi/simulation_base.hpp"
#include "smpisim/replay/collective_actions.hpp"
#include "smpisim/replay/completion_actions.hpp"
#include "smpisim/replay/trace.hpp"
#include "smpisim/replay/window_actions.hpp"

namespace smpisim {

namespace detail::ti {

/// Starts the task of the current action, if it has one.
inline void play_action(Player& player) {
  Stage& stage = player.stage;
  if (player.is_gathering && stage.action.verb() != Verb::wait) [[unlikely]] {
    stage.action.reject("a wait must follow the line that ends in more=1");
  }
  switch (stage.action.verb()) {
    case Verb::init:
    case Verb::ignored:
      return;
    case Verb::compute:
      return play_compute(player);
    case Verb::sleep:
      return play_sleep(player);
    case Verb::location:
      return play_location(player);
    case Verb::migrate:
      return play_migrate(player);
    case Verb::file_call:
      return stage.remark("file calls take no time here");
    case Verb::send:
      return play_send(player);
    case Verb::recv:
      return play_recv(player);
    case Verb::sendrecv:
      return play_sendrecv(player);
    case Verb::probe:
    case Verb::iprobe:
    case Verb::mprobe:
      return play_probe(player);
    case Verb::mrecv:
      return play_mrecv(player);
    case Verb::start:
      return play_start(player);
    case Verb::start_all:
      player.early_completion = EarlyCompletion::by_unnamed_wait;
      return stage.remark(
          "SimGrid does not record what Startall started, so those messages are missing from the result");
    case Verb::wait:
      return play_wait(player);
    case Verb::test:
      return play_test(player);
    case Verb::wait_all:
      return play_wait_all(player);
    case Verb::wait_any:
    case Verb::wait_some:
    case Verb::test_all:
    case Verb::test_any:
    case Verb::test_some:
      return play_complete_some(player);
    case Verb::cancel:
    case Verb::free:
      return play_cancel_or_free(player);
    default:
      if (stage.action.verb() <= Verb::neighbors) return play_collective(player);
      if (stage.action.verb() <= Verb::comm_free) return play_communicator_action(player);
      return play_window_action(player);
  }
}

/// Goes on to the next line that has a task, the last being a wait for all that is left. False at the end.
inline bool start_next(Player& player) {
  const auto has_task = [&player] { return player.plain_task || player.status_task || player.request_task; };
  while (!has_task() && player.advance()) play_action(player);
  if (has_task()) return true;
  if (player.is_gathering) player.stage.action.reject("a wait must follow the line that ends in more=1");
  wait_for_all(player);
  return has_task();
}

inline Task<> play(Stage& stage, Rank& self) {
  Player player{stage, self};
  if (stage.trace.has_one_sided && !stage.trace.makes_windows) {
    player.start(create_window(player, player.world, implicit_window, false));
  }
  while (start_next(player)) {
    if (player.plain_task) {
      co_await std::move(player.plain_task);
      player.plain_task = {};
    } else if (player.status_task) {
      co_await std::move(player.status_task);
      player.status_task = {};
    } else {
      Request request = co_await std::move(player.request_task);
      player.request_task = {};
      player.requests.add(player.request_name, std::move(request));
    }
  }
}

}  // namespace detail::ti

/// One replay of a trace. It must outlive the simulation's run.
///
/// Its calls are located at the trace's lines, or, under smpi/trace-call-location, where its `location` lines say.
/// A line that makes no sense throws InputError, and a call that MPI forbids UsageError, from `run`.
class Replay {
 public:
  explicit Replay(Trace trace) : trace_{std::move(trace)}, stage_{trace_.data()} {}
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;
  ~Replay() = default;

  /// Launches the trace's ranks, placed as by SimulationBase::launch.
  void launch(SimulationBase& simulation, std::span<const HostId> hosts = {}) {
    simulation.launch(trace_.ranks(), program(), hosts);
  }

  /// For a launch of one's own. Ranks beyond the trace's do nothing.
  [[nodiscard]] SimulationBase::Program program() {
    return [this](Rank& self) { return detail::ti::play(stage_, self); };
  }

  /// Those of the trace, and those that running it has given so far.
  [[nodiscard]] std::vector<std::string> remarks() const {
    std::vector<std::string> all{trace_.remarks().begin(), trace_.remarks().end()};
    all.insert(all.end(), stage_.remarks.all().begin(), stage_.remarks.all().end());
    return all;
  }

 private:
  Trace trace_;
  detail::ti::Stage stage_;
};

}  // namespace smpisim
