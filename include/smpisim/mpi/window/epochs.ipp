// The calls of Window that open and close epochs, and complete accesses.
#pragma once

#include "smpisim/mpi/window.hpp"
#include "smpisim/mpi/window/epoch_call.hpp"
#include "smpisim/p2p/polling.hpp"
#include "smpisim/rma/epochs.hpp"

namespace smpisim {

namespace detail {

inline Task<bool> try_wait(rma::Place place) {
  for (Pending* message : rma::completions(place)) {
    const bool has_come = co_await test_one(place.self(), *message);
    if (!has_come) co_return false;
  }
  co_await rma::wait(place);
  co_return true;
}

}  // namespace detail

Task<> Window::fence(unsigned asserted, Location where) const {
  const detail::EpochCall call{place(), calls::win_fence, where};
  const bool has_preceding = (asserted & assertions::no_precede) == 0;
  call.require_no_epoch();
  call.require(has_preceding || !call.own().has_fenced_access, Misuse::rma_sync,
               "no_precede is asserted, but accesses precede it");
  call.agree(!has_preceding);
  call.own().is_fenced = (asserted & assertions::no_succeed) == 0;
  call.own().has_fenced_access = false;
  return call.start(rma::fence(call.place(), has_preceding), {.assertions = asserted});
}

Task<> Window::post(const Group& origins, unsigned asserted, Location where) const {
  const detail::EpochCall call{place(), calls::win_post, where};
  rma::Epochs& epochs = call.own().epochs();
  call.require(!epochs.is_posted, Misuse::rma_sync, "the window is already posted");
  call.require_members(origins);
  epochs.is_posted = true;
  epochs.origins = origins;
  return call.start(rma::post(call.place()), {.assertions = asserted, .group = origins});
}

Task<> Window::start(const Group& targets, unsigned asserted, Location where) const {
  const detail::EpochCall call{place(), calls::win_start, where};
  rma::Epochs& epochs = call.opening();
  call.require(!epochs.is_passive(), Misuse::rma_sync, "a lock is still held");
  call.require_members(targets);
  epochs.is_started = true;
  epochs.targets = targets;
  return call.start(rma::start(call.place()), {.assertions = asserted, .group = targets});
}

Task<> Window::complete(Location where) const {
  const detail::EpochCall call{place(), calls::win_complete, where};
  call.require(std::exchange(call.own().epochs().is_started, false), Misuse::rma_sync, "no start precedes it");
  return call.start(rma::complete(call.place()));
}

Task<> Window::wait(Location where) const {
  const detail::EpochCall call{place(), calls::win_wait, where};
  call.require_posted();
  return call.start(rma::wait(call.place()));
}

Task<bool> Window::test(Location where) const {
  const detail::EpochCall call{place(), calls::win_test, where};
  call.require_posted();
  return call.start(detail::try_wait(call.place()));
}

Task<> Window::lock(LockType type, int target, unsigned asserted, Location where) const {
  const detail::EpochCall call{place(), calls::win_lock, where, target};
  const WindowCall details{.assertions = asserted, .lock = type};
  if (target == proc_null) return call.start(nothing(), details);
  call.require_target();
  call.require(!call.opening().has_lock_on(target), Misuse::rma_sync, "the target is already locked");
  return call.poll(target, rma::lock(call.place(), target, type), details);
}

Task<> Window::unlock(int target, Location where) const {
  const detail::EpochCall call{place(), calls::win_unlock, where, target};
  call.require_locked();
  if (target == proc_null) return call.start(nothing());
  call.require(!call.own().epochs().locks_all, Misuse::rma_sync, "lock_all is ended by unlock_all");
  return call.start(rma::unlock(call.place(), target));
}

Task<> Window::lock_all(unsigned asserted, Location where) const {
  const detail::EpochCall call{place(), calls::win_lock_all, where};
  call.require(!call.opening().is_passive(), Misuse::rma_sync, "a lock is already held");
  return call.poll(0, rma::lock_all(call.place()), {.assertions = asserted});
}

Task<> Window::unlock_all(Location where) const {
  const detail::EpochCall call{place(), calls::win_unlock_all, where};
  call.require(call.own().epochs().locks_all, Misuse::rma_sync, "no lock_all precedes it");
  return call.start(rma::unlock_all(call.place()));
}

Task<> Window::flush(int target, Location where) const {
  const detail::EpochCall call{place(), calls::win_flush, where, target};
  call.require_locked();
  return call.poll(target, target == proc_null ? nothing() : rma::flush(call.place(), target));
}

Task<> Window::flush_all(Location where) const {
  const detail::EpochCall call{place(), calls::win_flush_all, where};
  call.require_passive();
  return call.poll(0, rma::flush_all(call.place()));
}

Task<> Window::flush_local(int target, Location where) const {
  const detail::EpochCall call{place(), calls::win_flush_local, where, target};
  call.require_locked();
  return call.poll(target, target == proc_null ? nothing() : rma::flush_local(call.place(), target));
}

Task<> Window::flush_local_all(Location where) const {
  const detail::EpochCall call{place(), calls::win_flush_local_all, where};
  call.require_passive();
  return call.poll(0, rma::flush_local_all(call.place()));
}

Task<> Window::sync(Location where) const {
  const detail::EpochCall call{place(), calls::win_sync, where};
  return call.poll(0, nothing());
}

}  // namespace smpisim
