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

/// Completes the transfers from `source`, which may be any_rank, to `destination`.
inline Task<> drain(Place place, int source, int destination) {
  Waiter waiter{place.engine()};
  co_await waiter.take_turns();
  FairLock& gate = place.at(destination).gate;
  const bool has_queued = !gate.try_acquire();
  if (has_queued) co_await gate.wait(place.engine());
  detail::IntrusiveList<OutboxLink> claimed;
  claim(place, source, destination, claimed);
  if (!claimed.empty()) {
    if (!has_queued) place.window->held_gates.insert(destination);
    co_await complete(place.self(), claimed);
  }
  leave_gate(place, destination);
}

/// Completes what comes from `target` to the caller; with the caller as the target, from anywhere.
inline Task<> flush_local(const Place& place, int target) {
  return drain(place, target == place.port.rank ? any_rank : target, place.port.rank);
}

inline Task<> flush_local_all(const Place& place) { return drain(place, any_rank, place.port.rank); }

/// Then also what goes from the caller to `target`.
inline Task<> flush(Place place, int target) {
  co_await flush_local(place, target);
  if (target != place.port.rank) co_await drain(place, place.port.rank, target);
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
    const auto gate = place_.window->held_gates.upper_bound(last_);
    const int end = place_.port.context->group.size();
    const int own_gate = with_sources_ && own.gate.is_held() ? last_ + 1 : end;
    last_ =
        std::min({peer != peers_.end() ? *peer : end, gate != place_.window->held_gates.end() ? *gate : end, own_gate});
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
