// The detached sends that do not complete at once, because their sender is far ahead of their receiver.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <map>

#include "smpisim/p2p/message_state.hpp"

namespace smpisim::detail {

/// A real MPI stops a sender whose small messages fill the path to a receiver. The receiver empties that path whenever
/// it waits inside MPI, so a held send never causes a deadlock.
class HeldSends {
 public:
  /// `limit` is smpisim/backlog-bytes.
  HeldSends(std::size_t limit, NewsListener* const& news) : limit_{limit == 0 ? SIZE_MAX : limit}, news_{news} {}

  [[nodiscard]] bool empty() const { return by_receiver_.empty(); }

  /// For a detached message that is about to join the unmatched ones.
  void hold_if_far_ahead(MessageState& message) {
    const auto& queued = message.destination->unmatched_messages();
    if (queued.size() * (std::min<std::size_t>(message.bytes, 1U << 30U) + header_bytes) >= limit_) [[unlikely]] {
      hold(message);
    }
  }

  /// A message leaves the unmatched ones, which makes room for one more.
  [[gnu::noinline]] void make_room(MessageState& message) {
    const auto found = by_receiver_.find(message.destination->id());
    if (found == by_receiver_.end()) return;
    std::deque<MessageState*>& held = found->second;
    const auto freed = message.is_detached && !message.send().done ? std::ranges::find(held, &message) : held.begin();
    finish(**freed);
    held.erase(freed);
    if (held.empty()) by_receiver_.erase(found);
  }

  [[gnu::noinline]] void release(RankId receiver) {
    const auto node = by_receiver_.extract(receiver);
    if (!node) return;
    for (MessageState* message : node.mapped()) finish(*message);
  }

  /// Returns whether there were any.
  bool release_all() {
    const bool had_some = !empty();
    while (!empty()) release(by_receiver_.begin()->first);
    return had_some;
  }

 private:
  static constexpr std::size_t header_bytes = 128;

  void finish(MessageState& message) const {
    if (news_ != nullptr) news_->on_news(message.send().owner->id(), false);
    message.send().finish();
  }

  /// The first message of each of many senders is no backlog.
  [[gnu::noinline]] void hold(MessageState& message) {
    const Endpoint& receiver = *message.destination;
    const MessageState* const previous = receiver.unmatched_messages().latest();
    if (message.mode == SendMode::buffered || message.send().owner == &receiver) return;
    if (!receiver.unmatched_receives().empty() || previous == nullptr) return;
    if (previous->send().owner != message.send().owner) return;
    message.send().done = false;
    by_receiver_[receiver.id()].push_back(&message);
  }

  std::size_t limit_;
  NewsListener* const& news_;
  std::map<RankId, std::deque<MessageState*>> by_receiver_;
};

}  // namespace smpisim::detail
