// The test and probe families. Each look costs time first, and more with each failure in a row.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "smpisim/mpi/caller.hpp"
#include "smpisim/p2p/messaging.hpp"

namespace smpisim {

using p2p::Completed;

namespace detail {

/// Counts a poll towards its back-off. Returns whether the caller must let the others run, since its polls are free.
inline bool note_poll(Caller& self, std::uint32_t& backoff, bool succeeded, double cost) {
  constexpr std::uint32_t free_polls = 64;
  backoff = succeeded ? 1 : backoff + 1;
  if (!succeeded) self.simulation().polls().note_failure(self.id());
  return cost <= 0 && backoff > free_polls;
}

inline double multiplier(const Caller& self, std::uint32_t backoff) {
  return self.simulation().config().costs.grow ? backoff : 1;
}

/// One MPI_Test, without completing the request. Its fee is paid once.
inline Task<bool> look_at(Caller& self, Pending& pending) {
  if (pending.was_seen_done) co_return true;
  const double cost = multiplier(self, self.backoff.test) * self.simulation().config().costs.test;
  Waiter waiter{self.engine()};
  co_await waiter.delay(cost);
  const bool done = pending.was_seen_done = pending.done;
  const bool must_yield = note_poll(self, self.backoff.test, done, cost);
  if (must_yield) co_await waiter.next_instant();
  if (done) co_await waiter.delay(std::exchange(pending.fee, 0));
  co_return done;
}

/// One MPI_Test of each active request. Returns whether all are done.
inline Task<bool> look_at_each(Caller& self, std::span<Request> requests) {
  bool all_done = true;
  for (const Request& request : requests) {
    if (request.active() == nullptr) continue;
    const bool done = co_await look_at(self, *request.active());
    all_done = all_done && done;
  }
  co_return all_done;
}

inline Task<std::optional<Status>> test(Caller& self, Request& request) {
  const bool done = co_await look_at_each(self, {&request, 1});
  if (!done) co_return std::nullopt;
  co_return p2p::conclude(request);
}

inline Task<bool> test_all(Caller& self, std::span<Request> requests, std::span<Status> statuses) {
  const bool all_done = co_await look_at_each(self, requests);
  if (all_done) p2p::conclude_all(requests, statuses);
  co_return all_done;
}

/// Lists the requests that were seen done, then completes them.
inline void conclude_seen(std::span<Request> requests, std::vector<Completed>& completed) {
  completed.clear();
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const Pending* pending = requests[i].active();
    if (pending != nullptr && pending->was_seen_done) completed.push_back({static_cast<int>(i), requests[i].status()});
  }
  p2p::complete_each(completed,
                     [&](const Completed& one) -> Request& { return requests[static_cast<std::size_t>(one.index)]; });
}

inline Task<> test_some(Caller& self, std::span<Request> requests, std::vector<Completed>& completed) {
  co_await look_at_each(self, requests);
  conclude_seen(requests, completed);
}

inline Task<> wait_some(Caller& self, std::span<Request> requests, std::vector<Completed>& completed) {
  const int first = co_await p2p::await_any(self.engine(), requests);
  if (first != Completed::none) requests[static_cast<std::size_t>(first)].active()->was_seen_done = true;
  co_await test_some(self, requests, completed);
}

inline bool has_only_detached_sends(std::span<const Request> requests) {
  for (const Request& request : requests) {
    const Pending* pending = request.active();
    if (pending != nullptr && !p2p::is_detached_send(*pending)) return false;
  }
  return true;
}

/// Its back-off grows whatever the options say.
inline Task<std::optional<Completed>> test_any(Caller& self, std::span<Request> requests) {
  if (!has_only_detached_sends(requests)) {
    const double cost = self.backoff.test_any * self.simulation().config().costs.test;
    Waiter waiter{self.engine()};
    co_await waiter.delay(cost);
    const bool found = p2p::first_done(requests) != Completed::none;
    const bool must_yield = note_poll(self, self.backoff.test_any, found, cost);
    if (must_yield) co_await waiter.next_instant();
    if (!found) co_return std::nullopt;
  }
  co_return co_await p2p::wait_any(self.engine(), requests);
}

/// Probes once, or until it succeeds. Looking is a computation, so it competes with the host's other ranks.
/// Gives null on failure. With `reserves`, the message is taken out of matching.
inline Task<const Transfer*> find_message(Port port, int source, int tag, bool until_found, bool reserves) {
  auto& self = static_cast<Caller&>(*port.self);
  World& world = self.simulation();
  const InjectedCosts& costs = world.config().costs;
  for (;;) {
    const double cost = multiplier(self, self.backoff.iprobe) * costs.iprobe * costs.iprobe_cpu_usage;
    co_await self.Actor::compute(cost * world.processors().speed(self.host()), costs.iprobe_cpu_usage);
    const Transfer* message = reserves ? world.reserve(port, source, tag) : world.peek(port, source, tag);
    if (note_poll(self, self.backoff.iprobe, message != nullptr, cost)) {
      Waiter waiter{world};
      co_await waiter.next_instant();
    }
    if (message != nullptr || !until_found) co_return message;
  }
}

inline Status status_of_message(const Transfer& message) {
  return {.source = message.envelope.source, .tag = message.envelope.tag, .bytes = message.bytes};
}

/// `Result` is Status for a probe that blocks, and an optional one otherwise.
template <class Result>
Task<Result> probe(Port port, int source, int tag) {
  if (source == proc_null) co_return Status{.source = proc_null};
  const Transfer* message = co_await find_message(port, source, tag, std::is_same_v<Result, Status>, false);
  if (message == nullptr) co_return Result{};
  co_return status_of_message(*message);
}

}  // namespace detail
}  // namespace smpisim
