// Collectives between the two groups of an inter-communicator. Peers here are ranks of the other group.
#pragma once

#include <span>

#include "smpisim/coll/pieces.hpp"
#include "smpisim/coll/posted.hpp"
#include "smpisim/data/blocks.hpp"

namespace smpisim::coll {

inline Span other_group(const Team& team) { return {0, team.roster().context().peers.size()}; }

/// Receives `out[k]` from each peer k of `from`, and sends `in[k]` to each of `to`.
inline Task<Posted> post_across(Team team, ConstBlocks in, Span to, Blocks out, Span from) {
  Posted posted{team};
  for (int peer = from.first; peer < from.last; ++peer) posted.irecv(out[peer], peer);
  for (int peer = to.first; peer < to.last; ++peer) co_await posted.isend(in[peer], peer);
  co_return posted;
}

inline Task<Posted> post_gather_across(Team team, ConstBuffer own, Blocks all, int root) {
  if (root == inter_root) return post_across(team, {}, {}, all, other_group(team));
  return post_across(team, ConstBlocks::repeated(own), root == proc_null ? Span{} : Span{root, root + 1}, {}, {});
}

inline Task<Posted> post_scatter_across(Team team, ConstBlocks all, Buffer own, int root) {
  if (root == inter_root) return post_across(team, all, other_group(team), {}, {});
  return post_across(team, {}, {}, Blocks::repeated(own), root == proc_null ? Span{} : Span{root, root + 1});
}

inline Task<Posted> post_alltoall_across(Team team, ConstBlocks in, Blocks out) {
  return post_across(team, in, other_group(team), out, other_group(team));
}

inline Task<Posted> post_reduce_across(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  Posted posted{team};
  if (root == inter_root) {
    posted.reduce_into(out, op, out, other_group(team).last);
    for (int peer = 0; peer < other_group(team).last; ++peer) posted.irecv(posted.operand(peer), peer);
  } else if (root != proc_null) {
    co_await posted.isend(in, root);
  }
  co_return posted;
}

/// Each group gets the other's total. Rank 0 of a group reduces for the other, the two swap, and each tells the other
/// group: 3 steps. With nothing to reduce it is a barrier.
inline Task<> allreduce_across(Team team, ConstBuffer in, Buffer out, Op op) {
  const Scratch theirs = team.scratch(in, team.rank() == 0 ? in.count() : 0);
  const Scratch ours = team.scratch(theirs);
  Posted posted{team};
  co_await posted.isend(in, 0);
  if (team.rank() == 0) {
    co_await complete(post_reduce_across(team, {}, theirs, op, inter_root));
    co_await posted.isend(theirs, 0);
    co_await team.recv(ours, 0);
    for (int peer = 0; peer < other_group(team).last; ++peer) co_await posted.isend(ours, peer);
  }
  posted.irecv(out, 0);
  co_await posted.wait();
}

inline Task<> reduce_scatter_across(Team team, ConstBuffer in, Buffer out, std::span<const int> counts, Op op) {
  const Scratch total = team.scratch(in);
  co_await allreduce_across(team, in, total, op);
  team.copy(Cuts{in.count(), counts, team.size()}.of(total.buffer(), team.rank()), out);
}

}  // namespace smpisim::coll
