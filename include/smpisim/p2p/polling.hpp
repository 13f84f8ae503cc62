// The test and probe families. A poll takes its time first, and then looks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "smpisim/p2p/messaging.hpp"
#include "smpisim/p2p/poll_watch.hpp"
#include "smpisim/p2p/spin_watch.hpp"

namespace smpisim {

namespace detail {

inline const InjectedCosts& costs_of(const Endpoint& self) { return self.message_layer().config().costs; }

inline double multiplier(const Endpoint& self, std::uint32_t backoff) { return costs_of(self).grow ? backoff : 1; }

/// The seconds of a poll, which `waiter` is to delay for.
inline double begin_poll(Endpoint& self, double cost, Waiter& waiter) {
  return costs_of(self).like_waits ? SpinWatch::of(self.message_layer()).begin_poll(self, cost, waiter) : cost;
}

/// Counts a poll towards its back-off. Returns whether the caller must let the others run, since its polls are free.
inline bool end_poll(Endpoint& self, std::uint32_t& backoff, bool succeeded, double cost) {
  constexpr std::uint32_t free_polls = 64;
  backoff = succeeded ? 1 : std::max(backoff, backoff + 1);
  bool repeats = false;
  if (costs_of(self).like_waits) {
    SpinWatch& watch = SpinWatch::of(self.message_layer());
    watch.end_poll(self, succeeded);
    repeats = watch.spin_of(self.id()).repeats && !watch.spin_of(self.id()).reads_clock();
  }
  if (!succeeded) note_failed_poll(self, repeats);
  return cost <= 0 && backoff > free_polls;
}

inline Task<> note_repetition(Endpoint& self) {
  SpinWatch::of(self.message_layer()).note_repetition(self.id());
  co_return;
}

/// Says that the rank's loop of polls repeats itself exactly. It is a call, so that a recording has it.
inline Task<> announce_spin(Endpoint& self, Location where) {
  return self.boundary().call(Call{calls::spin, where}, note_repetition(self));
}

/// One MPI_Test, without completing the request. Its overhead is charged once.
inline Task<bool> test_one(Endpoint& self, Pending& pending) {
  if (pending.was_seen_done) co_return true;
  const double cost = multiplier(self, self.backoff().test) * costs_of(self).test;
  Waiter waiter{self.engine()};
  co_await waiter.delay(begin_poll(self, cost, waiter));
  const bool done = pending.was_seen_done = pending.done;
  const bool must_yield = end_poll(self, self.backoff().test, done, cost);
  if (must_yield) co_await waiter.next_instant();
  if (done) co_await waiter.delay(std::exchange(pending.overhead, 0));
  co_return done;
}

inline Pending* unseen(const Request& request) {
  Pending* const pending = p2p::active(request);
  return pending != nullptr && !pending->was_seen_done ? pending : nullptr;
}

/// Tests each active request, and returns whether all are done. Under `like_waits`, one poll looks at all of them.
inline Task<bool> test_each(Endpoint& self, std::span<Request> requests) {
  bool all_done = true;
  bool has_polled = false;
  for (const Request& request : requests) {
    Pending* const pending = unseen(request);
    if (pending == nullptr) continue;
    if (!std::exchange(has_polled, costs_of(self).like_waits)) {
      co_await test_one(self, *pending);
    } else if (pending->done) {
      pending->was_seen_done = true;
      self.message_layer().tell(self);
      Waiter waiter{self.engine()};
      co_await waiter.delay(std::exchange(pending->overhead, 0));
    }
    all_done = all_done && pending->was_seen_done;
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

/// As in SimGrid, its back-off grows even without `grow`, unless polls are like waits.
inline Task<std::optional<Completed>> test_any(Endpoint& self, std::span<Request> requests) {
  if (!has_only_detached_sends(requests)) {
    const std::uint32_t backoff = self.backoff().test_any;
    const double cost = (costs_of(self).like_waits ? multiplier(self, backoff) : backoff) * costs_of(self).test;
    Waiter waiter{self.engine()};
    co_await waiter.delay(begin_poll(self, cost, waiter));
    const bool found = p2p::first_done(requests) != Completed::none;
    const bool must_yield = end_poll(self, self.backoff().test_any, found, cost);
    if (must_yield) co_await waiter.next_instant();
    if (!found) co_return std::nullopt;
  }
  co_return co_await p2p::wait_any(self.engine(), requests);
}

/// Probes once, or until it succeeds. Gives null on failure. With `reserves`, the message is taken out of matching.
/// Unless polls are like waits, a probe is a computation, and competes with the host's other ranks.
inline Task<MessageState*> find_message(Port port, int source, int tag, bool until_found, bool reserves) {
  Endpoint& self = *port.self;
  MessageLayer& layer = self.message_layer();
  const InjectedCosts& costs = costs_of(self);
  const auto look = [&] { return reserves ? layer.reserve(port, source, tag) : layer.peek(port, source, tag); };
  Waiter waiter{self.engine()};
  for (;;) {
    const double cost = multiplier(self, self.backoff().iprobe) * costs.iprobe * costs.iprobe_cpu_usage;
    if (costs.like_waits) {
      co_await waiter.delay(begin_poll(self, cost, waiter));
    } else {
      co_await self.actor().compute(cost * layer.machine().processors().speed(self.host()), costs.iprobe_cpu_usage);
    }
    MessageState* message = look();
    while (message == nullptr && until_found && costs.like_waits) {
      Operation posting;
      SpinWatch::of(layer).await_message(self.id(), posting);
      layer.note_waiting(self);
      co_await waiter.until_done(posting);
      message = look();
    }
    if (end_poll(self, self.backoff().iprobe, message != nullptr, cost)) co_await waiter.next_instant();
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
