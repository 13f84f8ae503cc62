// The test and probe families. Each poll costs time first, and more with each failure in a row.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "smpisim/p2p/messaging.hpp"
#include "smpisim/p2p/poll_watch.hpp"

namespace smpisim {

namespace detail {

/// Counts a poll towards its back-off. Returns whether the caller must let the others run, since its polls are free.
inline bool note_poll(Endpoint& self, std::uint32_t& backoff, bool succeeded, double cost) {
  constexpr std::uint32_t free_polls = 64;
  backoff = succeeded ? 1 : backoff + 1;
  if (!succeeded) note_failed_poll(self);
  return cost <= 0 && backoff > free_polls;
}

inline double multiplier(const Endpoint& self, std::uint32_t backoff) {
  return self.message_layer().config().costs.grow ? backoff : 1;
}

/// One MPI_Test, without completing the request. Its overhead is charged once.
inline Task<bool> test_one(Endpoint& self, Pending& pending) {
  if (pending.was_seen_done) co_return true;
  const double cost = multiplier(self, self.backoff().test) * self.message_layer().config().costs.test;
  Waiter waiter{self.engine()};
  co_await waiter.delay(cost);
  const bool done = pending.was_seen_done = pending.done;
  const bool must_yield = note_poll(self, self.backoff().test, done, cost);
  if (must_yield) co_await waiter.next_instant();
  if (done) co_await waiter.delay(std::exchange(pending.overhead, 0));
  co_return done;
}

/// One MPI_Test of each active request. Returns whether all are done.
inline Task<bool> test_each(Endpoint& self, std::span<Request> requests) {
  bool all_done = true;
  for (const Request& request : requests) {
    if (p2p::active(request) == nullptr) continue;
    const bool done = co_await test_one(self, *p2p::active(request));
    all_done = all_done && done;
  }
  co_return all_done;
}

inline Task<std::optional<Status>> test(Endpoint& self, Request& request) {
  const bool done = co_await test_each(self, {&request, 1});
  if (!done) co_return std::nullopt;
  co_return p2p::conclude(request);
}

inline Task<bool> test_all(Endpoint& self, std::span<Request> requests, std::span<Status> statuses) {
  const bool all_done = co_await test_each(self, requests);
  if (all_done) p2p::conclude_all(requests, statuses);
  co_return all_done;
}

/// Lists the requests that were seen done, then completes them.
inline void conclude_seen(std::span<Request> requests, std::vector<Completed>& completed) {
  completed.clear();
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const Pending* pending = p2p::active(requests[i]);
    if (pending != nullptr && pending->was_seen_done) completed.push_back({static_cast<int>(i), requests[i].status()});
  }
  p2p::complete_each(completed,
                     [&](const Completed& one) -> Request& { return requests[static_cast<std::size_t>(one.index)]; });
}

inline Task<> test_some(Endpoint& self, std::span<Request> requests, std::vector<Completed>& completed) {
  co_await test_each(self, requests);
  conclude_seen(requests, completed);
}

inline Task<> wait_some(Endpoint& self, std::span<Request> requests, std::vector<Completed>& completed) {
  const int first = co_await p2p::await_any(self.engine(), requests);
  if (first != Completed::none) p2p::active(requests[static_cast<std::size_t>(first)])->was_seen_done = true;
  co_await test_some(self, requests, completed);
}

inline bool has_only_detached_sends(std::span<const Request> requests) {
  for (const Request& request : requests) {
    const Pending* pending = p2p::active(request);
    if (pending != nullptr && !p2p::is_detached_send(*pending)) return false;
  }
  return true;
}

/// Its back-off grows whatever the options say.
inline Task<std::optional<Completed>> test_any(Endpoint& self, std::span<Request> requests) {
  if (!has_only_detached_sends(requests)) {
    const double cost = self.backoff().test_any * self.message_layer().config().costs.test;
    Waiter waiter{self.engine()};
    co_await waiter.delay(cost);
    const bool found = p2p::first_done(requests) != Completed::none;
    const bool must_yield = note_poll(self, self.backoff().test_any, found, cost);
    if (must_yield) co_await waiter.next_instant();
    if (!found) co_return std::nullopt;
  }
  co_return co_await p2p::wait_any(self.engine(), requests);
}

/// Probes once, or until it succeeds. A probe is a computation, so it competes with the host's other ranks.
/// Gives null on failure. With `reserves`, the message is taken out of matching.
inline Task<MessageState*> find_message(Port port, int source, int tag, bool until_found, bool reserves) {
  Endpoint& self = *port.self;
  MessageLayer& layer = self.message_layer();
  const InjectedCosts& costs = layer.config().costs;
  for (;;) {
    const double cost = multiplier(self, self.backoff().iprobe) * costs.iprobe * costs.iprobe_cpu_usage;
    co_await self.actor().compute(cost * layer.machine().processors().speed(self.host()), costs.iprobe_cpu_usage);
    MessageState* message = reserves ? layer.reserve(port, source, tag) : layer.peek(port, source, tag);
    if (note_poll(self, self.backoff().iprobe, message != nullptr, cost)) {
      Waiter waiter{self.engine()};
      co_await waiter.next_instant();
    }
    if (message != nullptr || !until_found) co_return message;
  }
}

inline Status status_of_message(const MessageState& message) {
  return {.source = message.envelope.source, .tag = message.envelope.tag, .bytes = message.bytes};
}

/// `Result` is Status for a probe that blocks, and an optional one otherwise.
template <class Result>
Task<Result> probe(Port port, int source, int tag) {
  if (source == proc_null) co_return Status{.source = proc_null};
  const MessageState* message = co_await find_message(port, source, tag, std::is_same_v<Result, Status>, false);
  if (message == nullptr) co_return Result{};
  co_return status_of_message(*message);
}

}  // namespace detail
}  // namespace smpisim
