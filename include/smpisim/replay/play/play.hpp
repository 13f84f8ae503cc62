// The program of a replayed rank: the call of each of its lines in turn.
#pragma once

#include <utility>

#include "smpisim/replay/play/collective_actions.hpp"
#include "smpisim/replay/play/completion_actions.hpp"
#include "smpisim/replay/play/window_actions.hpp"

namespace smpisim::detail::ti {

inline void play_directive(Player& player) {
  ReplayState& replay = player.replay;
  switch (replay.action.syntax().directive) {
    case Directive::none:
    case Directive::ignored:
      return;
    case Directive::location:
      return play_location(player);
    case Directive::file_call:
      return replay.remark("file calls take no time here");
    case Directive::start:
      return play_start(player);
    case Directive::start_all:
      player.early_completion = EarlyCompletion::by_unnamed_wait;
      return replay.remark(
          "SimGrid does not record what Startall started, so those messages are missing from the result");
    case Directive::free:
      return play_cancel_or_free(player);
    case Directive::comm_self:
      player.optional().communicators[made_number(replay.action)] = player.self.comm_self();
  }
}

inline void play_local(Player& player) {
  switch (player.replay.action.kind<Local>()) {
    case Local::init:
    case Local::finalize:
      return;  // every rank makes these by itself
    case Local::compute:
      return play_compute(player);
    case Local::sleep:
    case Local::wtime:
    case Local::spin:
      return play_sleep(player);
    case Local::migrate:
      return play_migrate(player);
    case Local::other:
      return play_directive(player);
  }
}

/// Starts the task of the current action, if it has one.
inline void play_action(Player& player) {
  const Action& action = player.replay.action;
  if (player.is_gathering && !action.does(Completion::wait)) [[unlikely]] {
    action.reject("a wait must follow the line that ends in more=1");
  }
  switch (action.syntax().kind.family()) {
    case CallFamily::local:
      return play_local(player);
    case CallFamily::point_to_point:
      return play_point_to_point(player);
    case CallFamily::probe:
      return play_probe(player);
    case CallFamily::completion:
      return play_completion(player);
    case CallFamily::collective:
      return play_collective(player);
    case CallFamily::communicator:
      return play_communicator_action(player);
    case CallFamily::one_sided:
      return play_access(player);
    case CallFamily::window:
      return play_window_action(player);
    case CallFamily::shmem:
      action.reject("a time-independent trace holds the calls of MPI alone");
  }
}

/// Goes on to the next line that has a task, the last being a wait for all that is left. False at the end.
inline bool start_next(Player& player) {
  const auto has_task = [&player] { return player.plain_task || player.status_task || player.request_task; };
  while (!has_task() && player.advance()) play_action(player);
  if (has_task()) return true;
  if (player.is_gathering) player.replay.action.reject("a wait must follow the line that ends in more=1");
  wait_for_all(player);
  return has_task();
}

inline Task<> play(ReplayState& replay, Rank& self) {
  Player player{replay, self};
  if (replay.trace.has_one_sided && !replay.trace.makes_windows) {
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

}  // namespace smpisim::detail::ti
