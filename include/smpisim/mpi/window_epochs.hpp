// The calls of Window that open and close epochs and complete accesses. One out of order throws UsageError.
#pragma once

#include "smpisim/mpi/groups.hpp"
#include "smpisim/mpi/polling.hpp"
#include "smpisim/mpi/window_access.hpp"
#include "smpisim/rma/epochs.hpp"

namespace smpisim {

namespace calls {
inline constexpr CallType win_fence{"win_fence", CallFamily::one_sided};
inline constexpr CallType win_post{"win_post", CallFamily::one_sided};
inline constexpr CallType win_start{"win_start", CallFamily::one_sided};
inline constexpr CallType win_complete{"win_complete", CallFamily::one_sided};
inline constexpr CallType win_wait{"win_wait", CallFamily::one_sided};
inline constexpr CallType win_test{"win_test", CallFamily::one_sided};
inline constexpr CallType win_lock{"win_lock", CallFamily::one_sided};
inline constexpr CallType win_unlock{"win_unlock", CallFamily::one_sided};
inline constexpr CallType win_lock_all{"win_lock_all", CallFamily::one_sided};
inline constexpr CallType win_unlock_all{"win_unlock_all", CallFamily::one_sided};
inline constexpr CallType win_flush{"win_flush", CallFamily::one_sided};
inline constexpr CallType win_flush_all{"win_flush_all", CallFamily::one_sided};
inline constexpr CallType win_flush_local{"win_flush_local", CallFamily::one_sided};
inline constexpr CallType win_flush_local_all{"win_flush_local_all", CallFamily::one_sided};
inline constexpr CallType win_sync{"win_sync", CallFamily::one_sided};
}  // namespace calls

class WindowEpochs : public WindowAccess {
 public:
  using WindowAccess::WindowAccess;

  /// Collective. Completes the accesses since the last fence, and opens an epoch for all ranks.
  Task<> fence(unsigned asserted = 0, Location where = Location::current()) const {
    const CallInfo info = begin(calls::win_fence, where);
    const bool has_preceding = (asserted & assertions::no_precede) == 0;
    require_no_epoch(info);
    require(has_preceding || !own().has_fenced_access, info, Misuse::rma_sync,
            "no_precede is asserted, but accesses precede it");
    agree_on(info, has_preceding ? "win_fence" : "win_fence with no_precede");
    own().is_fenced = (asserted & assertions::no_succeed) == 0;
    own().has_fenced_access = false;
    return caller().call(info, rma::fence(place(), has_preceding), WindowCall{.assertions = asserted});
  }

  /// Lets `origins` access this rank's memory, until `wait` returns or `test` succeeds.
  Task<> post(const Group& origins, unsigned asserted = 0, Location where = Location::current()) const {
    const CallInfo info = begin(calls::win_post, where);
    rma::Epochs& epochs = own().epochs();
    require(!epochs.is_posted, info, Misuse::rma_sync, "the window is already posted");
    require_members(info, origins);
    epochs.is_posted = true;
    epochs.origins = origins;
    return caller().call(info, rma::post(place()), WindowCall{.assertions = asserted, .group = origins});
  }

  /// Returns when all `targets` have posted.
  Task<> start(const Group& targets, unsigned asserted = 0, Location where = Location::current()) const {
    const CallInfo info = begin(calls::win_start, where);
    rma::Epochs& epochs = opening(info);
    require(!epochs.is_passive(), info, Misuse::rma_sync, "a lock is still held");
    require_members(info, targets);
    epochs.is_started = true;
    epochs.targets = targets;
    return caller().call(info, rma::start(place()), WindowCall{.assertions = asserted, .group = targets});
  }

  Task<> complete(Location where = Location::current()) const {
    const CallInfo info = begin(calls::win_complete, where);
    require(std::exchange(own().epochs().is_started, false), info, Misuse::rma_sync, "no start precedes it");
    return caller().call(info, rma::complete(place()), WindowCall{});
  }

  Task<> wait(Location where = Location::current()) const {
    const CallInfo info = posted(calls::win_wait, where);
    return caller().call(info, rma::wait(place()), WindowCall{});
  }

  /// Costs a test of each origin's message. Once all have come, it is a `wait`.
  Task<bool> test(Location where = Location::current()) const {
    const CallInfo info = posted(calls::win_test, where);
    return caller().call(info, try_wait(place()), WindowCall{});
  }

  /// Returns when the lock is held. Locks are granted in the order in which they are asked for.
  Task<> lock(LockType type, int target, unsigned asserted = 0, Location where = Location::current()) const {
    const CallInfo info = begin(calls::win_lock, where, target);
    const WindowCall details{.assertions = asserted, .lock = type};
    if (target == proc_null) return caller().call(info, nothing(), details);
    require_target(info);
    require(!opening(info).has_lock_on(target), info, Misuse::rma_sync, "the target is already locked");
    return look(info, target, rma::lock(place(), target, type), details);
  }

