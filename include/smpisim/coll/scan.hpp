// Prefix reductions. An exclusive one leaves the `out` of rank 0 as it is.
#pragma once

#include "smpisim/coll/algorithms.hpp"
#include "smpisim/coll/posted.hpp"

namespace smpisim::coll {

enum class Prefix : bool { exclusive, inclusive };

/// Every rank sends its contribution to all the ranks after it, at once.
inline Task<Posted> post_scan(Team team, ConstBuffer in, Buffer out, Op op, Prefix prefix) {
  Posted posted{team, team.size() - 1};
  posted.reduce_into(out, op, in, team.rank() + (prefix == Prefix::inclusive ? 1 : 0));
  if (prefix == Prefix::inclusive) team.copy(in, posted.operand(team.rank()));
  for (int peer = 0; peer < team.rank(); ++peer) posted.irecv(posted.operand(peer), peer);
  for (int peer = team.rank() + 1; peer < team.size(); ++peer) co_await posted.isend(in, peer);
  co_return posted;
}

/// Operands that do not commute are waited for in order.
inline Task<> flat_scan(Team team, ConstBuffer in, Buffer out, Op op, Prefix prefix) {
  Posted posted = co_await post_scan(team, in, out, op, prefix);
  if (!op.is_commutative()) {
    for (Request& request : posted.requests()) co_await Team::wait(request);
  }
  co_await posted.wait();
  posted.reduce();
}

/// The running total is passed from each rank to the next: P - 1 steps.
inline Task<> chain_scan(Team team, ConstBuffer in, Buffer out, Op op, Prefix prefix) {
  const bool is_inclusive = prefix == Prefix::inclusive;
  const Scratch spare = team.scratch(in);
  const Buffer before = is_inclusive ? spare.buffer() : out;
  const Buffer total = is_inclusive ? out : spare.buffer();
  team.copy(in, total);
  if (in.bytes() == 0) co_return;
  if (team.rank() > 0) {
    co_await team.recv(before, team.rank() - 1);
    team.apply(op, before, total);
  }
  if (team.rank() + 1 < team.size()) co_await team.send(total, team.rank() + 1);
}

/// The configured scan or exscan.
inline Task<> scan(Team team, ConstBuffer in, Buffer out, Op op, Prefix prefix) {
  if (others_are_flat(team)) return flat_scan(team, in, out, op, prefix);
  return Algorithm<ConstBuffer, Buffer, Op, Prefix>{chain_scan, "openmpi_linear"}(team, in, out, op, prefix);
}

}  // namespace smpisim::coll
