// Matches sends with receives, and runs the eager, detached and rendezvous protocols. Nothing here blocks or costs
// time.
//
// A payload is copied once, when its send and its receive meet: neither rank may look at its buffer before its request
// completes. Only a send that is completed or let go before then needs a second copy.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "smpisim/base/attachments.hpp"
#include "smpisim/flow/machine.hpp"
#include "smpisim/p2p/protocol_config.hpp"
#include "smpisim/p2p/resends.hpp"
#include "smpisim/p2p/transfer.hpp"

namespace smpisim {

class PostOffice : public Machine {
 public:
  PostOffice(Platform platform, const NetworkConfig& network, const ProtocolConfig& protocol, double precision,
             double speed_scale)
      : Machine{std::move(platform), network, precision, speed_scale},
        eager_below_{protocol.eager_below},
        detached_below_{protocol.detached_below} {
    this->platform().shared_extension<OverheadTables>().global = protocol;
    if (!protocol.resend_factor.empty()) resends_ = std::make_unique<detail::Resends>(protocol.resend_factor);
  }

  [[nodiscard]] Endpoint& endpoint(RankId id) const { return *endpoints_[id]; }
  [[nodiscard]] RankId endpoint_count() const { return static_cast<RankId>(endpoints_.size()); }
  void add_endpoint(Endpoint& endpoint) { endpoints_.push_back(&endpoint); }

  [[nodiscard]] std::uint32_t new_context_id() { return context_ids_++; }

  /// A new intra-communicator, which lives as long as the simulation.
  Context& add_context(const Group& group) {
    return *contexts_.emplace_back(std::make_unique<Context>(new_context_id(), group, group));
  }

  /// The simulation's one T, for the layers above.
  template <class T>
  T& shared() {
    return attachments_.get<T>();
  }

  void add_observer(MessageObserver& observer) { observers_.push_back(&observer); }
  void add_filter(BufferFilter& filter) { filters_.push_back(&filter); }

  template <class... Parameters, class... Arguments>
  void notify(void (MessageObserver::*event)(Parameters...), Arguments&&... arguments) const {
    for (MessageObserver* observer : observers_) (observer->*event)(arguments...);
  }

  /// How an error message says who it is about. The layer that knows of calls adds the rank's own.
  std::string (*whereabouts)(const Endpoint&) = [](const Endpoint& rank) { return rank.name(); };

  /// Whether a rank is in a call that writes what it sends, even if the values are those of last time.
  bool (*rewrites_payloads)(const Endpoint&) = [](const Endpoint&) { return false; };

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
    Transfer& transfer = is_awaited ? receiver.receives_.take(found, pool()) : make_transfer(from, &receiver);
    const Buffer payload = data.with_data(const_cast<void*>(data.data()));  // only ever read
    address(transfer, *from.self, envelope, data.bytes(), mode);
    if (is_awaited) {
      match(transfer, payload, transfer.buffer);
    } else {
      transfer.buffer = payload;
      receiver.messages_.push(envelope, transfer, pool());
      receiver.eager_messages_ += transfer.is_eager ? 1 : 0;
      if (transfer.is_eager) dispatch(transfer);
    }
    return transfer;
  }

  ReceiveSide& post_receive(const Port& at, Buffer room, int source, int tag) {
    if (source == proc_null) [[unlikely]] {
      return post_void<ReceiveSide>(at);
    }
    const Envelope pattern{at.channel, source, tag};
    const std::uint32_t found = find_message(*at.self, pattern);
    if (found != none) return receive_message(take_message(*at.self, found), room, pattern);
    Transfer& transfer = make_transfer(at, at.self);
    transfer.envelope = pattern;
    transfer.buffer = room;
    expect(transfer, room, pattern);
    at.self->receives_.push(pattern, transfer, pool());
    return transfer;
  }

  /// The message that a receive posted now would get, if any.
  const Transfer* peek(const Port& at, int source, int tag) {
    const std::uint32_t found = find_message(*at.self, {at.channel, source, tag});
    return found == none ? nullptr : at.self->messages_[found].transfer;
  }

  /// Like `peek`, but only `receive_message` can then get the message.
  Transfer* reserve(const Port& at, int source, int tag) {
    const std::uint32_t found = find_message(*at.self, {at.channel, source, tag});
    if (found == none) return nullptr;
    Transfer& transfer = take_message(*at.self, found);
    transfer.is_probed = true;
    return &transfer;
  }

  ReceiveSide& receive_message(Transfer& transfer, Buffer room, const Envelope& pattern) {
    expect(transfer, room, pattern);
    match(transfer, transfer.buffer, room);
    return transfer;
  }

