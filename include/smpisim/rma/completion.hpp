// Putting transfers in inboxes, and the flush family, which waits for them. Arguments are checked before.
#pragma once

#include <algorithm>
#include <vector>

#include "smpisim/rma/window_state.hpp"

namespace smpisim::rma {

inline constexpr int any_rank = -1;

inline void unlock_inbox(const Place& place, int rank) {
  FairLock& inbox_lock = place.at(rank).inbox_lock;
  inbox_lock.release();
  if (!inbox_lock.is_held()) place.window->locked_inboxes.erase(rank);
}

/// Waits until the flushes that hold or wait for the inbox of `rank` are over.
inline Task<> wait_for_inbox(Place place, int rank) {
  co_await place.at(rank).inbox_lock.wait(place.engine());
  unlock_inbox(place, rank);
}

inline void enqueue(const Place& place, Access& access) {
  Member& from = place.at(access.source);
  Member& to = place.at(access.destination);
  from.outbox.push_back(access);
  ++from.outbox_size;
  to.inbox.push_back(access);
  ++to.inbox_size;
}

/// Moves what waits in the inbox of `destination` and comes from `source` to `taken`. Searches the shorter list.
inline void take(const Place& place, int source, int destination, detail::IntrusiveList<OutboxLink>& taken) {
  const auto search = [&]<class Link>(detail::IntrusiveList<Link>& list) {
    for (detail::ListLink* link = list.next; link != &list;) {
      auto& access = static_cast<Access&>(static_cast<Link&>(*std::exchange(link, link->next)));
      if (access.destination != destination || (source != any_rank && access.source != source)) continue;
      access.InboxLink::unlink();
      access.OutboxLink::unlink();
      --place.at(destination).inbox_size;
      --place.at(access.source).outbox_size;
      taken.push_back(access);
    }
  };
  if (source == any_rank || place.at(destination).inbox_size <= place.at(source).outbox_size) {
    search(place.at(destination).inbox);
  } else {
    search(place.at(source).outbox);
  }
}

/// Completes the transfers from `source`, which may be any_rank, to `destination`; then perhaps those the other way.
inline Task<> drain(Place place, int source, int destination, bool both_ways = false) {
  Waiter waiter{place.engine()};
  detail::IntrusiveList<OutboxLink> taken;
  for (int ways = both_ways ? 2 : 1; ways > 0; --ways, std::swap(source, destination)) {
    co_await waiter.yield();
    Member& inbox = place.at(destination);
    if (inbox.inbox_size == 0 && !inbox.inbox_lock.is_held()) continue;
    if (!inbox.inbox_lock.try_acquire()) co_await inbox.inbox_lock.wait(place.engine());
    place.window->locked_inboxes.insert(destination);
    take(place, source, destination, taken);
    const double last_overheads = watch_all(waiter, place.self(), taken);
    co_await waiter.all();
    co_await waiter.delay(last_overheads);
    retire_all(taken);
    unlock_inbox(place, destination);
  }
}

inline Task<> flush_local_all(const Place& place) { return drain(place, any_rank, place.port.rank); }

/// Completes what comes from `target` to the caller; with the caller as the target, from anywhere.
inline Task<> flush_local(const Place& place, int target) {
  return target == place.port.rank ? flush_local_all(place) : drain(place, target, place.port.rank);
}

/// Then also what goes from the caller to `target`.
inline Task<> flush(const Place& place, int target) {
  return target == place.port.rank ? flush_local_all(place) : drain(place, target, place.port.rank, true);
}

/// Whether a flush would find nothing, and neither inbox locked.
inline bool is_idle(const Place& place, int target) {
  const Member& own = place.own();
  const Member& other = place.at(target);
  return own.inbox_size + other.inbox_size == 0 && !own.inbox_lock.is_held() && !other.inbox_lock.is_held();
}

/// Goes through all ranks in order, but only stops at those where there may be something to wait for.
class Round {
 public:
  Round(const Place& place, bool with_sources) : place_{place}, with_sources_{with_sources} {}

  /// Any_rank at the end.
  int next() {
    // Other ranks add transfers meanwhile. The caller need not wait for those, so long lists are not read again.
    constexpr std::uint32_t short_list = 32;
    const Member& own = place_.own();
    if (last_ < 0 || own.outbox_size + own.inbox_size <= short_list) list_peers(own);
    const auto peer = std::upper_bound(peers_.begin(), peers_.end(), last_);
    const int locked = place_.window->locked_inboxes.first_from(last_ + 1);
    const int end = place_.port.context->group.size();
    const int own_inbox = with_sources_ && own.inbox_lock.is_held() ? last_ + 1 : end;
    last_ = std::min({peer != peers_.end() ? *peer : end, locked, own_inbox});
    return last_ < end ? last_ : any_rank;
  }

 private:
  void list_peers(const Member& own) {
    peers_.clear();
    own.outbox.for_each([&](OutboxLink& link) { peers_.push_back(static_cast<Access&>(link).destination); });
    if (with_sources_ && own.inbox_size > 0) {
      own.inbox.for_each([&](InboxLink& link) { peers_.push_back(static_cast<Access&>(link).source); });
      peers_.push_back(place_.port.rank);
    }
    std::sort(peers_.begin(), peers_.end());
  }

  const Place& place_;
  bool with_sources_;
  int last_ = -1;
  std::vector<int> peers_;
};

inline Task<> flush_all(Place place) {
  co_await flush_local_all(place);
  Round round{place, false};
  for (int target = round.next(); target != any_rank; target = round.next()) {
    co_await drain(place, target == place.port.rank ? any_rank : place.port.rank, target);
  }
}

/// A flush of each rank in turn.
inline Task<> flush_each(Place place) {
  Waiter waiter{place.engine()};
  co_await waiter.yield();
  Round round{place, true};
  for (int target = round.next(); target != any_rank; target = round.next()) co_await flush(place, target);
}

}  // namespace smpisim::rma
