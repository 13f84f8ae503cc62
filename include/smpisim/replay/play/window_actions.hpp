// The one-sided actions. A replayed window has no memory, and no bounds.
//
// SimGrid records neither windows nor what is locked or posted. Its traces get one window, always locked by all.
#pragma once

#include <cstddef>
#include <utility>

#include "smpisim/replay/play/communicator_actions.hpp"
#include "smpisim/replay/play/local_actions.hpp"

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
  player.optional().windows[number] = {window};
  if (number == implicit_window) co_await window.lock_all(0, player.where);
}

inline ReplayedWindow& window_of(Player& player) {
  const Action& action = player.replay.action;
  const int number = action.integer_or(Key::win, implicit_window);
  const auto found = player.optional().windows.find(number);
  if (found == player.optional().windows.end()) action.reject("this rank has made no window ", number);
  if (number == implicit_window) {
    player.replay.remark("SimGrid does not record windows, locks or groups, so one-sided calls are timed roughly");
  }
  return found->second;
}

inline void play_access(Player& player) {
  const Action& action = player.replay.action;
  const Window& window = window_of(player).window;
  const Location where = player.where;
  const Target target{action.integer(0), static_cast<std::ptrdiff_t>(action.count(1))};
  const Buffer data = phantom<std::byte>(action.count(2) * player.replay.type(3).size());
  const Op op = action.is(Key::reads) ? ops::no_op : ops::replace;
  const RequestName name = RequestName::background();
  const bool is_immediate = action.syntax().is_immediate;
  switch (action.kind<OneSided>()) {
    case OneSided::put:
      return is_immediate ? player.start(window.rput(data, target, where), name)
                          : player.start(window.put(data, target, where));
    case OneSided::get:
      return is_immediate ? player.start(window.rget(data, target, where), name)
                          : player.start(window.get(data, target, where));
    case OneSided::accumulate:
      return is_immediate ? player.start(window.raccumulate(data, target, op, where), name)
                          : player.start(window.accumulate(data, target, op, where));
    case OneSided::compare_and_swap: {
      if (action.is(Key::reads)) break;
      const Buffer value{nullptr, 1, player.replay.type_of_size(data.bytes())};  // phantoms always compare equal
      return player.start(discarding(window.compare_and_swap(value, value, value, target, where)));
    }
    case OneSided::get_accumulate:
      break;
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
  switch (action.kind<WindowControl>()) {
    case WindowControl::fence:
      return window.fence(static_cast<unsigned>(action.integer_or(0, 0)), where);
    case WindowControl::lock:
      return window.lock(action.integer_or(1, 0) != 0 ? LockType::exclusive : LockType::shared,
                         action.integer_or(0, -1), 0, where);
    case WindowControl::unlock:
      return window.unlock(action.integer_or(0, -1), where);
    case WindowControl::lock_all:
      return window.lock_all(0, where);
    case WindowControl::unlock_all:
      return window.unlock_all(where);
    case WindowControl::flush:
      return window.flush(action.integer_or(0, -1), where);
    case WindowControl::flush_local:
      return window.flush_local(action.integer_or(0, -1), where);
    case WindowControl::flush_all:
      return window.flush_all(where);
    case WindowControl::flush_local_all:
      return window.flush_local_all(where);
    case WindowControl::post:
      return window.post(group_in(action, window.group()), 0, where);
    case WindowControl::start:
      return window.start(group_in(action, window.group()), 0, where);
    case WindowControl::complete:
      return window.complete(where);
    case WindowControl::test:
      return replayed.has_ended_early ? Task<>{} : test_exposure(replayed, where);
    case WindowControl::wait:
      return std::exchange(replayed.has_ended_early, false) ? Task<>{} : window.wait(where);
    case WindowControl::free:
      return window.free(where);
    case WindowControl::sync:
      return window.sync(where);
    case WindowControl::create:
    case WindowControl::create_shared:
      break;
  }
  return {};
}

inline Task<> implicit_fence(Player& player, Window window) {
  co_await player.world.barrier(player.where);
  co_await window.flush_all(player.where);
  co_await player.world.barrier(player.where);
}

inline void play_implicit_synchronisation(Player& player, const Window& window) {
  const auto kind = player.replay.action.kind<WindowControl>();
  if (kind == WindowControl::fence) return player.start(implicit_fence(player, window));
  if (kind == WindowControl::flush_local || kind == WindowControl::flush_local_all) {
    return player.start(window.flush_local_all(player.where));
  }
  if (kind == WindowControl::unlock || kind == WindowControl::unlock_all || kind == WindowControl::flush ||
      kind == WindowControl::flush_all || kind == WindowControl::complete) {
    player.start(window.flush_all(player.where));
  }
}

inline void play_window_action(Player& player) {
  const Action& action = player.replay.action;
  if (action.does(WindowControl::create)) {
    return player.start(create_window(player, player.comm(), made_number(action), action.is(Key::shared)));
  }
  const int number = action.integer_or(Key::win, implicit_window);
  ReplayedWindow& replayed = window_of(player);
  if (number == implicit_window) return play_implicit_synchronisation(player, replayed.window);
  player.start(start_synchronisation(action, replayed, player.where));
  if (action.does(WindowControl::free)) player.optional().windows.erase(number);
}

}  // namespace smpisim::detail::ti
