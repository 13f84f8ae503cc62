// What the coroutine of an MPI rank is given. A file that holds only rank code needs no other header.
#pragma once

#include <coroutine>
#include <optional>
#include <span>
#include <vector>

#include "smpisim/mpi/caller.hpp"
#include "smpisim/mpi/comm.hpp"
#include "smpisim/mpi/polling.hpp"

namespace smpisim {

namespace calls {
inline constexpr CallType finalize{"finalize", CallFamily::local};
inline constexpr CallType compute{"compute", CallFamily::local};  ///< details: the flops, a double
inline constexpr CallType sleep{"sleep", CallFamily::local};      ///< details: the seconds, a double
inline constexpr CallType wtime{"wtime", CallFamily::local};
inline constexpr CallType block{"block", CallFamily::local};
inline constexpr CallType migrate{"migrate", CallFamily::local};  ///< details: the new Host
// The details of all the following are a std::span<Request>.
inline constexpr CallType start{"start", CallFamily::point_to_point};
inline constexpr CallType start_all{"startall", CallFamily::point_to_point};
inline constexpr CallType cancel{"cancel", CallFamily::completion};
inline constexpr CallType wait{"wait", CallFamily::completion};
inline constexpr CallType wait_all{"waitall", CallFamily::completion};
inline constexpr CallType wait_any{"waitany", CallFamily::completion};
inline constexpr CallType wait_some{"waitsome", CallFamily::completion};
inline constexpr CallType test{"test", CallFamily::completion};
inline constexpr CallType request_get_status{"request_get_status", CallFamily::completion};
inline constexpr CallType test_all{"testall", CallFamily::completion};
inline constexpr CallType test_any{"testany", CallFamily::completion};
inline constexpr CallType test_some{"testsome", CallFamily::completion};
}  // namespace calls

class Rank : public Caller {
 public:
  using Requests = std::span<Request>;

  Rank(World& world, const Host& host, RankId id, Context& job) : Caller{world, host, id, *this}, job_{job} {}

  /// All the ranks that were launched together with this one.
  [[nodiscard]] Comm world() { return Comm{Port::of(*this, job_, static_cast<int>(id() - job_.group[0]))}; }

  /// This rank alone.
  [[nodiscard]] Comm comm_self() { return Comm{Port::of(*this, detail::contexts_of(*this).self_of(*this), 0)}; }

  /// Computes on one core of the host.
  Task<> compute(double flops, Location where = Location::current()) {
    return call({&calls::compute, where}, charge(flops), flops);
  }

  Task<> sleep(double seconds, Location where = Location::current()) {
    return call({&calls::sleep, where}, Actor::sleep(seconds), seconds);
  }

  /// The time, with the code run so far charged; it then costs smpi/wtime. `now()` is when the last call ended.
  Task<double> wtime(Location where = Location::current()) { return call({&calls::wtime, where}, read_clock(*this)); }

  /// Goes on running on another host, with its speed and overheads. The move itself takes no time.
  Task<> migrate(const Host& host, Location where = Location::current()) {
    return call({&calls::migrate, where}, move(*this, host), host);
  }

  /// Makes a call of a task that is none, such as `transfer`, `join` or the wait for a Signal. A rank that is measured
  /// may block in no other way.
  template <class T>
  Task<T> block(Task<T> task, Location where = Location::current()) {
    return call({&calls::block, where}, std::move(task));
  }

  // Null requests, and persistent ones that are not started, count as complete and cost nothing.

  /// `co_await request` does the same.
  Task<Status> wait(Request& request, Location where = Location::current()) {
    return call({&calls::wait, where}, p2p::wait<Status>(request), Requests{&request, 1});
  }

  /// `statuses` is empty or has one element for each request.
  Task<> wait_all(Requests requests, std::span<Status> statuses = {}, Location where = Location::current()) {
    const CallInfo info = checked(calls::wait_all, requests, statuses, where);
    return call(info, p2p::wait_all(engine(), requests, statuses), requests);
  }

  /// The index is Completed::none if no request is active.
  Task<Completed> wait_any(Requests requests, Location where = Location::current()) {
    return call({&calls::wait_any, where}, p2p::wait_any(engine(), requests), requests);
  }

