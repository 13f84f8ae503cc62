// The unmatched messages, or the unmatched receives, of one rank, in order of posting.
//
// A short queue is searched from the front. A long one gets a hash index the first time that a search goes deep, so
// that matching takes O(1) amortised time with or without wildcards.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "smpisim/base/pooled_vector.hpp"
#include "smpisim/data/envelope.hpp"

namespace smpisim {

struct MessageState;

namespace detail {

/// Chains of queue positions, each in ascending order, by the hash of a pattern.
class MatchIndex {
 public:
  static constexpr std::uint32_t none = UINT32_MAX;

  /// Which wildcards a pattern has, from 0 to 3.
  static unsigned shape_of(const Envelope& pattern) {
    return (pattern.source == any_source ? 1U : 0U) | (pattern.tag == any_tag ? 2U : 0U);
  }

  static Envelope with_shape(Envelope message, unsigned shape) {
    return {message.channel, (shape & 1U) != 0 ? any_source : message.source,
            (shape & 2U) != 0 ? any_tag : message.tag};
  }

  void reset(std::uint32_t expected_links) {
    chains_.assign(std::bit_ceil(2 * expected_links), {});
    links_.clear();
  }

  [[nodiscard]] bool has_room_for(std::uint32_t links) const { return links_.size() + links <= chains_.size(); }

  void add(const Envelope& pattern, std::uint32_t position) {
    Chain& chain = chain_of(pattern);
    const auto added = static_cast<std::uint32_t>(links_.size());
    links_.push_back({position, none});
    (chain.first == none ? chain.first : links_[chain.last].next) = added;
    chain.last = added;
  }

  /// The first position in the pattern's chain that `fits`. Positions that are `gone` are dropped on the way.
  template <class Gone, class Fits>
  std::uint32_t find(const Envelope& pattern, Gone gone, Fits fits) {
    Chain& chain = chain_of(pattern);
    std::uint32_t previous = none;
    for (std::uint32_t at = chain.first; at != none; at = links_[at].next) {
      const Link link = links_[at];
      if (gone(link.position)) {
        (previous == none ? chain.first : links_[previous].next) = link.next;
        if (link.next == none) chain.last = previous;
      } else if (fits(link.position)) {
        return link.position;
      } else {
        previous = at;
      }
    }
    return none;
  }

  unsigned shapes = 0;       ///< a bit for each shape of pattern that is indexed
  std::uint32_t covers = 0;  ///< the positions below this are indexed; 0 when it must be built again

 private:
  struct Chain {
    std::uint32_t first = none;
    std::uint32_t last = none;
  };
  struct Link {
    std::uint32_t position;
    std::uint32_t next;
  };

  Chain& chain_of(const Envelope& pattern) {
    const std::uint64_t key = std::uint64_t{static_cast<std::uint32_t>(pattern.tag)} << 32U | pattern.channel;
    // Consecutive sources go to consecutive chains, which is the order in which they tend to be asked for.
    const std::uint64_t hash = (key * 0x9e3779b97f4a7c15U >> 32U) + scatter(static_cast<std::uint32_t>(pattern.source));
    return chains_[hash & (chains_.size() - 1)];
  }

  static std::uint64_t scatter(std::uint64_t source) { return (source / 8 * 0xd6e8feb86659fd93U >> 32U) + source % 8; }

  std::vector<Chain> chains_;
  std::vector<Link> links_;
};

enum class Queued { messages, receives };

template <Queued queued>
class MatchQueue {
 public:
  static constexpr std::uint32_t none = MatchIndex::none;

  struct Entry {
    MessageState* message;  ///< null once it has left
    Envelope envelope;
  };

  [[nodiscard]] bool empty() const { return live_ == 0; }
  [[nodiscard]] std::size_t size() const { return live_; }
  /// The last to be pushed; null if it has left.
  [[nodiscard]] const MessageState* latest() const { return empty() ? nullptr : entries_[entries_.size() - 1].message; }
  const Entry& operator[](std::uint32_t position) const { return entries_[position]; }

  void push(const Envelope& envelope, MessageState& message, FreeLists& pool) {
    entries_.push_back({&message, envelope}, pool);
    ++live_;
  }

  /// The position of the earliest entry that matches `wanted`, or `none`.
  std::uint32_t find(const Envelope& wanted) {
    const bool is_long = entries_.size() - first_ > longest_scanned;
    const std::uint32_t found = scan(wanted, first_, is_long ? first_ + 2 : entries_.size());
    return found != none || !is_long ? found : look_up(wanted);
  }

