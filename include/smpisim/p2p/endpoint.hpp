// An actor that sends and receives messages, and its place in a communicator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "smpisim/base/attachments.hpp"
#include "smpisim/flow/actor.hpp"
#include "smpisim/p2p/envelope.hpp"
#include "smpisim/p2p/group.hpp"
#include "smpisim/p2p/match_queue.hpp"
#include "smpisim/p2p/overheads.hpp"

namespace smpisim {

class PostOffice;

class Endpoint : public Actor {
 public:
  Endpoint(Machine& machine, const Host& host, RankId id) : Actor{machine, host, id, Kind::rank} { move_to(host); }

  [[nodiscard]] inline PostOffice& post_office() const;

  /// The new host's overheads apply from now on.
  void move_to(const Host& host) {
    Actor::move_to(host);
    overheads_ = Overheads{host}.are_free() ? nullptr : &host.extension<Overheads>();
  }

  [[nodiscard]] double send_overhead(std::size_t bytes) const { return overheads_ ? overheads_->send(bytes) : 0; }
  [[nodiscard]] double isend_overhead(std::size_t bytes) const { return overheads_ ? overheads_->isend(bytes) : 0; }
  [[nodiscard]] double receive_overhead(std::size_t bytes) const { return overheads_ ? overheads_->receive(bytes) : 0; }

  [[nodiscard]] const auto& unmatched_messages() const { return messages_; }
  [[nodiscard]] const auto& unmatched_receives() const { return receives_; }

 private:
  friend class PostOffice;

  std::uint32_t eager_messages_ = 0;      // among the unmatched ones
  const Overheads* overheads_ = nullptr;  // null where they are all free, which saves the host its extension
  detail::MatchQueue<detail::Queued::messages> messages_;
  detail::MatchQueue<detail::Queued::receives> receives_;
};

/// What all members of one communicator share.
struct Context {
  Context(std::uint32_t number, Group members, Group addressed)
      : id{number}, group{std::move(members)}, peers{std::move(addressed)} {}

  [[nodiscard]] bool is_inter() const { return group[0] != peers[0]; }

  std::uint32_t id;  ///< the two sides of an inter-communicator have a Context each, with one id
  /// Messages, persistent requests and ContextHolds that refer to it. A freed communicator is kept until there is none.
  mutable std::uint32_t holds = 0;
  Group group;
  Group peers;               ///< whom a source or destination names: `group` again, or the remote group
  Context* local = nullptr;  ///< of an inter-communicator only: a private intra-communicator of `group`
  Attachments attachments;
};

/// Lets a task go on using a communicator that the program frees meanwhile.
class ContextHold {
 public:
  explicit ContextHold(const Context& context) : context_{context} { ++context_.holds; }
  ContextHold(const ContextHold&) = delete;
  ContextHold& operator=(const ContextHold&) = delete;
  ~ContextHold() { --context_.holds; }

 private:
  const Context& context_;
};

/// One rank's place in a communicator, on one of its two channels.
struct Port {
  static Port of(Endpoint& self, Context& context, int rank) { return {&self, &context, rank, 2 * context.id}; }

  /// The same place on the channel of collectives.
  [[nodiscard]] Port internal() const { return {self, context, rank, channel | 1U}; }

  Endpoint* self = nullptr;
  Context* context = nullptr;
  int rank = 0;
  std::uint32_t channel = 0;
};

}  // namespace smpisim
