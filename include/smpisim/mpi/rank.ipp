// The definitions of rank.hpp.
#pragma once

#include "smpisim/coll/barrier.hpp"
#include "smpisim/coll/collective_check.hpp"
#include "smpisim/mpi/rank.hpp"
#include "smpisim/p2p/contexts.hpp"
#include "smpisim/p2p/polling.hpp"

namespace smpisim {

namespace detail {

inline Task<double> read_clock(Endpoint& self) {
  const double time = self.now();
  Waiter waiter{self.engine()};
  co_await waiter.delay(self.message_layer().config().costs.wtime);
  co_return time;
}

inline Task<> move_rank(Endpoint& self, Host host) {
  self.move_to(host);
  co_return;
}

inline Task<> withdraw(Request& request) {
  request.cancel();
  co_return;
}

inline void require_statuses(const CallBoundary& boundary, const CallSummary& call, RequestList requests,
                             std::span<Status> statuses) {
  if (!statuses.empty() && statuses.size() < requests.size()) [[unlikely]] {
    boundary.reject(call, Misuse::argument, statuses.size(), " statuses are too few for ", requests.size(),
                    " requests");
  }
}

inline Task<Status> wait_call(Endpoint& self, Request& request, Location where) {
  return self.boundary().call(Call{calls::wait, where}, p2p::wait<Status>(request), {&request, 1});
}

inline Task<> start_call(Endpoint& self, const Call<RequestList>& call, std::span<Request> requests) {
  for (const Request& request : requests) {
    if (!request.is_persistent()) self.boundary().reject(call, Misuse::request, "the request is not persistent");
    if (request.is_active()) self.boundary().reject(call, Misuse::request, "the request is already started");
  }
  return self.boundary().call(call, p2p::start_all(self.engine(), requests), requests);
}

inline Task<> finalize_call(Port world, Location where) {
  const Call call{calls::finalize, where};
  const bool meets = world.self->message_layer().config().finalization_barrier;
  Task<> last = meets ? coll::barrier(join_collective(world, call)) : nothing();
  co_await world.boundary().call(call, std::move(last));
  world.boundary().set_measured(false);
}

bool RequestAwaiter::await_ready(Location where) {
  const Pending* pending = p2p::active(request_);
  const bool is_call = pending != nullptr && !pending->is_internal;
  task_ = is_call ? wait_call(*pending->owner, request_, where) : p2p::wait<Status>(request_);
  return task_.start();
}

}  // namespace detail

Comm Rank::comm_self() {
  return detail::comm_at(Port::of(endpoint_, detail::contexts_of(endpoint_).self_of(endpoint_), 0));
}

Task<> Rank::compute(double flops, Location where) {
  return boundary().call(Call{calls::compute, where}, boundary().charge(flops), {flops});
}

Task<> Rank::sleep(double seconds, Location where) {
  return boundary().call(Call{calls::sleep, where}, Actor::sleep(seconds), {seconds});
}

Task<double> Rank::wtime(Location where) {
  return boundary().call(Call{calls::wtime, where}, detail::read_clock(endpoint_));
}

Task<> Rank::migrate(const Host& host, Location where) {
  return boundary().call(Call{calls::migrate, where}, detail::move_rank(endpoint_, host), host);
}

Task<Status> Rank::wait(Request& request, Location where) { return detail::wait_call(endpoint_, request, where); }

Task<> Rank::wait_all(Requests requests, std::span<Status> statuses, Location where) {
  const Call call{calls::waitall, where};
  detail::require_statuses(boundary(), call, requests, statuses);
  return boundary().call(call, p2p::wait_all(engine(), requests, statuses), requests);
}

Task<Completed> Rank::wait_any(Requests requests, Location where) {
  return boundary().call(Call{calls::waitany, where}, p2p::wait_any(engine(), requests), requests);
}

Task<> Rank::wait_some(Requests requests, std::vector<Completed>& completed, Location where) {
  return boundary().call(Call{calls::waitsome, where}, detail::wait_some(endpoint_, requests, completed), requests);
}

Task<std::optional<Status>> Rank::test(Request& request, Location where) {
  return boundary().call(Call{calls::test, where}, detail::test(endpoint_, request), {&request, 1});
}

Task<bool> Rank::is_done(Request& request, Location where) {
  const Requests one{&request, 1};
  return boundary().call(Call{calls::request_get_status, where}, detail::test_each(endpoint_, one), one);
}

Task<bool> Rank::test_all(Requests requests, std::span<Status> statuses, Location where) {
  const Call call{calls::testall, where};
  detail::require_statuses(boundary(), call, requests, statuses);
  return boundary().call(call, detail::test_all(endpoint_, requests, statuses), requests);
}

Task<std::optional<Completed>> Rank::test_any(Requests requests, Location where) {
  return boundary().call(Call{calls::testany, where}, detail::test_any(endpoint_, requests), requests);
}

Task<> Rank::test_some(Requests requests, std::vector<Completed>& completed, Location where) {
  return boundary().call(Call{calls::testsome, where}, detail::test_some(endpoint_, requests, completed), requests);
}

Task<> Rank::cancel(Request& request, Location where) {
  return boundary().call(Call{calls::cancel, where}, detail::withdraw(request), {&request, 1});
}

Task<> Rank::start(Request& persistent, Location where) {
  return detail::start_call(endpoint_, {calls::start, where}, {&persistent, 1});
}

Task<> Rank::start_all(Requests persistent, Location where) {
  return detail::start_call(endpoint_, {calls::startall, where}, persistent);
}

Task<> Rank::finalize(Location where) {
  is_finalized_ = true;
  return detail::finalize_call(detail::port_of(world()), where);
}

Rank::Rank(World& world, const Host& host, RankId id, Context& job)
    : Actor{detail::message_layer_of(world).machine(), host, id, Kind::rank},
      endpoint_{*this, detail::message_layer_of(world), detail::environment_of(world)},
      simulation_{world},
      job_{job} {}

}  // namespace smpisim