  /// A payload-free message that starts at once and needs no matching, as for one-sided calls. Its receive is done
  /// on arrival and costs no fee.
  ReceiveSide& post_one_sided(const Port& from, Endpoint& to, std::size_t bytes) {
    Transfer& transfer = make_transfer(from.internal(), &to);
    address(transfer, *from.self, {from.internal().channel, from.rank, 0}, bytes, SendMode::buffered);
    transfer.is_eager = false;
    receive_message(transfer, phantom<std::byte>(bytes), transfer.envelope).fee = 0;
    release(transfer.send());
    return transfer;
  }

  /// Finishes a send or a receive as cancelled, unless it is matched.
  void cancel(Pending& side) {
    Transfer& transfer = Transfer::of(side);
    if (transfer.is_matched || transfer.is_cancelled || transfer.is_probed || transfer.destination == nullptr) return;
    transfer.is_cancelled = true;
    if (side.kind == Pending::Kind::receive) {
      transfer.destination->receives_.remove(transfer, pool());
    } else {
      transfer.destination->messages_.remove(transfer, pool());
      transfer.destination->eager_messages_ -= transfer.is_eager ? 1 : 0;
    }
    side.finish();
    if (!transfer.is_eager || transfer.has_arrived) let_go(transfer);
  }

  /// Ends a request's hold. The message goes on, but only a receive goes on using its buffer.
  void release(Pending& side) {
    notify(&MessageObserver::on_release, side);
    Transfer& transfer = Transfer::of(side);
    if (side.kind == Pending::Kind::send && !transfer.is_matched) stash(transfer);
    let_go(transfer);
  }

  /// Ends a request's hold without touching its buffer, which may be gone.
  void abandon(Pending& side) {
    Transfer& transfer = Transfer::of(side);
    side.waiter = nullptr;
    if (side.kind == Pending::Kind::receive) {
      cancel(side);
    } else if (!transfer.is_matched) {
      transfer.is_lost = !transfer.buffer.is_phantom();
      transfer.buffer = transfer.buffer.with_data(nullptr);
    }
    release(side);
  }

  /// `buffer` as it must be used to reach the memory of `owner` now.
  [[nodiscard]] Buffer locate(const Endpoint& owner, Buffer buffer) const {
    for (BufferFilter* filter : filters_) buffer = buffer.is_phantom() ? buffer : filter->locate(owner.id(), buffer);
    return buffer;
  }

 private:
  static constexpr std::uint32_t none = detail::MatchIndex::none;

  Transfer& make_transfer(const Port& port, Endpoint* destination) {
    auto& transfer = pool().make<Transfer>();
    transfer.context = port.context;
    ++port.context->holds;
    transfer.destination = destination;
    transfer.holders = 1;
    return transfer;
  }

  template <class Side>
  [[gnu::noinline]] Side& post_void(const Port& port) {
    Transfer& transfer = make_transfer(port, nullptr);
    transfer.envelope = {port.channel, proc_null, any_tag};
    transfer.is_matched = transfer.is_detached = true;
    Side& side = transfer;
    side.owner = port.self;
    side.is_internal = transfer.envelope.is_internal();
    side.done = true;
    return side;
  }

  void address(Transfer& transfer, Endpoint& sender, const Envelope& envelope, std::size_t bytes, SendMode mode) {
    ++messages_sent_;
    ++transfer.holders;
    transfer.envelope = envelope;
    transfer.bytes = bytes;
    transfer.mode = mode;
    transfer.is_detached = is_detached(bytes, mode);
    transfer.is_eager = mode != SendMode::synchronous && bytes < eager_below_;
    transfer.send().owner = &sender;
    transfer.send().is_internal = envelope.is_internal();
    transfer.send().done = transfer.is_detached;
    notify(&MessageObserver::on_send_posted, transfer);
  }

  void expect(Transfer& transfer, Buffer room, const Envelope& pattern) {
    ++transfer.holders;
    transfer.room = room.bytes();
    transfer.receive().owner = transfer.destination;
    transfer.receive().is_internal = pattern.is_internal();
    notify(&MessageObserver::on_receive_posted, transfer, pattern);
  }

  /// Among each sender's earliest fitting message, the earliest eager one, else the earliest.
  static std::uint32_t find_message(Endpoint& receiver, const Envelope& pattern) {
    const std::uint32_t earliest = receiver.messages_.find(pattern);
    if (receiver.eager_messages_ == 0 || pattern.source != any_source || earliest == none) return earliest;
    return receiver.messages_[earliest].transfer->is_eager ? earliest : find_eager(receiver, pattern, earliest);
  }

