// Words for where the ranks are. Alike ranks are grouped, so that a million of them fit on a screen.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <ostream>
#include <sstream>
#include <string>
#include <vector>

#include "smpisim/mpi/diagnosis/waits.hpp"
#include "smpisim/mpi/rank.hpp"
#include "smpisim/p2p/pending.hpp"

namespace smpisim {

namespace detail {

class BlockedGroup {
 public:
  explicit BlockedGroup(const BlockedRank& first) : first_{first} {}

  [[nodiscard]] bool admits(const BlockedRank& rank, bool by_line) const {
    return rank.call == first_.call && rank.awaits == first_.awaits && (!by_line || rank.where == first_.where);
  }

  [[gnu::cold]] void add(const BlockedRank& rank, RankId rank_count) {
    if (count_++ > 0 && rank.rank == last_ + 1) {
      if (runs_ <= shown_runs) runs_shown_[runs_ - 1].second = rank.rank;
    } else if (runs_++ < shown_runs) {
      runs_shown_[runs_ - 1] = {rank.rank, rank.rank};
    }
    last_ = rank.rank;
    same_line_ &= rank.where == first_.where;
    same_peer_ &= rank.peer == first_.peer;
    same_offset_ &= rank.peer >= 0 && offset(rank, rank_count) == offset(first_, rank_count);
    same_message_ &= rank.tag == first_.tag && rank.bytes == first_.bytes;
  }

  [[gnu::cold]] void print(std::ostream& out, const World& world) const {
    out << (count_ == 1 ? "  rank " : "  ranks ");
    for (std::size_t i = 0; i < std::min(runs_, shown_runs); ++i) {
      out << (i > 0 ? ", " : "") << runs_shown_[i].first;
      if (runs_shown_[i].second != runs_shown_[i].first) out << '-' << runs_shown_[i].second;
    }
    if (runs_ > shown_runs) out << ", ... (" << count_ << " in all)";
    out << " in " << world.describe({first_.call, first_.where});
    if (first_.awaits != BlockedRank::Awaits::other) print_message(out, world);
    if (!same_line_ || !same_message_ || !(same_peer_ || same_offset_)) {
      out << " [figures of rank " << first_.rank << "; the others' differ]";
    }
    out << '\n';
  }

 private:
  static constexpr std::size_t shown_runs = 4;

  /// The distance to the peer around the ring of all ranks, the shorter way.
  static std::int64_t offset(const BlockedRank& rank, std::int64_t rank_count) {
    const std::int64_t ahead = (rank.peer - std::int64_t{rank.rank} + rank_count) % rank_count;
    return 2 * ahead > rank_count ? ahead - rank_count : ahead;
  }

  [[gnu::cold]] void print_message(std::ostream& out, const World& world) const {
    const bool is_send = first_.awaits == BlockedRank::Awaits::send;
    if (first_.call->family() == CallFamily::probe) {
      out << ": looking for a message from ";
    } else {
      out << (is_send ? ": sending " : ": receiving ") << first_.bytes << (is_send ? " bytes to " : " bytes from ");
    }
    if (first_.peer < 0) {
      out << "any source";
    } else if (!same_peer_ && same_offset_) {
      out << "rank" << std::showpos << offset(first_, world.rank_count()) << std::noshowpos;
    } else {
      out << "rank " << first_.peer;
      if (world.rank(static_cast<RankId>(first_.peer)).is_finished()) out << " (which has finished)";
    }
    if (first_.is_internal) return;
    if (first_.tag == any_tag) {
      out << ", any tag";
    } else {
      out << ", tag " << first_.tag;
    }
  }

