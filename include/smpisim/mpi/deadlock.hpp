// The exception for a run in which nothing can happen any more, and what each blocked rank was waiting for.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/mpi/caller.hpp"

namespace smpisim {

struct BlockedRank {
  enum class Awaits : std::uint8_t { other, send, receive };

  RankId rank = 0;
  const CallType* call = nullptr;
  Location where;
  /// The message that it waits for; the first, if there are several. The rest holds only if there is one.
  Awaits awaits = Awaits::other;
  bool is_internal = false;  ///< the message is part of a collective, and its tag means nothing to the program
  int peer = any_source;     ///< a RankId
  int tag = 0;
  std::size_t bytes = 0;
};

struct Deadlock : Error {
  Deadlock(const std::string& report, std::vector<BlockedRank> ranks, std::vector<RankId> waiting_in_turn)
      : Error{report}, blocked{std::move(ranks)}, cycle{std::move(waiting_in_turn)} {}

  std::vector<BlockedRank> blocked;
  std::vector<RankId> cycle;  ///< each waits for the next, and the last for the first; empty if there is none
};

namespace detail {

inline const Caller& caller_of(const World& world, RankId rank) {
  return static_cast<const Caller&>(world.endpoint(rank));
}

/// The rank in the simulation that a source or destination names.
inline int peer_id(const Context& context, int peer) { return peer < 0 ? peer : static_cast<int>(context.peers[peer]); }

/// Notes an unmatched message or receive against its owner. One that is being waited for beats one that is not.
inline void note_wait(std::vector<BlockedRank>& ranks, const Pending& pending, bool waited_for) {
  const Transfer& transfer = Transfer::of(pending);
  BlockedRank& rank = ranks[pending.owner->id()];
  if (pending.done || rank.awaits != BlockedRank::Awaits::other || (pending.waiter != nullptr) != waited_for) return;
  if (!waited_for && rank.call->family != CallFamily::completion) return;
  const bool is_send = pending.kind == Pending::Kind::send;
  rank.awaits = is_send ? BlockedRank::Awaits::send : BlockedRank::Awaits::receive;
  rank.is_internal = transfer.envelope.is_internal();
  rank.peer =
      is_send ? static_cast<int>(transfer.destination->id()) : peer_id(*transfer.context, transfer.envelope.source);
  rank.tag = transfer.envelope.tag;
  rank.bytes = is_send ? transfer.bytes : transfer.room;
}

/// One entry for every rank, finished or not.
[[gnu::cold]] inline std::vector<BlockedRank> find_waits(const World& world) {
  std::vector<BlockedRank> ranks(world.endpoint_count());
  for (RankId id = 0; id < ranks.size(); ++id) {
    const CallInfo& call = caller_of(world, id).last_call();
    BlockedRank& rank = ranks[id];
    rank.rank = id;
    rank.call = call.type;
    rank.where = call.where;
    if (call.type->family != CallFamily::probe) continue;
    rank.awaits = BlockedRank::Awaits::receive;
    rank.peer = peer_id(*call.context, call.peer);
    rank.tag = call.tag;
  }
  for (const bool waited_for : {true, false}) {
    for (RankId id = 0; id < ranks.size(); ++id) {
      world.endpoint(id).unmatched_receives().visit_while([&](const Transfer& transfer) {
        note_wait(ranks, transfer.receive(), waited_for);
        return true;
      });
      world.endpoint(id).unmatched_messages().visit_while([&](const Transfer& transfer) {
        note_wait(ranks, transfer.send(), waited_for);
        return true;
      });
    }
  }
  return ranks;
}

/// Follows each rank to the one that it waits for, in O(ranks) time.
[[gnu::cold]] inline std::vector<RankId> find_cycle(const World& world, const std::vector<BlockedRank>& ranks) {
  std::vector<RankId> reached_from(ranks.size());
  const auto waits = [&](RankId id) { return ranks[id].peer >= 0 && !world.endpoint(id).is_finished(); };
  for (RankId start = 0; start < ranks.size(); ++start) {
    RankId at = start;
    for (; reached_from[at] == 0 && waits(at); at = static_cast<RankId>(ranks[at].peer)) reached_from[at] = start + 1;
    if (reached_from[at] != start + 1) continue;
    std::vector<RankId> cycle;
    do {
      cycle.push_back(at);
      at = static_cast<RankId>(ranks[at].peer);
    } while (at != cycle.front());
    return cycle;
  }
  return {};
}

}  // namespace detail
}  // namespace smpisim
