// The library's side of one rank: its call boundary, its overheads, and its unmatched messages and receives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "smpisim/call/boundary.hpp"
#include "smpisim/call/context.hpp"
#include "smpisim/flow/actor.hpp"
#include "smpisim/p2p/match_queue.hpp"
#include "smpisim/p2p/overheads.hpp"

namespace smpisim {

class MessageLayer;

class Endpoint {
 public:
  Endpoint(Actor& rank, MessageLayer& layer, detail::CallEnvironment& environment)
      : boundary_{rank, environment}, layer_{layer} {
    move_to(rank.host());
  }

  [[nodiscard]] Actor& actor() const { return boundary_.rank(); }
  [[nodiscard]] RankId id() const { return actor().id(); }
  [[nodiscard]] std::string name() const { return actor().name(); }
  [[nodiscard]] const Host& host() const { return actor().host(); }
  [[nodiscard]] Engine& engine() const { return actor().engine(); }
  [[nodiscard]] double now() const { return actor().now(); }

  [[nodiscard]] MessageLayer& message_layer() const { return layer_; }
  [[nodiscard]] detail::CallBoundary& boundary() { return boundary_; }
  [[nodiscard]] const CallSummary& last_call() const { return boundary_.last_call(); }

  /// The rank and its latest call, for an error.
  [[nodiscard]] std::string describe() const { return boundary_.describe(last_call()); }

  /// Throws a UsageError about that call.
  template <class... Parts>
  [[noreturn]] void reject(Misuse rule, Parts... parts) const {
    boundary_.reject(last_call(), rule, parts...);
  }

  /// The new host's overheads apply from now on.
  void move_to(const Host& host) {
    actor().move_to(host);
    overheads_ = Overheads{host}.are_free() ? nullptr : &host.extension<Overheads>();
  }

  [[nodiscard]] double send_overhead(std::size_t bytes) const { return overheads_ ? overheads_->send(bytes) : 0; }
  [[nodiscard]] double isend_overhead(std::size_t bytes) const { return overheads_ ? overheads_->isend(bytes) : 0; }
  [[nodiscard]] double receive_overhead(std::size_t bytes) const { return overheads_ ? overheads_->receive(bytes) : 0; }

  [[nodiscard]] const auto& unmatched_messages() const { return messages_; }
  [[nodiscard]] const auto& unmatched_receives() const { return receives_; }

  /// The failures in a row, plus one, of each kind of poll.
  struct Backoff {
    std::uint32_t test = 1;
    std::uint32_t test_any = 1;
    std::uint32_t iprobe = 1;
  };
  [[nodiscard]] Backoff& backoff() { return backoff_; }

 private:
  friend class MessageLayer;

  detail::CallBoundary boundary_;
  MessageLayer& layer_;
  const Overheads* overheads_ = nullptr;  // null where they are all free, which saves the host its extension
  std::uint32_t eager_messages_ = 0;      // among the unmatched ones
  Backoff backoff_;
  detail::MatchQueue<detail::Queued::messages> messages_;
  detail::MatchQueue<detail::Queued::receives> receives_;
};

/// One rank's place in a communicator, on one of its two channels.
struct Port {
  static Port of(Endpoint& self, Context& context, int rank) { return {&self, &context, rank, 2 * context.id}; }

  /// The same place on the channel of collectives.
  [[nodiscard]] Port internal() const { return {self, context, rank, channel | 1U}; }

  /// Whether the context, which is used again under another id, is no longer the one that this was made for.
  [[nodiscard]] bool is_stale() const { return context->id != channel / 2; }

  [[nodiscard]] detail::CallBoundary& boundary() const { return self->boundary(); }

  Endpoint* self = nullptr;
  Context* context = nullptr;
  int rank = 0;
  std::uint32_t channel = 0;
};

}  // namespace smpisim