  BlockedRank first_;
  RankId last_ = 0;
  std::size_t count_ = 0;
  std::size_t runs_ = 0;
  std::array<std::pair<RankId, RankId>, shown_runs> runs_shown_{};
  bool same_line_ = true;
  bool same_peer_ = true;
  bool same_offset_ = true;
  bool same_message_ = true;
};

[[gnu::cold]] inline void print_groups(std::ostream& out, const World& world, const std::vector<BlockedRank>& ranks) {
  constexpr std::size_t most_lines = 12;
  std::vector<BlockedGroup> groups;
  // Too many groups by line, as when each rank has its own trace, become groups by call.
  for (const bool by_line : {true, false}) {
    groups.clear();
    for (const BlockedRank& rank : ranks) {
      auto group = groups.begin();
      while (group != groups.end() && (ranks.size() <= most_lines || !group->admits(rank, by_line))) ++group;
      (group == groups.end() ? groups.emplace_back(rank) : *group).add(rank, world.rank_count());
      if (by_line && groups.size() > most_lines) break;
    }
    if (groups.size() <= most_lines) break;
  }
  for (const BlockedGroup& group : groups) group.print(out, world);
}

[[gnu::cold]] inline void print_cycle(std::ostream& out, const std::vector<RankId>& cycle) {
  constexpr std::size_t most_shown = 8;
  if (cycle.empty()) return;
  out << "These ranks wait for each other: ";
  for (std::size_t i = 0; i < std::min(cycle.size(), most_shown); ++i) out << cycle[i] << " -> ";
  if (cycle.size() > most_shown) out << "... (" << cycle.size() << " ranks) -> ";
  out << cycle.front() << '\n';
}

/// What alone keeps a pattern from accepting a message, or null.
inline const char* sole_difference(const Envelope& pattern, const Envelope& message) {
  if (pattern.accepts({message.channel, message.source, pattern.tag})) {
    return pattern.is_internal() ? "collective call" : "tag";
  }
  if (pattern.is_internal() || message.is_internal()) return nullptr;
  if (pattern.accepts({message.channel, pattern.source, message.tag})) return "source";
  return pattern.accepts({pattern.channel, message.source, message.tag}) ? "communicator" : nullptr;
}

[[gnu::cold]] inline void print_near_misses(std::ostream& out, const World& world) {
  constexpr int most_shown = 4;
  constexpr int most_tried = 10'000;  // pairs for each rank
  int shown = 0;
  for (RankId id = 0; id < world.rank_count() && shown < most_shown; ++id) {
    int tried = 0;
    const char* difference = nullptr;
    message_layer_of(world).endpoint(id).unmatched_receives().visit_while([&](const MessageState& receive) {
      message_layer_of(world).endpoint(id).unmatched_messages().visit_while([&](const MessageState& message) {
        difference = sole_difference(receive.envelope, message.envelope);
        if (difference == nullptr) return ++tried < most_tried;
        out << (shown++ == 0 ? "Unmatched messages that nearly fit:\n" : "") << "  " << message.send().owner->name()
            << " posted " << describe(message.send()) << ", which has " << describe(receive.receive()) << ": only the "
            << difference << " differs\n";
        return false;
      });
      return difference == nullptr && tried < most_tried;
    });
  }
}

inline std::vector<BlockedRank> unfinished(const World& world, std::vector<BlockedRank> ranks) {
  std::erase_if(ranks, [&](const BlockedRank& rank) { return world.rank(rank.rank).is_finished(); });
  return ranks;
}

}  // namespace detail

[[gnu::cold]] inline std::string describe_ranks(const World& world) {
  std::ostringstream out;
  detail::print_groups(out, world, detail::unfinished(world, detail::find_waits(detail::message_layer_of(world))));
  return out.str();
}

/// Once the engine has run out of events, or was stopped for polls that can never succeed.
[[gnu::cold]] inline Deadlock diagnose_deadlock(const World& world) {
  MessageLayer& layer = detail::message_layer_of(world);
  std::vector<BlockedRank> ranks = detail::find_waits(layer);
  std::vector<RankId> cycle = detail::find_cycle(layer, ranks);
  ranks = detail::unfinished(world, std::move(ranks));
  std::ostringstream out;
  out << "deadlock at " << world.now() << " s: " << ranks.size() << " of " << world.rank_count() << " ranks are "
      << (layer.engine().is_stopping() ? "blocked, or polling for what can never come\n" : "blocked\n");
  detail::print_groups(out, world, ranks);
  if (layer.other_actors() > 0) out << "  " << layer.other_actors() << " other actors are blocked\n";
  detail::print_cycle(out, cycle);
  detail::print_near_misses(out, world);
  std::string report = out.str();
  report.pop_back();
  for (BlockedRank& rank : ranks) rank.where = world.resolve(rank.where);
  return {report, std::move(ranks), std::move(cycle)};
}

}  // namespace smpisim
