// Finds out whether a run would have finished had no standard send been buffered.
//
// A shadow of each rank goes through the same posts and waits, with the same matches but no clock, and its sends wait
// for their receives. What a shadow cannot do yet is queued; shadows that wait for one another are a deadlock. A wait
// that might have gone another way (a test, a wait for any, a wildcard source) is not reported, so it blocks nothing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "smpisim/base/slots.hpp"
#include "smpisim/base/wait_chains.hpp"
#include "smpisim/call/transfer.hpp"
#include "smpisim/trace/sites.hpp"

namespace smpisim::detail {

class BufferingCheck {
 public:
  using MessageId = std::uint32_t;
  enum class Side : std::uint8_t { send = 1, receive = 2 };

  struct Finding {
    RankId rank;
    RankId destination;
    int tag;
    std::size_t bytes;
    SiteId site;
    std::size_t cycle;
  };

  explicit BufferingCheck(RankId ranks) : shadows_(ranks), most_queued_{std::max(least_most_queued, 64UL * ranks)} {}

  [[nodiscard]] MessageId open() { return messages_.add(); }
  void close(MessageId message) {
    if (--messages_[message].holders == 0) messages_.free(message);
  }

  /// `in_order` is false for a background task, which goes on whatever its rank waits for.
  void post(RankId rank, MessageId message, Side side, bool in_order) {
    if (is_over_) return;
    if (in_order && shadows_[rank].first != 0) return queue(rank, {.message = message, .side = side, .is_post = true});
    mark_posted(message, side);
    if (!unblocked_.empty()) catch_up();
  }

  /// The rank could not have gone on without the other side of this transfer.
  void wait(RankId rank, MessageId message, Side other, Transfer& transfer, SiteId site) {
    if (is_over_ || (shadows_[rank].first == 0 && is_posted(message, other))) return;
    const bool is_send = other == Side::receive;
    queue(rank, {.bytes = transfer.bytes,
                 .message = message,
                 .peer = is_send ? transfer.destination->id() : transfer.sender->id(),
                 .tag = transfer.envelope.tag,
                 .site = site,
                 .side = other,
                 .was_buffered = is_send && transfer.is_detached});
  }

  /// Once the run has finished.
  std::optional<Finding> finding() {
    if (!is_over_) search(true);
    return finding_;
  }

 private:
  static constexpr std::size_t least_most_queued = 1U << 20U;

  struct Message {
    std::uint8_t posted = 0;  ///< its Sides
    std::uint8_t holders = 1;
    RankId waiter = 0;  ///< plus one; the side that is posted waits for the other, so there is one at most
  };

  struct Action {
    std::size_t bytes = 0;
    MessageId message = 0;
    std::uint32_t next = 0;
    RankId peer = 0;
    int tag = 0;
    SiteId site = 0;
    Side side = Side::send;
    bool is_post = false;
    bool was_buffered = false;
  };

  /// Its queue, which if not empty begins with a wait that blocks it.
  struct Shadow {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };

  [[nodiscard]] bool is_posted(MessageId message, Side side) const {
    return (messages_[message].posted & static_cast<std::uint8_t>(side)) != 0;
  }

  void mark_posted(MessageId id, Side side) {
    Message& message = messages_[id];
    message.posted |= static_cast<std::uint8_t>(side);
    if (message.waiter != 0) unblocked_.push_back(std::exchange(message.waiter, 0) - 1);
  }

  void queue(RankId rank, const Action& action) {
    const std::uint32_t slot = actions_.add();
    actions_[slot] = action;
    ++messages_[action.message].holders;
    Shadow& shadow = shadows_[rank];
    if (shadow.first == 0) messages_[action.message].waiter = rank + 1;
    (shadow.first == 0 ? shadow.first : actions_[shadow.last].next) = slot;
    shadow.last = slot;
    if (actions_.in_use() < next_search_) return;
    next_search_ *= 2;
    search(false);
    is_over_ = finding_.has_value() || actions_.in_use() >= most_queued_;
  }

  void catch_up() {
    while (!unblocked_.empty()) {
      const RankId rank = unblocked_.back();
      unblocked_.pop_back();
      for (std::uint32_t& first = shadows_[rank].first; first != 0;) {
        const Action& action = actions_[first];
        if (action.is_post) {
          mark_posted(action.message, action.side);
        } else if (!is_posted(action.message, action.side)) {
          messages_[action.message].waiter = rank + 1;
          break;
        }
        close(action.message);
        actions_.free(std::exchange(first, action.next));
      }
    }
  }

  /// Follows each blocked shadow to the one that it waits for. At the end, waiting for one that is free is fatal too.
  [[gnu::cold]] void search(bool is_end) {
    const auto is_blocked = [this](RankId rank) { return shadows_[rank].first != 0; };
    const auto awaited = [this](RankId rank) { return blocker(rank).peer; };
    for_each_wait_chain(static_cast<RankId>(shadows_.size()), is_blocked, awaited,
                        [&](RankId last, RankId next, bool is_cycle) {
                          if (is_cycle) note_cycle(next);
                          if (is_end && !is_blocked(next)) note(last, 0);
                          return finding_.has_value();
                        });
  }

  [[nodiscard]] const Action& blocker(RankId rank) const { return actions_[shadows_[rank].first]; }

  void note_cycle(RankId start) {
    std::size_t length = 1;
    for (RankId rank = blocker(start).peer; rank != start; rank = blocker(rank).peer) ++length;
    RankId rank = start;
    for (std::size_t i = 0; i < length && !finding_; ++i, rank = blocker(rank).peer) note(rank, length);
  }

  void note(RankId rank, std::size_t cycle) {
    const Action& send = blocker(rank);
    if (send.was_buffered) finding_ = {rank, send.peer, send.tag, send.bytes, send.site, cycle};
  }

  std::vector<Shadow> shadows_;
  Slots<Message> messages_;
  Slots<Action> actions_;
  std::vector<RankId> unblocked_;
  std::size_t next_search_ = 4096;
  std::size_t most_queued_;  // shadows that lag further than this are given up
  bool is_over_ = false;
  std::optional<Finding> finding_;
};

}  // namespace smpisim::detail
