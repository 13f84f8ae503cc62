// Allreduce algorithms, and the `openmpi` and `ompi` choices among them. SimGrid's default falls back on `ompi`.
#pragma once

#include <cstddef>

#include "smpisim/coll/algorithms.hpp"
#include "smpisim/coll/bcast.hpp"
#include "smpisim/coll/phases.hpp"
#include "smpisim/coll/reduce.hpp"
#include "smpisim/coll/rules.hpp"
#include "smpisim/coll/tuned.hpp"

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
template <Halving halving>
Task<> rabenseifner_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  const Fold fold{team, halving == Halving::openmpi ? Fold::Survivor::even : Fold::Survivor::odd};
  team.copy(in, out);
  if (fold.is_paired(team.rank())) co_await fold_pair(team, fold, out, op, halving);
  if (!fold.drops(team.rank())) {
    const Pieces total = fold_pieces(out, fold, halving);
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

/// Rank 0 receives from one rank after another, and then sends to all.
inline Task<> linear_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  co_await linear_reduce(team, in, out, op, 0);
  co_await flat_bcast(team, out, 0);
}

namespace detail {

/// P pieces go around the ring twice, to be reduced and then to be shared: 2(P - 1) steps. A rank completes the piece
/// `lead` ahead of its own. No piece is longer than the first.
inline Task<> reduce_around(const Team& team, const Pieces& total, int lead, const Op& op) {
  const Scratch room = team.scratch(total[0]);
  for (int step = 1; step < team.size(); ++step) {
    const Buffer piece = total[team.ahead(lead - step - 1)];
    const Buffer incoming = room.slice(0, piece.count());
    co_await team.exchange(total[team.ahead(lead - step)], team.ahead(1), incoming, team.ahead(-1));
    team.apply(op, incoming, piece);
  }
  co_await circulate(team, total, team.ahead(lead));
}

}  // namespace detail

/// Around the ring, in pieces that differ by one element at most.
inline Task<> balanced_ring_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  require_commutative(op, "allreduce:openmpi_ring");
  team.copy(in, out);
  const Pieces total{out, Cuts::balanced(out.count(), team.size())};
  co_await detail::reduce_around(team, total, 1, op);
}

/// Around the ring in equal pieces, and then the configured allreduce of what is left over.
inline Task<> ring_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  require_commutative(op, "allreduce:lr");
  const std::size_t each = in.count() / static_cast<std::size_t>(team.size());
  if (each == 0) {
    co_await reduce_bcast_allreduce(team, in, out, op);
    co_return;
  }
  const std::size_t dealt = each * static_cast<std::size_t>(team.size());
  const Pieces total{out, {dealt, each, team.size()}};
  team.copy(in.slice(0, dealt), out);
  co_await detail::reduce_around(team, total, 0, op);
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
inline constexpr AllreduceAlgorithm rabenseifner{rabenseifner_allreduce<Halving::simgrid>, "rab_rdb"};
inline constexpr AllreduceAlgorithm reduce_bcast{reduce_bcast_allreduce, "redbcast"};
inline constexpr AllreduceAlgorithm ring{ring_allreduce, "lr"};
inline constexpr AllreduceAlgorithm linear{linear_allreduce, "openmpi_linear"};
inline constexpr AllreduceAlgorithm balanced_ring{balanced_ring_allreduce, "openmpi_ring"};
inline constexpr AllreduceAlgorithm halved{rabenseifner_allreduce<Halving::openmpi>, "openmpi_rabenseifner"};
}  // namespace allreduces

inline tuned::allreduce::Method allreduce_method(const Team& team, ConstBuffer in, Op op) {
  if (op.is_commutative()) return look_up(tuned::allreduce::table, team.size(), in.bytes());
  return look_up(tuned::allreduce::non_commutative_table, team.size(), in.bytes());
}

inline Task<> openmpi_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  if (in.bytes() == 0) return nothing();
  const bool fills_ring = in.count() >= static_cast<std::size_t>(team.size());
  switch (allreduce_method(team, in, op)) {
    case tuned::allreduce::linear:
      return allreduces::linear(team, in, out, op);
    case tuned::allreduce::reduce_bcast:
      return allreduces::reduce_bcast(team, in, out, op);
    case tuned::allreduce::ring:
      return (fills_ring ? allreduces::balanced_ring : allreduces::doubling)(team, in, out, op);
    case tuned::allreduce::rabenseifner:
      return (can_be_halved(team, in) ? allreduces::halved : allreduces::linear)(team, in, out, op);
    case tuned::allreduce::doubling:
      break;
  }
  return allreduces::doubling(team, in, out, op);
}

inline Task<> ompi_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  switch (allreduce_method(team, in, op)) {
    case tuned::allreduce::linear:
    case tuned::allreduce::reduce_bcast:
      return allreduces::reduce_bcast(team, in, out, op);
    case tuned::allreduce::ring:
      return allreduces::ring(team, in, out, op);
    case tuned::allreduce::rabenseifner:
      return allreduces::rabenseifner(team, in, out, op);
    case tuned::allreduce::doubling:
      break;
  }
  return allreduces::doubling(team, in, out, op);
}

inline Task<> default_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  return in.type().is_derived() ? ompi_allreduce(team, in, out, op) : fan_in_allreduce(team, in, out, op);
}

namespace allreduces {
inline constexpr AllreduceAlgorithm standard{default_allreduce, "default"};
inline constexpr AllreduceAlgorithm openmpi{openmpi_allreduce, "openmpi"};
}  // namespace allreduces

inline Task<> allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  return team.algorithms().allreduce.or_else(team.follows_simgrid() ? allreduces::standard : allreduces::openmpi)(
      team, in, out, op);
}

}  // namespace smpisim::coll
