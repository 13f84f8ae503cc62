// Matches sends with receives, and runs the eager, detached and rendezvous protocols. Nothing here blocks or costs
// time.
//
// A payload is copied once, when its send and its receive meet: neither rank may look at its buffer before its request
// completes. Only a send that is completed or let go before then needs a second copy; see also `note_immediate`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "smpisim/base/attachments.hpp"
#include "smpisim/config/config.hpp"
#include "smpisim/flow/machine.hpp"
#include "smpisim/p2p/held_sends.hpp"
#include "smpisim/p2p/message_state.hpp"
#include "smpisim/p2p/resends.hpp"

namespace smpisim {

class MessageLayer {
 public:
  MessageLayer(Machine& machine, const Config& config)
      : machine_{machine},
        config_{config},
        eager_below_{config.protocol.eager_below},
        detached_below_{config.protocol.detached_below},
        has_collective_costs_{config.collective_costs != CollectiveCosts{}},
        held_{config.protocol.backlog_bytes, news_} {
    machine.platform().shared_extension<detail::OverheadTables>().global = config.protocol;
    if (!config.protocol.resend_factor.empty()) resends_ = &shared<detail::Resends>(config.protocol.resend_factor);
  }

  [[nodiscard]] Machine& machine() const { return machine_; }
  [[nodiscard]] Engine& engine() const { return machine_.engine(); }
  [[nodiscard]] detail::Pool& pool() const { return engine().pool(); }
  [[nodiscard]] const Config& config() const { return config_; }
  [[nodiscard]] bool has_collective_costs() const { return has_collective_costs_; }

  [[nodiscard]] Endpoint& endpoint(RankId id) const { return *endpoints_[id]; }
  [[nodiscard]] RankId endpoint_count() const { return static_cast<RankId>(endpoints_.size()); }
  void add_endpoint(Endpoint& endpoint) { endpoints_.push_back(&endpoint); }

  [[nodiscard]] std::uint32_t new_context_id() { return context_ids_++; }

  /// A new intra-communicator, which lives as long as the simulation.
  Context& add_context(const Group& group) {
    return *contexts_.emplace_back(std::make_unique<Context>(new_context_id(), group, group));
  }

  /// The simulation's one T, for the layers above.
  template <class T, class... Arguments>
  T& shared(Arguments&&... arguments) {
    return attachments_.get<T>(arguments...);
  }

  void add_filter(BufferFilter& filter) { filters_.push_back(&filter); }

  /// Null unless an observer has an interest in messages.
  [[nodiscard]] MessageListener* listener() const { return listener_; }
  void set_listener(MessageListener* listener) { listener_ = listener; }

  /// Null until a rank polls.
  [[nodiscard]] NewsListener* news_listener() const { return news_; }
  void set_news_listener(NewsListener& listener) { news_ = &listener; }
  void tell(const Endpoint& rank, bool is_new_message = false) const {
    if (news_ != nullptr) [[unlikely]] {
      news_->on_news(rank.id(), is_new_message);
    }
  }

  /// `rank` waits inside MPI, and so takes in whatever is sent to it.
  void note_waiting(const Endpoint& rank) {
    if (!held_.empty()) [[unlikely]] {
      held_.release(rank.id());
    }
  }
  /// For when nothing else can happen. Returns whether any send was held.
  bool release_held_sends() { return held_.release_all(); }

  /// The bytes of the rank's buffered sends that are too large to leave before they are matched, and are not yet.
  [[nodiscard]] std::size_t buffered_bytes(RankId rank) const { return rank < buffered_.size() ? buffered_[rank] : 0; }

  /// Real MPIs take the data of a small non-blocking send at once, and existing programs rely on that by mistake.
  void take_data_when_posted() { takes_data_ = true; }
  void note_immediate(SendSide& send) {
    MessageState& message = MessageState::of(send);
    if (takes_data_ && message.is_detached && !message.is_matched && !send.is_internal) stash(message);
  }

  /// The actors that are no ranks and have not finished. While there is one, anything may still happen.
  [[nodiscard]] std::size_t& other_actors() { return other_actors_; }

  [[nodiscard]] std::uint64_t messages_sent() const { return messages_sent_; }
  [[nodiscard]] std::uint64_t messages_arrived() const { return messages_arrived_; }
  [[nodiscard]] std::uint64_t messages_in_flight() const { return messages_started_ - messages_arrived_; }

