// Finds what each rank is waiting for, and a cycle of such waits.
#pragma once

#include <vector>

#include "smpisim/base/wait_chains.hpp"
#include "smpisim/mpi/diagnosis/deadlock.hpp"
#include "smpisim/p2p/message_layer.hpp"

namespace smpisim::detail {

/// The rank in the simulation that a source or destination names.
inline int peer_id(const Context& context, int peer) { return peer < 0 ? peer : static_cast<int>(context.peers[peer]); }

/// Notes an unmatched message or receive against its owner. One that is being waited for beats one that is not.
inline void note_wait(std::vector<BlockedRank>& ranks, const Pending& pending, bool waited_for) {
  const MessageState& message = MessageState::of(pending);
  BlockedRank& rank = ranks[pending.owner->id()];
  if (pending.done || rank.awaits != BlockedRank::Awaits::other || (pending.waiter != nullptr) != waited_for) return;
  if (!waited_for && rank.call->family() != CallFamily::completion) return;
  const bool is_send = pending.kind == Pending::Kind::send;
  rank.awaits = is_send ? BlockedRank::Awaits::send : BlockedRank::Awaits::receive;
  rank.is_internal = message.envelope.is_internal();
  rank.peer =
      is_send ? static_cast<int>(message.destination->id()) : peer_id(*message.context, message.envelope.source);
  rank.tag = message.envelope.tag;
  rank.bytes = is_send ? message.bytes : message.room;
}

/// One entry for every rank, finished or not.
[[gnu::cold]] inline std::vector<BlockedRank> find_waits(const MessageLayer& layer) {
  std::vector<BlockedRank> ranks(layer.endpoint_count());
  for (RankId id = 0; id < ranks.size(); ++id) {
    const CallSummary& call = layer.endpoint(id).last_call();
    BlockedRank& rank = ranks[id];
    rank.rank = id;
    rank.call = call.type;
    rank.where = call.where;
    if (call.type->family() != CallFamily::probe) continue;
    rank.awaits = BlockedRank::Awaits::receive;
    rank.peer = peer_id(*call.context, call.peer);
    rank.tag = call.tag;
  }
  for (const bool waited_for : {true, false}) {
    for (RankId id = 0; id < ranks.size(); ++id) {
      layer.endpoint(id).unmatched_receives().visit_while([&](const MessageState& message) {
        note_wait(ranks, message.receive(), waited_for);
        return true;
      });
      layer.endpoint(id).unmatched_messages().visit_while([&](const MessageState& message) {
        note_wait(ranks, message.send(), waited_for);
        return true;
      });
    }
  }
  return ranks;
}

/// Follows each rank to the one that it waits for, in O(ranks) time.
[[gnu::cold]] inline std::vector<RankId> find_cycle(const MessageLayer& layer, const std::vector<BlockedRank>& ranks) {
  std::vector<RankId> cycle;
  const auto waits = [&](RankId id) { return ranks[id].peer >= 0 && !layer.endpoint(id).actor().is_finished(); };
  const auto awaited = [&](RankId id) { return static_cast<RankId>(ranks[id].peer); };
  for_each_wait_chain(layer.endpoint_count(), waits, awaited, [&](RankId /*last*/, RankId first, bool is_cycle) {
    for (RankId at = first; is_cycle && (cycle.empty() || at != first); at = awaited(at)) cycle.push_back(at);
    return is_cycle;
  });
  return cycle;
}

}  // namespace smpisim::detail