  Task<> unlock(int target, Location where = Location::current()) const {
    const CallInfo info = locked(calls::win_unlock, where, target);
    if (target == proc_null) return caller().call(info, nothing(), WindowCall{});
    require(!own().epochs().locks_all, info, Misuse::rma_sync, "lock_all is ended by unlock_all");
    return caller().call(info, rma::unlock(place(), target), WindowCall{});
  }

  /// A shared lock on every rank, in O(1) time.
  Task<> lock_all(unsigned asserted = 0, Location where = Location::current()) const {
    const CallInfo info = begin(calls::win_lock_all, where);
    require(!opening(info).is_passive(), info, Misuse::rma_sync, "a lock is already held");
    return look(info, 0, rma::lock_all(place()), {.assertions = asserted});
  }

  Task<> unlock_all(Location where = Location::current()) const {
    const CallInfo info = begin(calls::win_unlock_all, where);
    require(own().epochs().locks_all, info, Misuse::rma_sync, "no lock_all precedes it");
    return caller().call(info, rma::unlock_all(place()), WindowCall{});
  }

  /// Completes this rank's accesses to `target`.
  Task<> flush(int target, Location where = Location::current()) const {
    const CallInfo info = locked(calls::win_flush, where, target);
    return look(info, target, target == proc_null ? nothing() : rma::flush(place(), target));
  }
  Task<> flush_all(Location where = Location::current()) const {
    const CallInfo info = passive(calls::win_flush_all, where);
    return look(info, 0, rma::flush_all(place()));
  }

  /// Completes the gets; the buffer of a put is free as soon as the call has returned.
  Task<> flush_local(int target, Location where = Location::current()) const {
    const CallInfo info = locked(calls::win_flush_local, where, target);
    return look(info, target, target == proc_null ? nothing() : rma::flush_local(place(), target));
  }
  Task<> flush_local_all(Location where = Location::current()) const {
    const CallInfo info = passive(calls::win_flush_local_all, where);
    return look(info, 0, rma::flush_local_all(place()));
  }

  /// There is one copy of the memory, so all that this does is let a loop around it make progress.
  Task<> sync(Location where = Location::current()) const {
    const CallInfo info = begin(calls::win_sync, where);
    return look(info, 0, nothing());
  }

 protected:
  void require_no_epoch(const CallInfo& info) const {
    const rma::Epochs* epochs = own().lazy_epochs.get();
    if (epochs == nullptr) return;
    require(!epochs->is_passive(), info, Misuse::rma_sync, "a lock is still held");
    require(!epochs->is_started, info, Misuse::rma_sync, "start has not been followed by complete");
    require(!epochs->is_posted, info, Misuse::rma_sync, "post has not been followed by wait");
  }

  /// Each collective call on a window ends in a barrier, so no rank is ever more than one ahead.
  void agree_on(const CallInfo& info, std::string_view call) const {
    rma::WindowState& window = *place().window;
    if (own().collectives == window.collectives) {
      ++window.collectives;
      window.collective = call;
      window.collective_opener = rank();
    } else if (call != window.collective) {
      caller().reject(info, Misuse::rma_sync, "this is ", call, ", but rank ", group()[window.collective_opener],
                      " calls ", window.collective);
    }
    ++own().collectives;
  }

 private:
  void require_members(const CallInfo& info, const Group& ranks) const {
    require(groups::is_subset(ranks, group()), info, Misuse::group, "the group has a member that is not in the window");
  }

  /// Checks that an access epoch may begin.
  rma::Epochs& opening(const CallInfo& info) const {
    require(!own().has_fenced_access, info, Misuse::rma_sync, "the accesses since the last fence need another fence");
    require(!own().epochs().is_started, info, Misuse::rma_sync, "start has not been followed by complete");
    return own().epochs();
  }

  CallInfo posted(const CallType& type, Location where) const {
    const CallInfo info = begin(type, where);
    require(own().epochs().is_posted, info, Misuse::rma_sync, "no post precedes it");
    return info;
  }

  CallInfo passive(const CallType& type, Location where) const {
    const CallInfo info = begin(type, where);
    require(own().epochs().is_passive(), info, Misuse::rma_sync, "no lock is held");
    return info;
  }

  CallInfo locked(const CallType& type, Location where, int target) const {
    const CallInfo info = begin(type, where, target);
    if (target == proc_null) return info;
    require_target(info);
    if (!own().epochs().has_lock_on(target))
      caller().reject(info, Misuse::rma_sync, "target ", target, " is not locked");
    return info;
  }

  static Task<bool> try_wait(rma::Place place) {
    for (Pending* message : rma::completions(place)) {
      const bool has_come = co_await detail::look_at(static_cast<Caller&>(place.self()), *message);
      if (!has_come) co_return false;
    }
    co_await rma::wait(place);
    co_return true;
  }
};

}  // namespace smpisim
