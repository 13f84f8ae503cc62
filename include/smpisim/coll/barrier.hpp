// Barrier algorithms. Every message is empty.
#pragma once

#include "smpisim/coll/algorithms.hpp"
#include "smpisim/coll/posted.hpp"
#include "smpisim/coll/rules.hpp"
#include "smpisim/coll/shapes.hpp"
#include "smpisim/coll/tuned.hpp"

namespace smpisim::coll {

/// All report to rank 0, which then releases them: 2 steps, 2(P - 1) messages.
inline Task<> linear_barrier(Team team) {
  if (team.rank() != 0) {
    co_await team.send({}, 0);
    co_await team.recv({}, 0);
    co_return;
  }
  Posted posted{team, team.size() - 1};
  for (int peer = 1; peer < team.size(); ++peer) posted.irecv({}, peer);
  co_await posted.wait();
  posted.clear();
  for (int peer = 1; peer < team.size(); ++peer) co_await posted.isend({}, peer);
  co_await posted.wait();
}

/// A rank's part in a non-blocking linear barrier, unless it is rank 0.
inline Task<Posted> post_barrier_report(Team team) {
  Posted posted{team, 2};
  co_await posted.isend({}, 0);
  posted.irecv({}, 0);
  co_return posted;
}

/// log P rounds, in which a rank hears from twice as far behind each time.
inline Task<> dissemination_barrier(Team team) {
  for (int distance = 1; distance < team.size(); distance *= 2) {
    co_await team.exchange({}, team.ahead(distance), {}, team.ahead(-distance));
  }
}

/// log P rounds among a power of two of the ranks; each of the others is stood in for by one of those.
inline Task<> recursive_doubling_barrier(Team team) {
  const int rank = team.rank();
  const int core = floor_power_of_two(team.size());
  if (rank >= core) {
    co_await team.exchange({}, rank - core, {}, rank - core);
    co_return;
  }
  if (rank + core < team.size()) co_await team.recv({}, rank + core);
  for (int bit = 1; bit < core; bit *= 2) co_await team.exchange({}, rank ^ bit, {}, rank ^ bit);
  if (rank + core < team.size()) co_await team.send({}, rank + core);
}

/// Up a binomial tree and down again: 2 log P steps.
inline Task<> tree_barrier(Team team) {
  const Rooted tree{team, 0};
  for (int distance = 1; distance < tree.reach(); distance *= 2) co_await team.recv({}, tree.child(distance));
  if (tree.me != 0) {
    co_await team.send({}, tree.parent());
    co_await team.recv({}, tree.parent());
  }
  for (int distance = tree.farthest_child(); distance > 0; distance /= 2) co_await team.send({}, tree.child(distance));
}

/// A token goes twice around the ring: 2P steps.
inline Task<> double_ring_barrier(Team team) {
  for (int lap = 0; lap < 2 && team.size() > 1; ++lap) {
    if (team.rank() != 0) co_await team.recv({}, team.ahead(-1));
    co_await team.send({}, team.ahead(1));
    if (team.rank() == 0) co_await team.recv({}, team.ahead(-1));
  }
}

inline Task<> two_rank_barrier(Team team) {
  if (team.size() > 2) {
    throw_input_error("smpi/barrier:ompi_two_procs needs at most 2 ranks, but the communicator has ", team.size());
  }
  return dissemination_barrier(team);
}

namespace barriers {
inline constexpr BarrierAlgorithm linear{linear_barrier, "ompi_basic_linear"};
inline constexpr BarrierAlgorithm dissemination{dissemination_barrier, "ompi_bruck"};
inline constexpr BarrierAlgorithm doubling{recursive_doubling_barrier, "ompi_recursivedoubling"};
inline constexpr BarrierAlgorithm tree{tree_barrier, "ompi_tree"};
inline constexpr BarrierAlgorithm double_ring{double_ring_barrier, "ompi_doublering"};
inline constexpr BarrierAlgorithm two_ranks{two_rank_barrier, "ompi_two_procs"};
}  // namespace barriers

inline Task<> openmpi_barrier(Team team) {
  switch (look_up(tuned::barrier::table, team.size(), 0)) {
    case tuned::barrier::linear:
      return barriers::linear(team);
    case tuned::barrier::doubling:
      return barriers::doubling(team);
    case tuned::barrier::tree:
      return barriers::tree(team);
    case tuned::barrier::dissemination:
      break;
  }
  return barriers::dissemination(team);
}

namespace barriers {
inline constexpr BarrierAlgorithm openmpi{openmpi_barrier, "openmpi"};
}

/// The configured barrier.
inline Task<> barrier(Team team) {
  return team.algorithms().barrier.or_else(team.follows_simgrid() ? barriers::linear : barriers::openmpi)(team);
}

}  // namespace smpisim::coll
