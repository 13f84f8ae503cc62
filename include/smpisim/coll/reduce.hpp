// Reduce algorithms, and the `openmpi` choice among them. `out` means something on the root alone. Those that know
// about hosts are in nodes.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "smpisim/coll/algorithms.hpp"
#include "smpisim/coll/phases.hpp"
#include "smpisim/coll/pieces.hpp"
#include "smpisim/coll/posted.hpp"
#include "smpisim/coll/rules.hpp"
#include "smpisim/coll/shapes.hpp"
#include "smpisim/coll/tuned.hpp"

namespace smpisim::coll {

/// A rank's running total, which starts as its own contribution: in `out` on the root, and elsewhere in a copy.
class Total {
 public:
  Total(const Team& team, ConstBuffer in, Buffer out, int root) {
    if (team.rank() != root) copy_ = team.scratch(in);
    buffer_ = team.rank() == root ? out : copy_.buffer();
    team.copy(in, buffer_);
  }

  [[nodiscard]] Buffer buffer() const { return buffer_; }

 private:
  Scratch copy_;
  Buffer buffer_;
};

/// The root receives from all at once, and so needs room for P operands.
inline Task<Posted> post_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  Posted posted{team, team.rank() == root ? team.size() - 1 : 1};
  if (team.rank() != root) {
    co_await posted.isend(in, root);
    co_return posted;
  }
  posted.reduce_into(out, op, in, team.size());
  team.copy(in, posted.operand(root));
  for (int peer = 0; peer < team.size(); ++peer) {
    if (peer != root) posted.irecv(posted.operand(peer), peer);
  }
  co_return posted;
}

/// The root receives from one rank after another, from the last down: P - 1 steps.
inline Task<> linear_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  if (team.rank() != root) {
    co_await team.send(in, root);
    co_return;
  }
  const Scratch own = team.scratch_copy(in);
  const Scratch incoming = team.scratch(in);
  co_await hand_over(team, own, team.size() - 1, out, root);
  for (int peer = team.size() - 2; peer >= 0; --peer) {
    if (peer != root) co_await team.recv(incoming, peer);
    team.apply(op, peer == root ? own : incoming, out);
  }
}

/// Up a binomial tree: log P steps. To keep operands in order, the tree is rooted at rank 0.
inline Task<> binomial_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  if (in.count() == 0) co_return;
  const Rooted tree{team, op.is_commutative() ? root : 0};
  const Total total{team, in, out, root};
  const Scratch incoming = team.scratch(in, tree.reach() > 1 ? in.count() : 0);
  for (int distance = 1; distance < tree.reach(); distance *= 2) {
    co_await team.recv(incoming, tree.child(distance));
    team.absorb(op, incoming, false, total.buffer());
  }
  if (tree.me != 0) co_await team.send(total.buffer(), tree.parent());
  if (tree.root != root) co_await hand_over(team, total.buffer(), tree.root, out, root);
}

/// Up a 4-nomial tree, from all children at once.
inline Task<> four_nomial_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  require_commutative(op, "reduce:mvapich2_knomial");
  if (in.count() == 0) co_return;
  const Tree tree = knomial_tree({team, root}, 4);
  const Total total{team, in, out, root};
  Posted posted{team};
  posted.reduce_into(total.buffer(), op, in, static_cast<int>(tree.children.size()) + 1);
  team.copy(in, posted.operand(0));
  for (int operand = 1; const int child : tree.children) posted.irecv(posted.operand(operand++), child);
  co_await posted.wait();
  posted.reduce();
  if (!tree.is_root()) co_await posted.isend(total.buffer(), tree.parent);
  co_await posted.wait();
}