  /// The same among the positions from `begin` up to `end`, in linear time.
  [[nodiscard]] std::uint32_t scan(const Envelope& wanted, std::uint32_t begin, std::uint32_t end = none) const {
    const Entry* entries = entries_.begin();
    for (std::uint32_t position = begin; position < std::min(end, entries_.size()); ++position) {
      if (matches(entries[position], wanted)) return position;
    }
    return none;
  }

  /// Positions found earlier are no longer valid afterwards.
  MessageState& take(std::uint32_t position, FreeLists& pool) {
    Entry* entries = entries_.begin();
    MessageState& message = *std::exchange(entries[position].message, nullptr);
    if (--live_ == 0) {
      entries_.clear(pool);
      renumbered();
    } else if (entries_.size() > 4 * live_ + longest_scanned) {
      compact();
    } else {
      while (entries[first_].message == nullptr) ++first_;
    }
    return message;
  }

  /// Takes out a transfer that is known to be here.
  void remove(const MessageState& message, FreeLists& pool) {
    std::uint32_t position = first_;
    while (entries_[position].message != &message) ++position;
    take(position, pool);
  }

  /// Calls `visit(message)` in order of posting, until it returns false.
  template <class Visit>
  void visit_while(Visit visit) const {
    for (const Entry& entry : entries_) {
      if (entry.message != nullptr && !visit(*entry.message)) return;
    }
  }

 private:
  static constexpr std::uint32_t longest_scanned = 32;

  static bool matches(const Entry& entry, const Envelope& wanted) {
    const bool fits = queued == Queued::messages ? wanted.accepts(entry.envelope) : entry.envelope.accepts(wanted);
    return fits && entry.message != nullptr;
  }

  void renumbered() {
    first_ = 0;
    if (index_) index_->covers = 0;
  }

  [[gnu::noinline]] void compact() {
    std::uint32_t kept = 0;
    for (const Entry entry : entries_) {
      if (entry.message != nullptr) entries_[kept++] = entry;
    }
    entries_.shrink_to(kept);
    renumbered();
  }

  /// A message is indexed under each shape of pattern that was ever asked for; a receive, under its own pattern.
  [[gnu::noinline]] std::uint32_t look_up(const Envelope& wanted) {
    if (!index_) index_ = std::make_unique<MatchIndex>();
    const unsigned asked = 1U << MatchIndex::shape_of(wanted);
    if (queued == Queued::messages && (index_->shapes & asked) == 0) {
      index_->shapes |= asked;
      index_->covers = 0;
    }
    update_index();
    const auto gone = [&](std::uint32_t position) { return entries_[position].message == nullptr; };
    const auto fits = [&](std::uint32_t position) { return matches(entries_[position], wanted); };
    if (queued == Queued::messages) return index_->find(wanted, gone, fits);
    std::uint32_t earliest = none;
    for_each_pattern(
        wanted, [&](const Envelope& pattern) { earliest = std::min(earliest, index_->find(pattern, gone, fits)); });
    return earliest;
  }

  template <class Visit>
  void for_each_pattern(const Envelope& message, Visit visit) const {
    for (unsigned shapes = index_->shapes; shapes != 0; shapes &= shapes - 1) {
      visit(MatchIndex::with_shape(message, static_cast<unsigned>(std::countr_zero(shapes))));
    }
  }

  void update_index() {
    MatchIndex& index = *index_;
    const auto links_each = queued == Queued::messages ? static_cast<std::uint32_t>(std::popcount(index.shapes)) : 1;
    if (index.covers == 0 || !index.has_room_for(links_each * (entries_.size() - index.covers))) {
      index.reset(links_each * (entries_.size() - first_));
      index.covers = first_;
    }
    for (; index.covers < entries_.size(); ++index.covers) {
      const Entry& entry = entries_[index.covers];
      if (entry.message == nullptr) continue;
      if (queued == Queued::messages) {
        for_each_pattern(entry.envelope, [&](const Envelope& pattern) { index.add(pattern, index.covers); });
      } else {
        index.shapes |= 1U << MatchIndex::shape_of(entry.envelope);
        index.add(entry.envelope, index.covers);
      }
    }
  }

  PooledVector<Entry, 1> entries_;
  std::uint32_t first_ = 0;  // no entry before this position is left
  std::uint32_t live_ = 0;
  std::unique_ptr<MatchIndex> index_;
};

}  // namespace detail
}  // namespace smpisim