  [[gnu::noinline]] static std::uint32_t find_eager(Endpoint& receiver, const Envelope& pattern,
                                                    std::uint32_t earliest) {
    auto& messages = receiver.messages_;
    for (std::uint32_t at = earliest; at != none; at = messages.scan(pattern, at + 1)) {
      if (!messages[at].transfer->is_eager) continue;
      if (messages.find({pattern.channel, messages[at].envelope.source, pattern.tag}) == at) return at;
    }
    return earliest;
  }

  Transfer& take_message(Endpoint& receiver, std::uint32_t position) {
    Transfer& transfer = receiver.messages_.take(position, pool());
    receiver.eager_messages_ -= transfer.is_eager ? 1 : 0;
    return transfer;
  }

  void match(Transfer& transfer, Buffer payload, Buffer room) {
    const bool has_left = transfer.is_eager && transfer.fire != nullptr;
    double speed_up = 1;
    if (!payload.is_phantom()) {
      if (!room.is_phantom()) {
        if (resends_) [[unlikely]] {
          speed_up = weigh_resend(transfer, payload, room);
        }
        carry(transfer.is_stashed ? payload : locate(*transfer.send().owner, payload),
              locate(*transfer.destination, room));
      }
      if (transfer.is_stashed) pool().deallocate(payload.data(), transfer.bytes);
    }
    transfer.is_matched = true;
    if (transfer.is_detached) transfer.receive().fee = transfer.destination->receive_overhead(transfer.bytes);
    notify(&MessageObserver::on_match, transfer);
    if (!has_left) {
      dispatch(transfer, speed_up);
    } else if (transfer.has_arrived) {
      deliver(transfer);
    }
  }

  [[gnu::noinline]] double weigh_resend(const Transfer& transfer, Buffer payload, Buffer room) {
    resends_->note_receive(transfer, room);
    if (rewrites_payloads(*transfer.send().owner)) return 1;
    return resends_->speed_up(transfer, payload,
                              transfer.is_stashed ? payload : locate(*transfer.send().owner, payload));
  }

  void carry(Buffer from, Buffer to) const {
    for (BufferFilter* filter : filters_) {
      if (filter->copy_in_part(from, to)) return;
    }
    copy(from, to);
  }

  void stash(Transfer& transfer) {
    if (transfer.is_cancelled || transfer.bytes == 0) return;
    const Buffer payload = locate(*transfer.send().owner, transfer.buffer);
    transfer.is_stashed = !payload.is_phantom();
    transfer.buffer = raw_bytes(transfer.is_stashed ? pool().allocate(transfer.bytes) : nullptr, transfer.bytes);
    copy(payload, transfer.buffer);
  }

  void dispatch(Transfer& transfer, double speed_up = 1) {
    transfer.fire = [](Callback& arrived) {
      auto& self = static_cast<Transfer&>(arrived);
      self.destination->post_office().arrive(self);
    };
    const HostId from = transfer.send().owner->host().id();
    const HostId to = transfer.destination->host().id();
    if (speed_up == 1) [[likely]] {
      network().start(from, to, transfer.bytes, transfer);
    } else {
      network().start_faster(from, to, transfer.bytes, transfer, speed_up);
    }
    ++messages_started_;
    notify(&MessageObserver::on_transfer_begin, transfer, network());
  }

  void arrive(Transfer& transfer) {
    ++messages_arrived_;
    transfer.has_arrived = true;
    notify(&MessageObserver::on_transfer_end, transfer);
    if (transfer.is_matched) {
      deliver(transfer);
    } else if (transfer.is_cancelled) {
      let_go(transfer);
    }
  }

  void deliver(Transfer& transfer) {
    transfer.receive().finish();
    transfer.send().finish();
    let_go(transfer);
  }

  void let_go(Transfer& transfer) {
    if (--transfer.holders != 0) return;
    --transfer.context->holds;
    pool().destroy(transfer);
  }

  std::size_t eager_below_;
  std::size_t detached_below_;
  std::uint64_t messages_sent_ = 0;
  std::uint64_t messages_started_ = 0;
  std::uint64_t messages_arrived_ = 0;
  std::uint32_t context_ids_ = 0;
  std::unique_ptr<detail::Resends> resends_;
  std::vector<Endpoint*> endpoints_;
  std::vector<MessageObserver*> observers_;
  std::vector<BufferFilter*> filters_;
  std::vector<std::unique_ptr<Context>> contexts_;
  Attachments attachments_;
};

inline PostOffice& Endpoint::post_office() const { return static_cast<PostOffice&>(machine()); }

}  // namespace smpisim
