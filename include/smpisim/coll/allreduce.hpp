// Allreduce algorithms, and Open MPI's choice among them, on which the default falls back.
#pragma once

#include <cstddef>

#include "smpisim/coll/algorithms.hpp"
#include "smpisim/coll/bcast.hpp"
#include "smpisim/coll/phases.hpp"
#include "smpisim/coll/reduce.hpp"
#include "smpisim/coll/rules.hpp"

namespace smpisim::coll {

/// The configured allreduce.
inline Task<> allreduce(Team team, ConstBuffer in, Buffer out, Op op);

/// Every rank sends to every other at once, and reduces what it gets: P(P - 1) messages. Block k of `in` is for rank k.
inline Task<Posted> post_reduce_everywhere(Team team, ConstBuffer own, auto in, Buffer out, Op op) {
  Posted posted{team, 2 * (team.size() - 1)};
  posted.reduce_into(out, op, own, team.size());
  team.copy(own, posted.operand(team.rank()));
  for (int peer = 0; peer < team.size(); ++peer) {
    if (peer == team.rank()) continue;
    co_await posted.isend(in[peer], peer);
    posted.irecv(posted.operand(peer), peer);
  }
  co_return posted;
}

inline Task<Posted> post_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  return post_reduce_everywhere(team, in, ConstBlocks::repeated(in), out, op);
}

/// log P exchanges of the whole vector, among the survivors of a fold.
inline Task<> reduce_by_doubling(Team team, Fold fold, ConstBuffer in, Buffer out, Op op) {
  team.copy(in, out);
  const Scratch incoming = team.scratch(out);
  const auto exchange = [&](int peer) { return team.exchange(out, peer, incoming, peer); };
  for (int bit = 1; bit < fold.survivors; bit *= 2) {
    co_await exchange(fold.peer(bit));
    team.absorb(op, incoming, (fold.me & bit) != 0, out);
  }
}

inline Task<> fold_and_reduce_by_doubling(Team team, Fold fold, ConstBuffer in, Buffer out, Op op) {
  team.copy(in, out);
  co_await fold_pair(team, fold, out, op);
  if (!fold.drops(team.rank())) co_await reduce_by_doubling(team, fold, out, out, op);
  co_await unfold_pair(team, fold, out);
}

/// Most ranks take no part in the fold, and so need only the smaller frame.
inline Task<> recursive_doubling_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  const Fold fold{team};
  return (fold.is_paired(team.rank()) ? fold_and_reduce_by_doubling : reduce_by_doubling)(team, fold, in, out, op);
}

/// Rabenseifner's: recursive halving, then recursive doubling. 2 log P steps that move 2B bytes in all.
inline Task<> rabenseifner_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  const Fold fold{team};
  team.copy(in, out);
  if (fold.is_paired(team.rank())) co_await fold_pair(team, fold, out, op);
  if (!fold.drops(team.rank())) {
    const Pieces total = fold_pieces(out, fold);
    co_await reduce_by_halving(team, fold, total, op);
    for (int bit = fold.survivors / 2; bit > 0; bit /= 2) {
      const int peer = fold.peer(bit);
      co_await team.exchange(total[fold.kept(fold.me, bit)], peer, total[fold.kept(fold.me ^ bit, bit)], peer);
    }
  }
  if (fold.is_paired(team.rank())) co_await unfold_pair(team, fold, out);
}

/// The configured reduce, then the configured broadcast.
inline Task<> reduce_bcast_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  co_await reduce(team, in, out, op, 0);
  co_await bcast(team, out, 0);
}

/// P equal pieces go around the ring twice, to be reduced and then to be shared: 2(P - 1) steps.
inline Task<> ring_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  require_commutative(op, "allreduce:lr");
  const std::size_t each = in.count() / static_cast<std::size_t>(team.size());
  if (each == 0) {
    co_await reduce_bcast_allreduce(team, in, out, op);
    co_return;
  }
  const std::size_t dealt = each * static_cast<std::size_t>(team.size());
  const Pieces total{out, {dealt, each, team.size()}};
  const Scratch incoming = team.scratch(in, each);
  team.copy(in.slice(0, dealt), out);
  for (int step = 1; step < team.size(); ++step) {
    co_await team.exchange(total[team.ahead(-step)], team.ahead(1), incoming, team.ahead(-1));
    team.apply(op, incoming, total[team.ahead(-step - 1)]);
  }
  co_await circulate(team, total, team.rank());
  const std::size_t left = in.count() - dealt;
  if (left > 0) co_await allreduce(team, in.slice(dealt, left), out.slice(dealt, left), op);
}

/// The default reduce and the default broadcast, whatever else is configured.
inline Task<> fan_in_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  co_await default_reduce(team, in, out, op, 0);
  co_await binomial_bcast(team, out, 0);
}

namespace allreduces {
inline constexpr AllreduceAlgorithm doubling{recursive_doubling_allreduce, "rdb"};
inline constexpr AllreduceAlgorithm rabenseifner{rabenseifner_allreduce, "rab_rdb"};
inline constexpr AllreduceAlgorithm reduce_bcast{reduce_bcast_allreduce, "redbcast"};
inline constexpr AllreduceAlgorithm ring{ring_allreduce, "lr"};

inline constexpr SizeTable<AllreduceAlgorithm> ompi_table[] = {
    {1, {ring, {8, doubling}, {4 * kib, ring}, {8 * kib, doubling}, {16 * kib, ring}, {256 * kib, rabenseifner}}},
    {4, {ring, {16, doubling}, {8 * kib, rabenseifner}}},
    {8, {doubling, {8 * kib, rabenseifner}}},
    {16, {ring, {64, doubling}, {4 * kib, rabenseifner}}},
    {32, {ring, {128, rabenseifner}}},
    {64, {doubling, {256 * kib, rabenseifner}}},
    {128, {reduce_bcast, {128 * kib, doubling}, {256 * kib, rabenseifner}}},
    {256, {reduce_bcast, {4 * kib, rabenseifner}}},
    {512, {reduce_bcast, {2 * kib, doubling}, {16 * kib, rabenseifner}}},
    {2048, {reduce_bcast, {2 * kib, ring}, {4 * kib, doubling}, {16 * kib, rabenseifner}}},
    {4096, {reduce_bcast, {2 * kib, ring}, {16 * kib, doubling}, {32 * kib, rabenseifner}}}};

inline constexpr SizeTable<AllreduceAlgorithm> ompi_non_commutative_table[] = {
    {1, {doubling, {128 * kib, reduce_bcast}}},
    {4, {doubling}},
    {8, {doubling, {mib, reduce_bcast}}},
    {16, {doubling}},
    {128, {reduce_bcast, {128 * kib, doubling}, {512 * kib, reduce_bcast}}},
    {256, {reduce_bcast, {4 * kib, doubling}, {512 * kib, reduce_bcast}}},
    {512, {reduce_bcast, {2 * kib, doubling}}}};
}  // namespace allreduces

inline Task<> ompi_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  if (op.is_commutative()) return look_up(allreduces::ompi_table, team.size(), in.bytes())(team, in, out, op);
  return look_up(allreduces::ompi_non_commutative_table, team.size(), in.bytes())(team, in, out, op);
}

inline Task<> default_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  return in.type().is_derived() ? ompi_allreduce(team, in, out, op) : fan_in_allreduce(team, in, out, op);
}

namespace allreduces {
inline constexpr AllreduceAlgorithm standard{default_allreduce, "default"};
}

inline Task<> allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  return team.algorithms().allreduce.or_else(allreduces::standard)(team, in, out, op);
}

}  // namespace smpisim::coll