  /// Whether such a send completes as soon as it is posted.
  [[nodiscard]] bool is_detached(std::size_t bytes, SendMode mode) const {
    return mode == SendMode::buffered || (mode != SendMode::synchronous && bytes < detached_below_);
  }

  /// The caller holds the result, and must `release` it.
  SendSide& post_send(const Port& from, ConstBuffer data, int destination, int tag, SendMode mode) {
    if (destination == proc_null) [[unlikely]] {
      return post_void<SendSide>(from);
    }
    Endpoint& receiver = endpoint(from.context->peers[destination]);
    const Envelope envelope{from.channel, from.rank, tag};
    const std::uint32_t found = receiver.receives_.find(envelope);
    const bool is_awaited = found != none;
    MessageState& message = is_awaited ? receiver.receives_.take(found, pool()) : make_message(from, &receiver);
    const Buffer payload = detail::writable(data);  // only ever read
    address(message, *from.self, envelope, data.bytes(), mode);
    if (is_awaited) {
      match(message, payload, message.buffer);
    } else {
      message.buffer = payload;
      queue(message);
    }
    if (!message.is_detached) note_waiting(*from.self);
    return message;
  }

  ReceiveSide& post_receive(const Port& at, Buffer room, int source, int tag) {
    if (source == proc_null) [[unlikely]] {
      return post_void<ReceiveSide>(at);
    }
    const Envelope pattern{at.channel, source, tag};
    const std::uint32_t found = find_message(*at.self, pattern);
    if (found != none) return receive_message(take_message(*at.self, found), room, pattern);
    MessageState& message = make_message(at, at.self);
    message.envelope = pattern;
    message.buffer = room;
    expect(message, room, pattern);
    at.self->receives_.push(pattern, message, pool());
    note_waiting(*at.self);
    return message;
  }

  /// The message that a receive posted now would get, if any.
  MessageState* peek(const Port& at, int source, int tag) {
    const std::uint32_t found = find_message(*at.self, {at.channel, source, tag});
    return found == none ? nullptr : at.self->messages_[found].message;
  }

  /// Like `peek`, but only `receive_message` can then get the message.
  MessageState* reserve(const Port& at, int source, int tag) {
    const std::uint32_t found = find_message(*at.self, {at.channel, source, tag});
    if (found == none) return nullptr;
    MessageState& message = take_message(*at.self, found);
    message.is_probed = true;
    return &message;
  }

  ReceiveSide& receive_message(MessageState& message, Buffer room, const Envelope& pattern) {
    expect(message, room, pattern);
    match(message, message.buffer, room);
    return message;
  }

  /// A payload-free message that starts at once and needs no matching, as for one-sided calls. Its receive is done
  /// on arrival and costs no overhead.
  OneSidedMessage& post_one_sided(const Port& from, Endpoint& to, std::size_t bytes) {
    auto& message = make_message<OneSidedMessage>(from, &to);
    message.is_one_sided = true;
    address(message, *from.self, {from.internal().channel, from.rank, 0}, bytes, SendMode::buffered);
    message.is_eager = false;
    receive_message(message, phantom<std::byte>(bytes), message.envelope).overhead = 0;
    release(message.send());
    return message;
  }

  /// Finishes a send or a receive as cancelled, unless it is matched.
  void cancel(Pending& side) {
    MessageState& message = MessageState::of(side);
    if (message.is_matched || message.is_cancelled || message.is_probed || message.destination == nullptr) return;
    message.is_cancelled = true;
    if (side.kind == Pending::Kind::receive) {
      message.destination->receives_.remove(message, pool());
    } else {
      message.destination->messages_.remove(message, pool());
      note_unqueued(message);
    }
    if (message.is_stashed) pool().deallocate(message.buffer.data(), message.bytes);
    if (listener_ != nullptr) listener_->on_cancel(message);
    side.finish();
    if (!message.is_eager || message.has_arrived) let_go(message);
  }

  /// Ends a request's hold. The message goes on, but only a receive goes on using its buffer.
  void release(Pending& side) {
    if (listener_ != nullptr) listener_->on_release(side);
    MessageState& message = MessageState::of(side);
    if (side.kind == Pending::Kind::send && !message.is_matched) stash(message);
    let_go(message);
  }

  /// Ends a request's hold without touching its buffer, which may be gone.
  void abandon(Pending& side) {
    MessageState& message = MessageState::of(side);
    side.waiter = nullptr;
    if (side.kind == Pending::Kind::receive) {
      cancel(side);
    } else if (!message.is_matched && !message.is_stashed) {
      message.is_lost = !message.buffer.is_phantom();
      message.buffer = message.buffer.with_data(nullptr);
    }
    release(side);
  }