  /// Replaces the contents of `completed`.
  Task<> wait_some(Requests requests, std::vector<Completed>& completed, Location where = Location::current()) {
    return call({&calls::wait_some, where}, detail::wait_some(*this, requests, completed), requests);
  }

  /// Empty if the request is still under way.
  Task<std::optional<Status>> test(Request& request, Location where = Location::current()) {
    return call({&calls::test, where}, detail::test(*this, request), Requests{&request, 1});
  }

  /// A test that does not complete the request. Once it gives true, `request.status()` is final.
  Task<bool> is_done(Request& request, Location where = Location::current()) {
    const Requests one{&request, 1};
    return call({&calls::request_get_status, where}, detail::look_at_each(*this, one), one);
  }

  /// Completes all the requests, or none.
  Task<bool> test_all(Requests requests, std::span<Status> statuses = {}, Location where = Location::current()) {
    const CallInfo info = checked(calls::test_all, requests, statuses, where);
    return call(info, detail::test_all(*this, requests, statuses), requests);
  }

  Task<std::optional<Completed>> test_any(Requests requests, Location where = Location::current()) {
    return call({&calls::test_any, where}, detail::test_any(*this, requests), requests);
  }

  Task<> test_some(Requests requests, std::vector<Completed>& completed, Location where = Location::current()) {
    return call({&calls::test_some, where}, detail::test_some(*this, requests, completed), requests);
  }

  /// Withdraws a send or a receive that is not matched yet. It must still be completed; its status then tells.
  Task<> cancel(Request& request, Location where = Location::current()) {
    return call({&calls::cancel, where}, withdraw(request), Requests{&request, 1});
  }

  Task<> start(Request& persistent, Location where = Location::current()) {
    return start_as({&calls::start, where}, {&persistent, 1});
  }
  Task<> start_all(Requests persistent, Location where = Location::current()) {
    return start_as({&calls::start_all, where}, persistent);
  }

  /// Charges the last burst and stops measuring. It is called for a rank that returns without it.
  Task<> finalize(Location where = Location::current()) {
    is_finalized_ = true;
    return finish_mpi(*this, where);
  }
  [[nodiscard]] bool is_finalized() const { return is_finalized_; }

 private:
  CallInfo checked(const CallType& type, Requests requests, std::span<Status> statuses, Location where) const {
    const CallInfo info{&type, where};
    if (!statuses.empty() && statuses.size() < requests.size()) [[unlikely]] {
      reject(info, Misuse::argument, statuses.size(), " statuses are too few for ", requests.size(), " requests");
    }
    return info;
  }

  Task<> start_as(const CallInfo& info, Requests requests) {
    for (const Request& request : requests) {
      if (!request.is_persistent()) reject(info, Misuse::request, "the request is not persistent");
      if (request.active() != nullptr) reject(info, Misuse::request, "the request is already started");
    }
    return call(info, p2p::start_all(engine(), requests), requests);
  }

  static Task<double> read_clock(Rank& self) {
    const double time = self.now();
    Waiter waiter{self.engine()};
    co_await waiter.delay(self.simulation().config().costs.wtime);
    co_return time;
  }

  static Task<> move(Rank& self, Host host) {
    self.move_to(host);
    co_return;
  }

  static Task<> withdraw(Request& request) {
    request.cancel();
    co_return;
  }

  static Task<> finish_mpi(Rank& self, Location where) {
    const CallInfo info{&calls::finalize, where};
    const bool meets = self.simulation().config().finalization_barrier;
    Task<> last = meets ? coll::barrier(join_collective(self.world().port(), info)) : nothing();
    co_await self.call(info, std::move(last));
    self.set_measured(false);
  }

  bool is_finalized_ = false;
  Context& job_;
};

namespace detail {

class RequestAwaiter {
 public:
  explicit RequestAwaiter(Request& request) : request_{request} {}

  /// The default argument is how an operator learns the line of its co_await.
  bool await_ready(Location where = Location::current()) {
    const Pending* pending = request_.active();
    const bool is_call = pending != nullptr && !pending->is_internal;
    task_ = is_call ? static_cast<Rank&>(*pending->owner).wait(request_, where) : p2p::wait<Status>(request_);
    return task_.start();
  }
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
