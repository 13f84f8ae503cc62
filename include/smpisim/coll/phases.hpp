// Phases of communication that several collectives are built from. Those with reference parameters are to be
// awaited at once; a copy would take room in both frames, on every rank.
#pragma once

#include "smpisim/coll/pieces.hpp"
#include "smpisim/coll/shapes.hpp"
#include "smpisim/coll/team.hpp"
#include "smpisim/data/blocks.hpp"

namespace smpisim::coll {

/// `data` goes from rank `from` into `room` on rank `to`, or is copied if they are the same. Other ranks do nothing.
inline Task<> hand_over(Team team, ConstBuffer data, int from, Buffer room, int to) {
  if (team.rank() == from && from != to) return team.send(data, to);
  if (team.rank() == to && from != to) return team.recv(room, from);
  if (team.rank() == to) team.copy(data, room);
  return nothing();
}

/// An exchange in which an empty buffer makes no message.
inline Task<> exchange_non_empty(const Team& team, ConstBuffer out, int to, Buffer in, int from) {
  if (out.bytes() > 0 && in.bytes() > 0) {
    co_await team.exchange(out, to, in, from);
  } else if (out.bytes() > 0) {
    co_await team.send(out, to);
  } else if (in.bytes() > 0) {
    co_await team.recv(in, from);
  }
}

/// P - 1 steps; in step i a rank sends to the one i ahead and receives from the one i behind.
inline Task<> shift(Team team, ConstBlocks in, Blocks out) {
  team.copy(in[team.rank()], out[team.rank()]);
  for (int step = 1; step < team.size(); ++step) {
    co_await team.exchange(in[team.ahead(step)], team.ahead(step), out[team.ahead(-step)], team.ahead(-step));
  }
}

/// P - 1 steps; in step i a rank exchanges with rank xor i. P must be a power of two.
inline Task<> pairwise(Team team, ConstBlocks in, Blocks out) {
  team.copy(in[team.rank()], out[team.rank()]);
  for (int step = 1; step < team.size(); ++step) {
    const int peer = team.rank() ^ step;
    co_await team.exchange(in[peer], peer, out[peer], peer);
  }
}

/// P - 1 steps around the ring. A rank starts with piece `first`, and ends with all.
inline Task<> circulate(const Team& team, const Pieces& pieces, int first) {
  for (int step = 1, sent = first; step < team.size(); ++step) {
    const int received = (sent == 0 ? team.size() : sent) - 1;
    co_await team.exchange(pieces[sent], team.ahead(1), pieces[received], team.ahead(-1));
    sent = received;
  }
}

/// After the exchange of a round, `data` reaches those that had no partner.
inline Task<> catch_up(const Team& team, const Rooted& ring, const DoublingRound& round, int bit, Buffer data) {
  for (int distance = bit / 2; distance > 0; distance /= 2) {
    if (round.passes_on(distance)) co_await team.send(data, ring.rank_of(ring.me + distance));
    if (round.catches_up(distance)) co_await team.recv(data, ring.rank_of(ring.me - distance));
  }
}

/// log P rounds. Each rank starts with the piece of its number, and ends with all.
inline Task<> gather_by_doubling(const Team& team, const Rooted& ring, const Pieces& pieces) {
  for (int bit = 1; bit < ring.size; bit *= 2) {
    const DoublingRound round{ring, bit};
    if (round.has_partner) {
      const int peer = ring.rank_of(ring.me ^ bit);
      co_await team.exchange(pieces[round.own], peer, pieces[round.other], peer);
    }
    if (round.served < bit) co_await catch_up(team, ring, round, bit, pieces[round.other]);
  }
}

/// For a paired rank: the one that drops out sends its `total`, and the survivor adds it to its own.
inline Task<> fold_pair(const Team& team, const Fold& fold, const Buffer& total, const Op& op) {
  const int partner = team.rank() ^ 1;
  if (fold.drops(team.rank())) {
    co_await team.send(total, partner);
  } else {
    const Scratch incoming = team.scratch(total);
    co_await team.recv(incoming, partner);
    team.absorb(op, incoming, partner < team.rank(), total);
  }
}

/// As fold_pair, but each of the two adds up one half. The even rank survives.
inline Task<> fold_pair_by_halves(const Team& team, const Buffer& total, const Op& op) {
  const int side = team.rank() % 2;
  const int partner = team.rank() ^ 1;
  const Pieces halves{total, Cuts::halved(total.count(), 2)};
  const Scratch incoming = team.scratch(halves[side]);
  co_await team.exchange(halves[1 - side], partner, incoming, partner);
  team.absorb(op, incoming, side == 1, halves[side]);
  co_await hand_over(team, halves[1], team.rank() | 1, halves[1], team.rank() & ~1);
}

/// For a paired rank: the survivor returns the result.
inline Task<> unfold_pair(const Team& team, const Fold& fold, const Buffer& result) {
  return fold.drops(team.rank()) ? team.recv(result, team.rank() ^ 1) : team.send(result, team.rank() ^ 1);
}

/// How Rabenseifner's algorithms cut and fold a vector.
enum class Halving : bool {
  simgrid,  ///< equal pieces, of which the last takes the remainder; one of a pair sends all
  openmpi   ///< halves of halves; a pair shares the work
};

/// Whether each survivor gets an element.
inline bool can_be_halved(const Team& team, ConstBuffer data) {
  return data.count() >= static_cast<std::size_t>(floor_power_of_two(team.size()));
}

/// A piece for each survivor.
inline Pieces fold_pieces(Buffer data, const Fold& fold, Halving halving) {
  if (halving == Halving::openmpi) return {data, Cuts::halved(data.count(), fold.survivors)};
  return {data, {data.count(), std::span<const int>{}, fold.survivors}};
}

inline Task<> fold_pair(const Team& team, const Fold& fold, const Buffer& total, const Op& op, Halving halving) {
  return halving == Halving::openmpi ? fold_pair_by_halves(team, total, op) : fold_pair(team, fold, total, op);
}

/// Recursive halving among the survivors, nearest partner first, which keeps the operands in order. Survivor u ends
/// with the total of the piece whose number is u with its bits reversed.
inline Task<> reduce_by_halving(const Team& team, const Fold& fold, const Pieces& total, const Op& op) {
  if (fold.survivors == 1) co_return;
  const Scratch incoming = team.scratch(total[fold.kept(fold.me, 1)]);
  for (int bit = 1; bit < fold.survivors; bit *= 2) {
    const Buffer kept = total[fold.kept(fold.me, bit)];
    const int peer = fold.peer(bit);
    co_await team.exchange(total[fold.kept(fold.me ^ bit, bit)], peer, incoming.slice(0, kept.count()), peer);
    team.absorb(op, incoming.slice(0, kept.count()), peer < team.rank(), kept);
  }
}

}  // namespace smpisim::coll
