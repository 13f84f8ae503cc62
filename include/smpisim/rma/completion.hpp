// Filing transfers in inboxes, and the flush family, which waits for them. Arguments are checked before.
#pragma once

#include <algorithm>
#include <vector>

#include "smpisim/rma/window_state.hpp"

namespace smpisim::rma {

inline constexpr int any_rank = -1;

inline void leave_gate(const Place& place, int rank) {
  FairLock& gate = place.at(rank).gate;
  gate.release();
  if (!gate.is_held()) place.window->held_gates.erase(rank);
}

/// Queues at a gate that is held, and leaves it at once.
inline Task<> pass_gate(Place place, int rank) {
  co_await place.at(rank).gate.wait(place.engine());
  leave_gate(place, rank);
}

inline void file(const Place& place, Access& access) {
  Member& from = place.at(access.source);
  Member& to = place.at(access.destination);
  from.outbox.push_back(access);
  ++from.outbox_size;
  to.inbox.push_back(access);
  ++to.inbox_size;
}

/// Moves what waits in the inbox of `destination` and comes from `source` to `claimed`. Searches the shorter list.
inline void claim(const Place& place, int source, int destination, detail::IntrusiveList<OutboxLink>& claimed) {
  const auto search = [&]<class Link>(detail::IntrusiveList<Link>& list) {
    for (detail::ListLink* link = list.next; link != &list;) {
      auto& access = static_cast<Access&>(static_cast<Link&>(*std::exchange(link, link->next)));
      if (access.destination != destination || (source != any_rank && access.source != source)) continue;
      access.InboxLink::unlink();
      access.OutboxLink::unlink();
      --place.at(destination).inbox_size;
      --place.at(access.source).outbox_size;
      claimed.push_back(access);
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
  detail::IntrusiveList<OutboxLink> claimed;
  for (int ways = both_ways ? 2 : 1; ways > 0; --ways, std::swap(source, destination)) {
    co_await waiter.take_turns();
    Member& inbox = place.at(destination);
    if (inbox.inbox_size == 0 && !inbox.gate.is_held()) continue;
    if (!inbox.gate.try_acquire()) co_await inbox.gate.wait(place.engine());
    place.window->held_gates.insert(destination);
    claim(place, source, destination, claimed);
    const double last_fees = watch_all(waiter, place.self(), claimed);
    co_await waiter.all();
    co_await waiter.delay(last_fees);
    retire_all(claimed);
    leave_gate(place, destination);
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

/// Whether a flush would find nothing, and no gate held.
inline bool is_idle(const Place& place, int target) {
  const Member& own = place.own();
  const Member& other = place.at(target);
  return own.inbox_size + other.inbox_size == 0 && !own.gate.is_held() && !other.gate.is_held();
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
    const int gate = place_.window->held_gates.first_from(last_ + 1);
    const int end = place_.port.context->group.size();
    const int own_gate = with_sources_ && own.gate.is_held() ? last_ + 1 : end;
    last_ = std::min({peer != peers_.end() ? *peer : end, gate, own_gate});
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
  co_await waiter.take_turns();
  Round round{place, true};
  for (int target = round.next(); target != any_rank; target = round.next()) co_await flush(place, target);
}

}  // namespace smpisim::rma
