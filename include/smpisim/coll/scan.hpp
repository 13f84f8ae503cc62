// Prefix reductions: every rank sends its contribution to all the ranks after it, at once.
#pragma once

#include "smpisim/coll/posted.hpp"

namespace smpisim::coll {

enum class Prefix : bool { exclusive, inclusive };

/// An exclusive scan leaves the `out` of rank 0 as it is.
inline Task<Posted> post_scan(Team team, ConstBuffer in, Buffer out, Op op, Prefix prefix) {
  Posted posted{team, team.size() - 1};
  posted.reduce_into(out, op, in, team.rank() + (prefix == Prefix::inclusive ? 1 : 0));
  if (prefix == Prefix::inclusive) team.copy(in, posted.operand(team.rank()));
  for (int peer = 0; peer < team.rank(); ++peer) posted.irecv(posted.operand(peer), peer);
  for (int peer = team.rank() + 1; peer < team.size(); ++peer) co_await posted.isend(in, peer);
  co_return posted;
}

/// Operands that do not commute are waited for in order.
inline Task<> scan(Team team, ConstBuffer in, Buffer out, Op op, Prefix prefix) {
  Posted posted = co_await post_scan(team, in, out, op, prefix);
  if (!op.is_commutative()) {
    for (Request& request : posted.requests()) co_await Team::wait(request);
  }
  co_await posted.wait();
  posted.reduce();
}

}  // namespace smpisim::coll