  /// Whether a temporary buffer lies where an earlier one did is up to the allocator, and must change no time.
  void note_temporary(const Endpoint& owner, Buffer buffer) const {
    if (resends_ != nullptr && !buffer.is_phantom()) [[unlikely]] {
      resends_->note_write(owner.id(), buffer, buffer.bytes());
    }
  }

  /// `buffer` as it must be used to reach the memory of `owner` now.
  [[nodiscard]] Buffer locate(const Endpoint& owner, Buffer buffer) const {
    for (BufferFilter* filter : filters_) buffer = buffer.is_phantom() ? buffer : filter->locate(owner.id(), buffer);
    return buffer;
  }

 private:
  static constexpr std::uint32_t none = detail::MatchIndex::none;

  template <class State = MessageState>
  State& make_message(const Port& port, Endpoint* destination) {
    auto& message = pool().make<State>();
    message.context = port.context;
    ++port.context->holds;
    message.destination = destination;
    message.holders = 1;
    return message;
  }

  template <class Side>
  [[gnu::noinline]] Side& post_void(const Port& port) {
    MessageState& message = make_message(port, nullptr);
    message.envelope = {port.channel, proc_null, any_tag};
    message.is_matched = message.is_detached = true;
    Side& side = message;
    side.owner = port.self;
    side.is_internal = message.envelope.is_internal();
    side.done = true;
    return side;
  }

  void address(MessageState& message, Endpoint& sender, const Envelope& envelope, std::size_t bytes, SendMode mode) {
    ++messages_sent_;
    ++message.holders;
    message.envelope = envelope;
    message.bytes = bytes;
    message.mode = mode;
    message.is_detached = is_detached(bytes, mode);
    message.is_eager = mode != SendMode::synchronous && bytes < eager_below_;
    message.send().owner = &sender;
    message.send().is_internal = envelope.is_internal();
    message.send().done = message.is_detached;
    if (listener_ != nullptr) listener_->on_send_posted(message);
  }

  void expect(MessageState& message, Buffer room, const Envelope& pattern) {
    ++message.holders;
    message.room = room.bytes();
    message.receive().owner = message.destination;
    message.receive().is_internal = pattern.is_internal();
    if (listener_ != nullptr) listener_->on_receive_posted(message, pattern);
  }

  /// Among each sender's earliest fitting message, the earliest eager one, else the earliest.
  static std::uint32_t find_message(Endpoint& receiver, const Envelope& pattern) {
    const std::uint32_t earliest = receiver.messages_.find(pattern);
    if (receiver.eager_messages_ == 0 || pattern.source != any_source || earliest == none) return earliest;
    return receiver.messages_[earliest].message->is_eager ? earliest : find_eager(receiver, pattern, earliest);
  }

  [[gnu::noinline]] static std::uint32_t find_eager(Endpoint& receiver, const Envelope& pattern,
                                                    std::uint32_t earliest) {
    auto& messages = receiver.messages_;
    for (std::uint32_t at = earliest; at != none; at = messages.scan(pattern, at + 1)) {
      if (!messages[at].message->is_eager) continue;
      if (messages.find({pattern.channel, messages[at].envelope.source, pattern.tag}) == at) return at;
    }
    return earliest;
  }

  MessageState& take_message(Endpoint& receiver, std::uint32_t position) {
    MessageState& message = receiver.messages_.take(position, pool());
    note_unqueued(message);
    return message;
  }

  void queue(MessageState& message) {
    Endpoint& receiver = *message.destination;
    if (message.is_detached) held_.hold_if_far_ahead(message);
    if (takes_buffer_room(message)) [[unlikely]] {
      buffered_.resize(endpoints_.size());
      buffered_[message.send().owner->id()] += message.bytes;
    }
    receiver.messages_.push(message.envelope, message, pool());
    receiver.eager_messages_ += message.is_eager ? 1 : 0;
    if (message.is_eager) dispatch(message);
    tell(receiver, true);
  }

  void note_unqueued(MessageState& message) {
    message.destination->eager_messages_ -= message.is_eager ? 1 : 0;
    if (takes_buffer_room(message)) [[unlikely]] {
      buffered_[message.send().owner->id()] -= message.bytes;
    }
    if (!held_.empty()) [[unlikely]] {
      held_.make_room(message);
    }
  }