namespace detail {

/// The reverse of reduce_by_halving, towards one survivor. A root that dropped out takes the place of survivor 0.
inline Task<> gather_halves(Team team, Fold fold, const Pieces& total, int root) {
  const bool root_steps_in = fold.drops(root);
  const int target = root_steps_in ? 0 : fold.number_of(root);
  if (root_steps_in) co_await hand_over(team, total[0], 0, total[0], root);
  if (team.rank() != root && (fold.drops(team.rank()) || (root_steps_in && team.rank() == 0))) co_return;
  const int me = team.rank() == root ? target : fold.me;
  for (int bit = fold.survivors / 2; bit > 0; bit /= 2) {
    const int peer = (me ^ bit) == target ? root : fold.rank_of(me ^ bit);
    if (((me ^ target) & bit) != 0) {
      co_await team.send(total[fold.kept(me, bit)], peer);
      co_return;
    }
    co_await team.recv(total[fold.kept(me ^ bit, bit)], peer);
  }
}

/// Segments of about `segment` bytes flow up `tree`. A rank asks for the next operand before it waits for this one.
inline Task<> reduce_up(Team team, ConstBuffer in, Buffer out, Op op, int root, Tree tree, std::size_t segment) {
  const std::size_t size = std::max<std::size_t>(in.type().size(), 1);
  const bool is_cut = segment >= size && in.bytes() > segment;
  const Cuts cuts = Cuts::segments(in.count(), is_cut ? (2 * segment + size - 1) / (2 * size) : in.count());
  if (tree.children.empty()) {
    for (int i = 0; i < cuts.parts() && !tree.is_root(); ++i) co_await team.send(cuts.of(in, i), tree.parent);
    if (tree.is_root()) team.copy(in, out);
    co_return;
  }
  const Total total{team, in, out, root};
  const Scratch rooms = team.scratches(cuts.of(in, 0), 2);
  const std::size_t children = tree.children.size();
  const std::size_t operands = children * static_cast<std::size_t>(cuts.parts());
  const auto part = [&](std::size_t operand) { return cuts.of(total.buffer(), static_cast<int>(operand / children)); };
  const auto room = [&](std::size_t operand) { return rooms[operand % 2].slice(0, part(operand).count()); };
  Request next = team.irecv(room(0), tree.children[0]);
  for (std::size_t i = 0; i < operands; ++i) {
    Request current = std::exchange(next, {});
    if (i + 1 < operands) next = team.irecv(room(i + 1), tree.children[(i + 1) % children]);
    co_await Team::wait(current);
    team.apply(op, room(i), part(i));
    if (!tree.is_root() && (i + 1) % children == 0) co_await team.send(part(i), tree.parent);
  }
}

inline constexpr std::size_t one_piece = 0;

}  // namespace detail

/// Rabenseifner's: recursive halving, then a gather of the pieces. 2 log P steps that move 2B bytes in all.
template <Halving halving>
Task<> halving_gather_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  if (in.count() == 0) co_return;
  const Fold fold{team, Fold::Survivor::even};
  const Total storage{team, in, out, root};
  const Pieces total = fold_pieces(storage.buffer(), fold, halving);
  if (fold.is_paired(team.rank())) co_await fold_pair(team, fold, total.data, op, halving);
  if (!fold.drops(team.rank())) co_await reduce_by_halving(team, fold, total, op);
  co_await detail::gather_halves(team, fold, total, root);
}

inline Task<> whole_chain_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  require_commutative(op, "reduce:openmpi_chain");
  return detail::reduce_up(team, in, out, op, root, chain_tree({team, root}), detail::one_piece);
}

inline Task<> whole_binary_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  require_commutative(op, "reduce:openmpi_binary");
  return detail::reduce_up(team, in, out, op, root, interleaved_tree({team, root}), detail::one_piece);
}

inline Task<> whole_binomial_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  require_commutative(op, "reduce:openmpi_binomial");
  return detail::reduce_up(team, in, out, op, root, knomial_tree({team, root}, 2), detail::one_piece);
}

// The segment sizes below are Open MPI's fits to the ranks and the message.

inline Task<> segmented_binomial_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  require_commutative(op, "reduce:ompi_binomial");
  const bool is_cut = in.bytes() >= 2 * kib && in.count() > 1 && (team.size() >= 8 || in.bytes() >= 20 * kib) &&
                      team.size() > 0.6016 * static_cast<double>(in.bytes()) / kib + 1.3496;
  return detail::reduce_up(team, in, out, op, root, knomial_tree({team, root}, 2), is_cut ? kib : detail::one_piece);
}

inline Task<> binary_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  require_commutative(op, "reduce:ompi_binary");
  return detail::reduce_up(team, in, out, op, root, interleaved_tree({team, root}), 32 * kib);
}

