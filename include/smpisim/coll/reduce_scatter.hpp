// Reduce-scatter algorithms, and the `openmpi` and `mpich` choices among them. SimGrid's default falls back on `mpich`.
// `in` holds a block for each rank, of `counts` elements or, without counts, all equal.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include "smpisim/coll/algorithms.hpp"
#include "smpisim/coll/allreduce.hpp"
#include "smpisim/coll/phases.hpp"
#include "smpisim/coll/reduce.hpp"
#include "smpisim/coll/rules.hpp"
#include "smpisim/coll/scatter.hpp"
#include "smpisim/coll/tuned.hpp"

namespace smpisim::coll {

using Counts = std::span<const int>;

inline bool are_equal(Counts counts) {
  return std::all_of(counts.begin(), counts.end(), [&](int count) { return count == counts[0]; });
}

/// `data` as a block for each rank.
inline Pieces shares(const Team& team, ConstBuffer data, Counts counts) {
  return {smpisim::detail::writable(data), {data.count(), counts, team.size()}};
}

inline Task<Posted> post_reduce_scatter(Team team, ConstBuffer in, Buffer out, Counts counts, Op op) {
  Pieces blocks = shares(team, in, counts);
  const Buffer own = blocks[team.rank()];
  return post_reduce_everywhere(team, own, std::move(blocks), out, op);
}

/// The default reduce of everything to rank 0, which then deals out equal blocks.
inline Task<> reduce_then_scatter(Team team, ConstBuffer in, Buffer out, Counts /*counts*/, Op op) {
  const Scratch total = team.scratch(in, team.rank() == 0 ? in.count() : 0);
  co_await default_reduce(team, in, total, op, 0);
  co_await complete(post_fan_out(team, ConstBlocks::equal(total.slice(0, out.count())), out, 0));
}

/// The configured reduce of everything to rank 0, and then the configured scatter or, with counts, one send after
/// another.
inline Task<> linear_reduce_scatter(Team team, ConstBuffer in, Buffer out, Counts counts, Op op) {
  const Scratch total = team.scratch(in, team.rank() == 0 ? in.count() : 0);
  co_await reduce(team, in, total, op, 0);
  if (counts.empty()) {
    co_await scatter(team, ConstBlocks::equal(total.slice(0, out.count())), out, 0);
    co_return;
  }
  const Pieces blocks = team.rank() == 0 ? shares(team, total, counts) : Pieces{};
  if (team.rank() != 0 && out.bytes() > 0) co_await team.recv(out, 0);
  for (int peer = 0; team.rank() == 0 && peer < team.size(); ++peer) {
    if (blocks[peer].bytes() > 0) co_await hand_over(team, blocks[peer], 0, out, peer);
  }
}

/// P - 1 steps, in each of which a rank sends another its block.
inline Task<> shift_reduce_scatter(Team team, ConstBuffer in, Buffer out, Counts counts, Op op) {
  require_commutative(op, "reduce_scatter:mpich_pair");
  if (in.count() == 0) co_return;
  const Pieces blocks = shares(team, in, counts);
  const Scratch incoming = team.scratch(blocks[team.rank()]);
  team.copy(blocks[team.rank()], out);
  for (int step = 1; step < team.size(); ++step) {
    co_await team.exchange(blocks[team.ahead(step)], team.ahead(step), incoming, team.ahead(-step));
    team.apply(op, incoming, out);
  }
}

/// Each block goes once around the ring, gathering contributions, and ends at its owner: P - 1 steps.
inline Task<> ring_reduce_scatter(Team team, ConstBuffer in, Buffer out, Counts counts, Op op) {
  require_commutative(op, "reduce_scatter:ompi_ring");
  const Pieces blocks = shares(team, in, counts);
  const std::size_t largest =
      counts.empty() ? out.count() : static_cast<std::size_t>(*std::max_element(counts.begin(), counts.end()));
  const Scratch rooms = team.scratches(in.slice(0, largest), 2);
  const auto room = [&](int step) {
    return rooms[static_cast<std::size_t>(step % 2)].slice(0, blocks[team.ahead(-step)].count());
  };
  Request next;
  for (int step = 1; step <= team.size(); ++step) {
    Request current = std::exchange(next, {});
    if (step < team.size()) next = team.irecv(room(step + 1), team.ahead(-1));
    co_await Team::wait(current);
    if (step == 1) team.copy(blocks[team.ahead(-1)], room(1));
    if (step > 1) team.apply(op, blocks[team.ahead(-step)], room(step));
    if (step < team.size()) co_await team.send(room(step), team.ahead(1));
  }
  team.copy(room(team.size()), out);
}

/// log P steps, in which two groups swap their totals of all blocks but their own.
inline Task<> recursive_doubling_reduce_scatter(Team team, ConstBuffer in, Buffer out, Counts counts, Op op) {
  const Rooted ring{team, 0};
  const Scratch storage = team.scratch_copy(in);
  const Scratch outgoing = team.scratch(in);
  const Scratch incoming = team.scratch(in);
  const Pieces total = shares(team, storage, counts);
  const auto before = [&](Span group) { return total[Span{0, group.first}]; };
  const auto after = [&](Span group) { return total[Span{group.last, ring.size}]; };
  const auto outside = [&](Span group) { return in.count() - total[group].count(); };
  for (int bit = 1; bit < ring.size; bit *= 2) {
    const DoublingRound round{ring, bit};
    if (round.served == 0) continue;
    const Buffer received = incoming.slice(0, outside(round.other));
    if (round.has_partner) {
      team.copy(before(round.own), outgoing);
      team.copy(after(round.own), outgoing.slice(before(round.own).count(), after(round.own).count()));
      co_await team.exchange(outgoing.slice(0, outside(round.own)), ring.me ^ bit, received, ring.me ^ bit);
    }
    if (round.served < bit) co_await catch_up(team, ring, round, bit, received);
    const std::size_t split = before(round.other).count();
    const bool is_lower = (ring.me & bit) != 0;
    team.absorb(op, received.slice(0, split), is_lower, before(round.other));
    team.absorb(op, received.slice(split, received.count() - split), is_lower, after(round.other));
  }
  team.copy(total[ring.me], out);
}

/// Recursive halving over blocks laid out in bit-reversed order, so that each rank ends with its own.
inline Task<> ordered_halving_reduce_scatter(Team team, ConstBuffer in, Buffer out, Counts counts, Op op) {
  require_power_of_two(team, "reduce_scatter:mpich_noncomm");
  if (!are_equal(counts)) throw_input_error("smpi/reduce_scatter:mpich_noncomm needs the same count for every rank");
  const Scratch storage = team.scratch(in);
  const Pieces blocks = shares(team, in, {});
  const Pieces total = shares(team, storage, {});
  for (int rank = 0; rank < team.size() && !in.is_phantom(); ++rank) {
    team.copy(blocks[rank], total[reversed_bits(rank, team.size())]);
  }
  co_await reduce_by_halving(team, Fold{team}, total, op);
  team.copy(total[reversed_bits(team.rank(), team.size())], out);
}

/// Recursive halving, the farthest partner first: log P steps. A survivor of the fold stands for two blocks.
inline Task<> halving_reduce_scatter(Team team, ConstBuffer in, Buffer out, Counts counts, Op op) {
  require_commutative(op, "reduce_scatter:ompi_basic_recursivehalving");
  if (in.count() == 0) co_return;
  const int rank = team.rank();
  const Fold fold{team};
  const Scratch storage = team.scratch_copy(in);
  const Pieces blocks = shares(team, storage, counts);
  Pieces total = blocks;
  total.cuts.join(fold.pairs);
  if (fold.is_paired(rank)) co_await fold_pair(team, fold, storage, op);
  if (fold.drops(rank)) {
    if (out.count() > 0) co_await team.recv(out, rank + 1);
    co_return;
  }
  for (int bit = fold.survivors / 2; bit > 0; bit /= 2) {
    const Buffer kept = total[DoublingRound::group_of(fold.me, bit, fold.survivors)];
    const Buffer given = total[DoublingRound::group_of(fold.me ^ bit, bit, fold.survivors)];
    const Scratch incoming = team.scratch(kept);
    Request arrival = kept.count() > 0 ? team.irecv(incoming, fold.peer(bit)) : Request{};
    if (given.count() > 0) co_await team.send(given, fold.peer(bit));
    co_await Team::wait(arrival);
    team.apply(op, incoming, kept);
  }
  team.copy(blocks[rank], out);
  if (fold.is_paired(rank) && blocks[rank - 1].count() > 0) co_await team.send(blocks[rank - 1], rank - 1);
}

/// Recursive halving, the nearest partner first, and then a swap that brings each block to its owner.
inline Task<> butterfly_reduce_scatter(Team team, ConstBuffer in, Buffer out, Counts counts, Op op) {
  const Fold fold{team};
  const int mirror = reversed_bits(fold.me, fold.survivors);
  const Scratch storage = team.scratch_copy(in);
  const Pieces blocks = shares(team, storage, counts);
  Pieces total = blocks;
  total.cuts.join(fold.pairs);
  if (fold.is_paired(team.rank())) co_await fold_pair(team, fold, storage, op);
  if (fold.drops(team.rank())) {
    co_await team.recv(out, fold.rank_of(mirror));
    co_return;
  }
  co_await reduce_by_halving(team, fold, total, op);
  if (mirror < fold.pairs) co_await team.send(blocks[2 * mirror], 2 * mirror);
  co_await team.exchange(blocks[fold.rank_of(mirror)], fold.rank_of(mirror), out, fold.rank_of(mirror));
}

namespace reduce_scatters {
inline constexpr ReduceScatterAlgorithm shift{shift_reduce_scatter, "mpich_pair"};
inline constexpr ReduceScatterAlgorithm doubling{recursive_doubling_reduce_scatter, "mpich_rdb"};
inline constexpr ReduceScatterAlgorithm ordered_halving{ordered_halving_reduce_scatter, "mpich_noncomm"};
inline constexpr ReduceScatterAlgorithm ring{ring_reduce_scatter, "ompi_ring"};
inline constexpr ReduceScatterAlgorithm halving{halving_reduce_scatter, "ompi_basic_recursivehalving"};
inline constexpr ReduceScatterAlgorithm butterfly{butterfly_reduce_scatter, "ompi_butterfly"};
inline constexpr ReduceScatterAlgorithm linear{linear_reduce_scatter, "openmpi_linear"};

/// By the total number of elements, for a commutative operation.
inline constexpr Rule<ReduceScatterAlgorithm> mpich_rules[] = {{.use = doubling, .below_size = 512 * kib + 1},
                                                               {.use = shift}};
}  // namespace reduce_scatters

inline Task<> mpich_reduce_scatter(Team team, ConstBuffer in, Buffer out, Counts counts, Op op) {
  using namespace reduce_scatters;
  if (op.is_commutative()) return look_up(mpich_rules, team.size(), in.count())(team, in, out, counts, op);
  return (is_power_of_two(team.size()) && are_equal(counts) ? ordered_halving : doubling)(team, in, out, counts, op);
}

inline Task<> openmpi_reduce_scatter(Team team, ConstBuffer in, Buffer out, Counts counts, Op op) {
  using namespace reduce_scatters;
  if (in.bytes() == 0) return nothing();
  if (!op.is_commutative()) return linear(team, in, out, counts, op);
  const bool is_block = counts.empty();
  switch (is_block ? look_up(tuned::reduce_scatter::block_table, team.size(), out.bytes())
                   : look_up(tuned::reduce_scatter::table, team.size(), in.bytes())) {
    case tuned::reduce_scatter::ring:
      return ring(team, in, out, counts, op);
    case tuned::reduce_scatter::doubling:
      return doubling(team, in, out, counts, op);
    case tuned::reduce_scatter::halving:
      return halving(team, in, out, counts, op);
    case tuned::reduce_scatter::butterfly:
      return (is_block && is_power_of_two(team.size()) ? ordered_halving : butterfly)(team, in, out, counts, op);
    case tuned::reduce_scatter::linear:
      break;
  }
  return linear(team, in, out, counts, op);
}

inline Task<> default_reduce_scatter(Team team, ConstBuffer in, Buffer out, Counts counts, Op op) {
  return (are_equal(counts) ? reduce_then_scatter : mpich_reduce_scatter)(team, in, out, counts, op);
}

namespace reduce_scatters {
inline constexpr ReduceScatterAlgorithm standard{default_reduce_scatter, "default"};
inline constexpr ReduceScatterAlgorithm openmpi{openmpi_reduce_scatter, "openmpi"};
}  // namespace reduce_scatters

namespace detail {
inline Task<> save_then(Team team, ConstBuffer data, Scratch saved, Task<> task) {
  team.copy(data, saved);
  co_await std::move(task);
}
}  // namespace detail

/// The configured reduce-scatter. `out` may be the start of `in`.
inline Task<> reduce_scatter(Team team, ConstBuffer in, Buffer out, Counts counts, Op op) {
  const ReduceScatterAlgorithm& algorithm = team.algorithms().reduce_scatter.or_else(
      team.follows_simgrid() ? reduce_scatters::standard : reduce_scatters::openmpi);
  if (in.is_phantom() || in.data() != out.data()) return algorithm(team, in, out, counts, op);
  Scratch saved = team.scratch(in);
  Task<> task = algorithm(team, saved, out, counts, op);
  return detail::save_then(team, in, std::move(saved), std::move(task));
}

}  // namespace smpisim::coll
