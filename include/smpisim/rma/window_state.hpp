// What the members of one window share.
//
// As in SimGrid, a transfer waits in the inbox of the rank whose memory it ends in, until some rank completes it.
// Whoever waits on an inbox holds its lock, and whoever else needs that inbox meanwhile queues for it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

#include "smpisim/data/layout.hpp"
#include "smpisim/rma/access.hpp"
#include "smpisim/rma/fair_lock.hpp"
#include "smpisim/rma/rank_set.hpp"
#include "smpisim/rma/spin.hpp"

namespace smpisim::rma {

struct FreeMemory {
  void operator()(void* memory) const { std::free(memory); }  // NOLINT(*-no-malloc)
};
using Storage = std::unique_ptr<void, FreeMemory>;

/// Zeros, which take real memory only where they are written if there are many. Null if there is no room.
inline Storage allocate_zeros(std::size_t bytes) {
  return Storage{std::calloc(std::max<std::size_t>(bytes, 1), 1)};  // NOLINT(*-no-malloc)
}

struct HeldLock {
  int target;
  LockType type;
};

struct Region {
  std::uintptr_t begin;
  std::uintptr_t end;
};

/// The parts of a member that fences alone do not need.
struct Epochs {
  [[nodiscard]] auto lock_position(int target) {
    return std::partition_point(locks.begin(), locks.end(), [&](const HeldLock& held) { return held.target < target; });
  }
  [[nodiscard]] bool has_lock_on(int target) {
    const auto found = lock_position(target);
    return locks_all || (found != locks.end() && found->target == target);
  }
  [[nodiscard]] bool is_passive() const { return locks_all || !locks.empty(); }

  /// The first attached region that ends after `address`.
  [[nodiscard]] auto region_from(std::uintptr_t address) {
    return std::partition_point(regions.begin(), regions.end(), [&](const Region& one) { return one.end <= address; });
  }

  std::vector<HeldLock> locks;  // by target
  int exclusive_locks = 0;
  bool locks_all = false;
  bool is_started = false;
  bool is_posted = false;
  bool awaits_completions = false;
  Group targets;                      // since start
  Group origins;                      // since post
  std::vector<Pending*> completions;  // the receives of the origins' messages
  std::vector<Region> regions;        // of a dynamic window, in order
  std::vector<SharedType> retained;   // the target types of puts under way
  Spin spin;
};

struct Member {
  Epochs& epochs() { return *(lazy_epochs ? lazy_epochs : lazy_epochs = std::make_unique<Epochs>()); }

  void* base = nullptr;  // null for phantom memory
  std::size_t bytes = 0;
  int unit = 1;
  std::uint32_t inbox_size = 0;
  std::uint32_t outbox_size = 0;
  bool is_fenced = false;          // a fence has opened an epoch
  bool has_fenced_access = false;  // and it was used
  bool is_freed = false;
  bool was_exclusive = false;  // the last lock on it to be released
  detail::IntrusiveList<InboxLink> inbox;
  detail::IntrusiveList<OutboxLink> outbox;  // what waits in any inbox and leaves from here
  FairLock inbox_lock;
  FairLock atomics;  // held by a fetching operation on this rank's memory
  FairLock lock;     // the program's
  std::unique_ptr<Epochs> lazy_epochs;
  Storage storage;
};

struct WindowState {
  Member& operator[](int rank) const { return members[static_cast<std::size_t>(rank)]; }

  std::unique_ptr<Member[]> members;  // NOLINT(*-avoid-c-arrays): they cannot move

  WindowFlavor flavor = WindowFlavor::created;
  RankSet locked_inboxes;
  /// Held in one shared mode for a lock on all, and in the other for any exclusive locks, so that the first is O(1).
  FairLock whole;
  Storage shared_storage;
  int freed = 0;
};

/// One rank's place in a window.
struct Place {
  [[nodiscard]] Member& own() const { return (*window)[port.rank]; }
  [[nodiscard]] Member& at(int rank) const { return (*window)[rank]; }
  [[nodiscard]] Endpoint& self() const { return *port.self; }
  [[nodiscard]] Engine& engine() const { return port.self->engine(); }

  Port port;
  WindowState* window = nullptr;
};

}  // namespace smpisim::rma
