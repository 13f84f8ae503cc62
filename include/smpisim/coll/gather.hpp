// Gather algorithms, and the `openmpi` choice among them. `all` means something on the root alone. The fan-in and the
// linear one serve unequal blocks too.
#pragma once

#include <algorithm>
#include <cstddef>

#include "smpisim/coll/algorithms.hpp"
#include "smpisim/coll/pieces.hpp"
#include "smpisim/coll/posted.hpp"
#include "smpisim/coll/rules.hpp"
#include "smpisim/coll/tuned.hpp"

namespace smpisim::coll {

/// The root receives from all at once.
inline Task<> fan_in_gather(Team team, ConstBuffer own, Blocks all, int root) {
  return complete(post_fan_in(team, own, all, root));
}

/// The root receives from one rank after another.
template <Empties empties>
Task<> linear_gather(Team team, ConstBuffer own, Blocks all, int root) {
  if (team.rank() != root) {
    if (travels(own, empties)) co_await team.send(own, root);
    co_return;
  }
  team.copy(own, all[root]);
  for (int peer = 0; peer < team.size(); ++peer) {
    if (peer != root && travels(all[peer], empties)) co_await team.recv(all[peer], peer);
  }
}

/// Up a binomial tree, each message carrying a whole subtree: log P steps.
inline Task<> binomial_gather(Team team, ConstBuffer own, Blocks all, int root) {
  const Rooted tree{team, root};
  const std::size_t block = own.bytes();
  const Scratch subtree = team.scratch_bytes(own, block * static_cast<std::size_t>(tree.reach()));
  const Blocks blocks = Blocks::equal(subtree.slice(0, block));
  team.copy(own, subtree);
  for (int distance = 1; distance < tree.reach(); distance *= 2) {
    co_await team.recv(blocks.range(distance, std::min(2 * distance, tree.reach())), tree.child(distance));
  }
  if (tree.me != 0) {
    co_await team.send(subtree, tree.parent());
    co_return;
  }
  team.copy(blocks.range(0, tree.size - root), all.range(root, tree.size));
  team.copy(blocks.range(tree.size - root, tree.size), all.range(0, root));
}

/// The root invites one rank after another, and goes on to the next once the first of two messages has come. Unless
/// the block is cut, the second is empty.
template <bool is_cut>
Task<> synchronised_gather(Team team, ConstBuffer own, Blocks all, int root) {
  const Cuts cuts{own.bytes(), !is_cut ? own.bytes() : own.bytes() > 90 * kib ? 32 * kib : kib, 2};
  if (team.rank() != root) {
    const Packed packed{team, own};
    packed.load(team, own);
    co_await team.recv({}, root);
    co_await team.send(cuts.of(packed.bytes(), 0), root);
    co_await team.send(cuts.of(packed.bytes(), 1), root);
    co_return;
  }
  const PackedBlocks blocks{team, all, 0};
  team.copy(own, blocks[root]);
  Posted rests{team};
  for (int peer = 0; peer < team.size(); ++peer) {
    if (peer == root) continue;
    Request start = team.irecv(cuts.of(blocks[peer], 0), peer);
    co_await team.send({}, peer);
    rests.irecv(cuts.of(blocks[peer], 1), peer);
    co_await Team::wait(start);
  }
  co_await rests.wait();
  blocks.store(team, all);
}

namespace gathers {
inline constexpr GatherAlgorithm fan_in{fan_in_gather, "default"};
inline constexpr GatherAlgorithm linear{linear_gather<Empties::sent>, "ompi_basic_linear"};
inline constexpr GatherAlgorithm binomial{binomial_gather, "ompi_binomial"};
inline constexpr GatherAlgorithm synchronised{synchronised_gather<true>, "ompi_linear_sync"};
inline constexpr GatherAlgorithm whole_synchronised{synchronised_gather<false>, "openmpi_linear_sync"};
inline constexpr GatherAlgorithm sparse{linear_gather<Empties::skipped>, "openmpi_linear"};
}  // namespace gathers

inline Task<> openmpi_gather(Team team, ConstBuffer own, Blocks all, int root) {
  if (own.bytes() == 0) return nothing();
  switch (look_up(tuned::gather::table, team.size(), own.bytes())) {
    case tuned::gather::linear:
      return gathers::linear(team, own, all, root);
    case tuned::gather::synchronised:
      return gathers::whole_synchronised(team, own, all, root);
    case tuned::gather::binomial:
      break;
  }
  return gathers::binomial(team, own, all, root);
}

inline Task<> openmpi_gatherv(Team team, ConstBuffer own, Blocks all, int root) {
  return gathers::sparse(team, own, all, root);
}

namespace gathers {
inline constexpr GatherAlgorithm openmpi{openmpi_gather, "openmpi"};
}

/// The configured gather, of equal blocks.
inline Task<> gather(Team team, ConstBuffer own, Blocks all, int root) {
  return team.algorithms().gather.or_else(team.follows_simgrid() ? gathers::fan_in : gathers::openmpi)(team, own, all,
                                                                                                       root);
}

}  // namespace smpisim::coll
