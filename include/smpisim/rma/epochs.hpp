// The calls that open and close the epochs of a window. Arguments and the order of calls are checked before.
#pragma once

#include "smpisim/coll/setup.hpp"
#include "smpisim/rma/completion.hpp"

namespace smpisim::rma {

inline constexpr int post_tag = setup::tag - 1;
inline constexpr int complete_tag = setup::tag - 2;

inline Task<> fence(Place place, bool has_preceding) {
  if (has_preceding) {
    co_await setup::barrier(place.port);
    if (place.own().inbox_size > 0) co_await flush_local_all(place);
  }
  co_await setup::barrier(place.port);
}

/// An empty message to each of `peers` but the caller.
inline Task<> tell(Place place, const Group& peers, int tag) {
  for (int i = 0; i < peers.size(); ++i) {
    const int peer = place.port.context->group.rank_of(peers[i]);
    if (peer != place.port.rank) co_await p2p::send(place.port.internal(), {}, peer, tag, SendMode::standard);
  }
}

inline void expect(const Place& place, const Group& peers, int tag, std::vector<Pending*>& receives) {
  for (int i = 0; i < peers.size(); ++i) {
    const int peer = place.port.context->group.rank_of(peers[i]);
    if (peer == place.port.rank) continue;
    receives.push_back(&place.self().message_layer().post_receive(place.port.internal(), {}, peer, tag));
  }
}

inline Task<> receive_all(Place place, std::vector<Pending*>& receives) {
  Waiter waiter{place.engine()};
  for (Pending* receive : receives) waiter.watch(*receive);
  co_await waiter.all();
  for (Pending* receive : receives) place.self().message_layer().release(*receive);
  receives.clear();
}

inline Task<> post(const Place& place) { return tell(place, place.own().epochs().origins, post_tag); }

/// Blocks until all the targets have posted.
inline Task<> start(Place place) {
  std::vector<Pending*> receives;
  expect(place, place.own().epochs().targets, post_tag, receives);
  co_await receive_all(place, receives);
}

inline Task<> complete(Place place) {
  co_await tell(place, place.own().epochs().targets, complete_tag);
  co_await flush_local_all(place);
}

/// The receives of the origins' messages, which the first wait or test posts.
inline std::vector<Pending*>& completions(const Place& place) {
  Epochs& epochs = place.own().epochs();
  if (!std::exchange(epochs.awaits_completions, true)) expect(place, epochs.origins, complete_tag, epochs.completions);
  return epochs.completions;
}

inline Task<> wait(Place place) {
  co_await receive_all(place, completions(place));
  co_await flush_local_all(place);
  Epochs& epochs = place.own().epochs();
  epochs.is_posted = epochs.awaits_completions = false;
}

inline Task<> lock(Place place, int target, LockType type) {
  using Mode = FairLock::Mode;
  Epochs& epochs = place.own().epochs();
  const Mode mode = type == LockType::exclusive ? Mode::exclusive : Mode::shared;
  // One who holds a lock must not queue behind a lock_all, which may be waiting for someone who waits for that lock.
  if (mode == Mode::exclusive && epochs.exclusive_locks++ == 0 &&
      !place.window->whole.try_acquire(Mode::other_shared, !epochs.locks.empty())) {
    co_await place.window->whole.wait(place.engine(), Mode::other_shared);
  }
  if (!place.at(target).lock.try_acquire(mode)) co_await place.at(target).lock.wait(place.engine(), mode);
  epochs.locks.insert(epochs.lock_position(target), {target, type});
  // The puts of the last holder may still be on their way.
  if (mode == Mode::exclusive || place.at(target).was_exclusive) {
    place.at(target).inbox.for_each([](InboxLink& link) { static_cast<Access&>(link).apply_now(); });
  }
  if (!is_idle(place, target)) co_await flush(place, target);
}

/// As in SimGrid, the lock is handed on before the flush.
inline Task<> unlock(Place place, int target) {
  Epochs& epochs = place.own().epochs();
  const auto held = epochs.lock_position(target);
  place.at(target).was_exclusive = held->type == LockType::exclusive;
  place.at(target).lock.release();
  Waiter waiter{place.engine()};
  if (place.at(target).lock.is_held() && held->type == LockType::exclusive)
    co_await waiter.yield();  // the next holder goes first
  co_await flush(place, target);
  if (held->type == LockType::exclusive && --epochs.exclusive_locks == 0) place.window->whole.release();
  epochs.locks.erase(held);
  if (epochs.locks.empty()) epochs.retained.clear();
}

inline Task<> lock_all(Place place) {
  FairLock& whole = place.window->whole;
  if (!whole.try_acquire(FairLock::Mode::shared)) co_await whole.wait(place.engine(), FairLock::Mode::shared);
  place.own().epochs().locks_all = true;
  co_await flush_each(place);
}

inline Task<> unlock_all(Place place) {
  co_await flush_each(place);
  place.window->whole.release();
  place.own().epochs().locks_all = false;
  place.own().epochs().retained.clear();
}

}  // namespace smpisim::rma