inline Task<> pipeline_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  require_commutative(op, "reduce:ompi_pipeline");
  const double size = static_cast<double>(in.bytes()) / kib;
  const std::size_t segment = team.size() > 0.041 * size + 9.7128 ? 1 : team.size() > 0.0033 * size + 1.6761 ? 32 : 64;
  return detail::reduce_up(team, in, out, op, root, chain_tree({team, root}), segment * kib);
}

inline Task<> chains_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  require_commutative(op, "reduce:ompi_chain");
  return detail::reduce_up(team, in, out, op, root, short_chains_tree({team, root}), 64 * kib);
}

/// Up a binary tree that keeps the operands in order, to the last rank, and from there to the root.
inline Task<> in_order_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  const int last = team.size() - 1;
  const Scratch result = team.scratch(in, team.rank() == last ? in.count() : 0);
  co_await detail::reduce_up(team, in, result, op, last, in_order_tree(team), detail::one_piece);
  co_await hand_over(team, result, last, out, root);
}

namespace reduces {
inline constexpr ReduceAlgorithm linear{linear_reduce, "ompi_basic_linear"};
inline constexpr ReduceAlgorithm binomial{binomial_reduce, "binomial"};
inline constexpr ReduceAlgorithm halving_gather{halving_gather_reduce<Halving::simgrid>, "scatter_gather"};
inline constexpr ReduceAlgorithm four_nomial{four_nomial_reduce, "mvapich2_knomial"};
inline constexpr ReduceAlgorithm segmented_binomial{segmented_binomial_reduce, "ompi_binomial"};
inline constexpr ReduceAlgorithm binary{binary_reduce, "ompi_binary"};
inline constexpr ReduceAlgorithm pipeline{pipeline_reduce, "ompi_pipeline"};
inline constexpr ReduceAlgorithm chains{chains_reduce, "ompi_chain"};
inline constexpr ReduceAlgorithm in_order{in_order_reduce, "ompi_in_order_binary"};
inline constexpr ReduceAlgorithm whole_chain{whole_chain_reduce, "openmpi_chain"};
inline constexpr ReduceAlgorithm whole_binary{whole_binary_reduce, "openmpi_binary"};
inline constexpr ReduceAlgorithm whole_binomial{whole_binomial_reduce, "openmpi_binomial"};
inline constexpr ReduceAlgorithm rabenseifner{halving_gather_reduce<Halving::openmpi>, "openmpi_rabenseifner"};
}  // namespace reduces

inline tuned::reduce::Method reduce_method(const Team& team, ConstBuffer in, Op op) {
  if (op.is_commutative()) return look_up(tuned::reduce::table, team.size(), in.bytes());
  return look_up(tuned::reduce::non_commutative_table, team.size(), in.bytes());
}

inline Task<> openmpi_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  if (in.bytes() == 0) return nothing();
  switch (reduce_method(team, in, op)) {
    case tuned::reduce::chain:
    case tuned::reduce::pipeline:
      return reduces::whole_chain(team, in, out, op, root);
    case tuned::reduce::binary:
      return reduces::whole_binary(team, in, out, op, root);
    case tuned::reduce::binomial:
      return reduces::whole_binomial(team, in, out, op, root);
    case tuned::reduce::in_order:
      return reduces::in_order(team, in, out, op, root);
    case tuned::reduce::rabenseifner:
      return (can_be_halved(team, in) ? reduces::rabenseifner : reduces::linear)(team, in, out, op, root);
    case tuned::reduce::linear:
      break;
  }
  return reduces::linear(team, in, out, op, root);
}

inline Task<> default_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  if (!op.is_commutative() || in.type().is_derived()) return reduces::linear(team, in, out, op, root);
  return complete(post_reduce(team, in, out, op, root));
}

namespace reduces {
inline constexpr ReduceAlgorithm standard{default_reduce, "default"};
inline constexpr ReduceAlgorithm openmpi{openmpi_reduce, "openmpi"};
}  // namespace reduces

/// The configured reduce.
inline Task<> reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  return team.algorithms().reduce.or_else(team.follows_simgrid() ? reduces::standard : reduces::openmpi)(team, in, out,
                                                                                                         op, root);
}

}  // namespace smpisim::coll