  [[nodiscard]] bool takes_buffer_room(const MessageState& message) const {
    return message.mode == SendMode::buffered && message.bytes >= detached_below_;
  }

  void match(MessageState& message, Buffer payload, Buffer room) {
    double speed_up = 1;
    if (!payload.is_phantom()) {
      if (!room.is_phantom()) {
        if (resends_ != nullptr) [[unlikely]] {
          speed_up = weigh_resend(message, payload, room);
        }
        carry(message.is_stashed ? payload : locate(*message.send().owner, payload),
              locate(*message.destination, room));
      }
      if (message.is_stashed) pool().deallocate(payload.data(), message.bytes);
    }
    message.is_matched = true;
    if (message.is_detached) message.receive().overhead = message.destination->receive_overhead(message.bytes);
    if (listener_ != nullptr) listener_->on_match(message);
    if (!message.has_left) {
      dispatch(message, speed_up);
    } else if (message.has_arrived) {
      deliver(message);
    }
  }

  [[gnu::noinline]] double weigh_resend(const MessageState& message, Buffer payload, Buffer room) {
    resends_->note_write(message.destination->id(), room, message.bytes);
    if (message.send().owner->last_call().type->has(call_traits::rewrites)) return 1;
    return resends_->speed_up(message, payload, message.is_stashed ? payload : locate(*message.send().owner, payload));
  }

  void carry(Buffer from, Buffer to) const {
    for (BufferFilter* filter : filters_) {
      if (filter->copy_in_part(from, to)) return;
    }
    copy(from, to);
  }

  [[gnu::noinline]] void stash(MessageState& message) {
    if (message.is_cancelled || message.is_stashed || message.bytes == 0) return;
    const Buffer payload = locate(*message.send().owner, message.buffer);
    message.is_stashed = !payload.is_phantom();
    message.buffer = raw_bytes(message.is_stashed ? pool().allocate(message.bytes) : nullptr, message.bytes);
    copy(payload, message.buffer);
  }

  void dispatch(MessageState& message, double speed_up = 1) {
    message.fire = [](Callback& arrived) {
      auto& self = static_cast<MessageState&>(arrived);
      self.destination->message_layer().arrive(self);
    };
    const HostId from = message.send().owner->host().id();
    const HostId to = message.destination->host().id();
    if (speed_up == 1) [[likely]] {
      machine_.network().start(from, to, message.bytes, message);
    } else {
      machine_.network().start_faster(from, to, message.bytes, message, speed_up);
    }
    message.has_left = true;
    ++messages_started_;
    if (listener_ != nullptr) listener_->on_transfer_begin(message);
  }

  void arrive(MessageState& message) {
    if (message.is_one_sided) [[unlikely]] {
      if (Callback* callback = static_cast<OneSidedMessage&>(message).on_arrival) callback->fire(*callback);
    }
    ++messages_arrived_;
    message.has_arrived = true;
    if (listener_ != nullptr) listener_->on_transfer_end(message);
    if (message.is_matched) {
      deliver(message);
    } else if (message.is_cancelled) {
      let_go(message);
    }
  }

  void deliver(MessageState& message) {
    tell(*message.destination);
    if (!message.is_detached) tell(*message.send().owner);
    message.receive().finish();
    message.send().finish();
    let_go(message);
  }

  void let_go(MessageState& message) {
    if (--message.holders != 0) return;
    if (listener_ != nullptr) listener_->on_message_end(message);
    --message.context->holds;
    pool().deallocate(&message, message.is_one_sided ? sizeof(OneSidedMessage) : sizeof(MessageState));
  }

  Machine& machine_;
  const Config& config_;
  MessageListener* listener_ = nullptr;
  std::size_t eager_below_;
  std::size_t detached_below_;
  bool has_collective_costs_;
  bool takes_data_ = false;
  NewsListener* news_ = nullptr;
  detail::HeldSends held_;
  std::vector<std::size_t> buffered_;
  std::size_t other_actors_ = 0;
  std::uint64_t messages_sent_ = 0;
  std::uint64_t messages_started_ = 0;
  std::uint64_t messages_arrived_ = 0;
  std::uint32_t context_ids_ = 0;
  detail::Resends* resends_ = nullptr;
  std::vector<Endpoint*> endpoints_;

  std::vector<BufferFilter*> filters_;
  std::vector<std::unique_ptr<Context>> contexts_;
  Attachments attachments_;
};

}  // namespace smpisim
