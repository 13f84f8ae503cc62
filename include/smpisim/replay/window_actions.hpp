// The one-sided actions. A replayed window has no memory, and no bounds.
//
// SimGrid records neither windows nor what is locked or posted. Its traces get one window, always locked by all.
#pragma once

#include <cstddef>
#include <utility>

#include "smpisim/replay/communicator_actions.hpp"
#include "smpisim/replay/local_actions.hpp"

namespace smpisim::detail::ti {

inline constexpr int implicit_window = 0;

/// A shared window is made as any other, so that it replays under any placement, and costs its further messages.
inline Task<> create_window(Player& player, Comm comm, int number, bool is_shared) {
  if (is_shared) {
    co_await comm.bcast(phantom<std::uint64_t>(1), 0, player.where);
    co_await comm.barrier(player.where);
  }
  const WindowMemory boundless{nullptr, PTRDIFF_MAX, 1};
  const Window window = co_await Window::create(comm, boundless, player.where);
  player.rare().windows[number] = {window};
  if (number == implicit_window) co_await window.lock_all(0, player.where);
}

inline void play_access(Player& player, const Window& window) {
  const Action& action = player.stage.action;
  const Location where = player.where;
  const Target target{action.integer(0), static_cast<std::ptrdiff_t>(action.count(1))};
  const Buffer data = phantom<std::byte>(action.count(2) * player.stage.type(3).size());
  const Op op = action.is(Key::reads) ? ops::no_op : ops::replace;
  const RequestName name = RequestName::background();
  const bool is_immediate = action.syntax().is_immediate();
  if (action.verb() == Verb::put) {
    return is_immediate ? player.start(window.rput(data, target, where), name)
                        : player.start(window.put(data, target, where));
  }
  if (action.verb() == Verb::get) {
    return is_immediate ? player.start(window.rget(data, target, where), name)
                        : player.start(window.get(data, target, where));
  }
  if (action.verb() == Verb::accumulate) {
    return is_immediate ? player.start(window.raccumulate(data, target, op, where), name)
                        : player.start(window.accumulate(data, target, op, where));
  }
  if (action.verb() == Verb::compare_and_swap && !action.is(Key::reads)) {
    const Buffer value{nullptr, 1, player.stage.type_of_size(data.bytes())};  // phantoms always compare equal
    return player.start(discarding(window.compare_and_swap(value, value, value, target, where)));
  }
  return is_immediate ? player.start(window.rget_accumulate(data, data, target, op, where), name)
                      : player.start(window.get_accumulate(data, data, target, op, where));
}

inline Task<> test_exposure(ReplayedWindow& replayed, Location where) {
  replayed.has_ended_early = co_await replayed.window.test(where);
}

/// Empty if the line has nothing to do.
inline Task<> start_synchronisation(const Action& action, ReplayedWindow& replayed, Location where) {
  const Window& window = replayed.window;
  switch (action.verb()) {
    case Verb::win_fence:
      return window.fence(static_cast<unsigned>(action.integer_or(0, 0)), where);
    case Verb::win_lock:
      return window.lock(action.integer_or(1, 0) != 0 ? LockType::exclusive : LockType::shared,
                         action.integer_or(0, -1), 0, where);
    case Verb::win_unlock:
      return window.unlock(action.integer_or(0, -1), where);
    case Verb::win_lock_all:
      return window.lock_all(0, where);
    case Verb::win_unlock_all:
      return window.unlock_all(where);
    case Verb::win_flush:
      return window.flush(action.integer_or(0, -1), where);
    case Verb::win_flush_local:
      return window.flush_local(action.integer_or(0, -1), where);
    case Verb::win_flush_all:
      return window.flush_all(where);
    case Verb::win_flush_local_all:
      return window.flush_local_all(where);
    case Verb::win_post:
      return window.post(group_in(action, window.group()), 0, where);
    case Verb::win_start:
      return window.start(group_in(action, window.group()), 0, where);
    case Verb::win_complete:
      return window.complete(where);
    case Verb::win_test:
      return replayed.has_ended_early ? Task<>{} : test_exposure(replayed, where);
    case Verb::win_wait:
      return std::exchange(replayed.has_ended_early, false) ? Task<>{} : window.wait(where);
    case Verb::win_free:
      return window.free(where);
    default:
      return window.sync(where);
  }
}

inline Task<> implicit_fence(Player& player, Window window) {
  co_await player.world.barrier(player.where);
  co_await window.flush_all(player.where);
  co_await player.world.barrier(player.where);
}

inline void play_implicit_synchronisation(Player& player, const Window& window) {
  const Verb verb = player.stage.action.verb();
  if (verb == Verb::win_fence) return player.start(implicit_fence(player, window));
  if (verb == Verb::win_flush_local || verb == Verb::win_flush_local_all) {
    return player.start(window.flush_local_all(player.where));
  }
  if (verb == Verb::win_unlock || verb == Verb::win_unlock_all || verb == Verb::win_flush ||
      verb == Verb::win_flush_all || verb == Verb::win_complete) {
    player.start(window.flush_all(player.where));
  }
}

inline void play_window_action(Player& player) {
  const Action& action = player.stage.action;
  if (action.verb() == Verb::win_create) {
    return player.start(create_window(player, player.comm(), made_number(action), action.is(Key::shared)));
  }
  const int number = action.integer_or(Key::win, implicit_window);
  const auto found = player.rare().windows.find(number);
  if (found == player.rare().windows.end()) action.reject("this rank has made no window ", number);
  if (number == implicit_window) {
    player.stage.remark("SimGrid does not record windows, locks or groups, so one-sided calls are timed roughly");
  }
  if (action.verb() <= Verb::compare_and_swap) return play_access(player, found->second.window);
  if (number == implicit_window) return play_implicit_synchronisation(player, found->second.window);
  player.start(start_synchronisation(action, found->second, player.where));
  if (action.verb() == Verb::win_free) player.rare().windows.erase(found);
}

}  // namespace smpisim::detail::ti
