// What the coroutine of an MPI rank is given. A file that holds only rank code needs no other header.
#pragma once

#include <coroutine>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "smpisim/base/linkage.hpp"
#include "smpisim/flow/actor.hpp"
#include "smpisim/mpi/comm.hpp"
#include "smpisim/mpi/world.hpp"
#include "smpisim/p2p/endpoint.hpp"

namespace smpisim {

namespace detail {
class LaunchedRank;
inline Endpoint& endpoint_of(Rank& rank);
}  // namespace detail

class Rank : public Actor {
 public:
  using Requests = std::span<Request>;

  [[nodiscard]] World& simulation() const { return simulation_; }

  /// All the ranks that were launched together with this one.
  [[nodiscard]] Comm world() {
    return detail::comm_at(Port::of(endpoint_, job_, static_cast<int>(id() - job_.group[0])));
  }
  /// The same, as calls and messages name it.
  [[nodiscard]] const Context& world_context() const { return job_; }

  /// This rank alone.
  [[nodiscard]] SMPISIM_INLINE Comm comm_self();

  /// The call that is under way, or else the last one.
  [[nodiscard]] const CallSummary& last_call() const { return endpoint_.last_call(); }

  /// What this rank's own code had counted when its last call began, as `simulation().counters()` names it.
  [[nodiscard]] std::span<const std::int64_t> counters() const { return simulation_.counters().of(id()); }
  /// One of those. Throws InputError for an event that is not counted.
  [[nodiscard]] std::int64_t counter(std::string_view event) const { return simulation_.counters().of(id(), event); }

  /// Computes on one core of the host.
  SMPISIM_INLINE Task<> compute(double flops, Location where = Location::current());

  SMPISIM_INLINE Task<> sleep(double seconds, Location where = Location::current());

  /// The time, with the code run so far charged; it then costs smpi/wtime. `now()` is when the last call ended.
  SMPISIM_INLINE Task<double> wtime(Location where = Location::current());

  /// Goes on running on another host, with its speed and overheads. The move itself takes no time.
  SMPISIM_INLINE Task<> migrate(const Host& host, Location where = Location::current());

  /// Makes a call of a task that is none, such as `transfer`, `join` or the wait for a Signal. A rank that is measured
  /// may block in no other way.
  template <class T>
  Task<T> block(Task<T> task, Location where = Location::current()) {
    return boundary().call(Call{calls::block, where}, std::move(task));
  }

  // Null requests, and persistent ones that are not started, count as complete and cost nothing.

  /// `co_await request` does the same.
  SMPISIM_INLINE Task<Status> wait(Request& request, Location where = Location::current());

  /// `statuses` is empty or has one element for each request.
  SMPISIM_INLINE Task<> wait_all(Requests requests, std::span<Status> statuses = {},
                                 Location where = Location::current());

  /// The index is Completed::none if no request is active.
  SMPISIM_INLINE Task<Completed> wait_any(Requests requests, Location where = Location::current());

  /// Replaces the contents of `completed`.
  SMPISIM_INLINE Task<> wait_some(Requests requests, std::vector<Completed>& completed,
                                  Location where = Location::current());

  /// Empty if the request is still under way.
  SMPISIM_INLINE Task<std::optional<Status>> test(Request& request, Location where = Location::current());

  /// A test that does not complete the request. Once it gives true, `request.status()` is final.
  SMPISIM_INLINE Task<bool> is_done(Request& request, Location where = Location::current());

  /// Completes all the requests, or none.
  SMPISIM_INLINE Task<bool> test_all(Requests requests, std::span<Status> statuses = {},
                                     Location where = Location::current());

  SMPISIM_INLINE Task<std::optional<Completed>> test_any(Requests requests, Location where = Location::current());

  SMPISIM_INLINE Task<> test_some(Requests requests, std::vector<Completed>& completed,
                                  Location where = Location::current());

  /// Withdraws a send or a receive that is not matched yet. It must still be completed; its status then tells.
  SMPISIM_INLINE Task<> cancel(Request& request, Location where = Location::current());

  SMPISIM_INLINE Task<> start(Request& persistent, Location where = Location::current());
  SMPISIM_INLINE Task<> start_all(Requests persistent, Location where = Location::current());

  /// Charges the last burst and stops measuring. It is called for a rank that returns without it.
  SMPISIM_INLINE Task<> finalize(Location where = Location::current());
  [[nodiscard]] bool is_finalized() const { return is_finalized_; }

 private:
  friend class detail::LaunchedRank;
  friend Endpoint& detail::endpoint_of(Rank& rank);

  using Actor::begin;
  using Actor::machine;
  using Actor::move_to;

  SMPISIM_INLINE Rank(World& world, const Host& host, RankId id, Context& job);

  detail::CallBoundary& boundary() { return endpoint_.boundary(); }

  bool is_finalized_ = false;
  Endpoint endpoint_;
  World& simulation_;
  Context& job_;
};

namespace detail {

inline Endpoint& endpoint_of(Rank& rank) { return rank.endpoint_; }

class RequestAwaiter {
 public:
  explicit RequestAwaiter(Request& request) : request_{request} {}

  /// The default argument is how an operator learns the line of its co_await.
  SMPISIM_INLINE bool await_ready(Location where = Location::current());
  void await_suspend(std::coroutine_handle<> parent) const { task_.finished().await_suspend(parent); }
  Status await_resume() { return task_.result(); }

 private:
  Request& request_;
  Task<Status> task_;
};

}  // namespace detail

/// Waits for the request and gives its Status.
inline detail::RequestAwaiter operator co_await(Request& request) { return detail::RequestAwaiter{request}; }

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/mpi/rank.ipp"
#endif
