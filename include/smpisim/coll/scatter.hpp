// Scatter algorithms, and the `openmpi` choice among them. `all` means something on the root alone. The fan-out and the
// linear one serve unequal blocks too.
#pragma once

#include <algorithm>
#include <cstddef>

#include "smpisim/coll/algorithms.hpp"
#include "smpisim/coll/pieces.hpp"
#include "smpisim/coll/posted.hpp"
#include "smpisim/coll/tuned.hpp"

namespace smpisim::coll {

/// The root sends to all at once.
inline Task<> fan_out_scatter(Team team, ConstBlocks all, Buffer own, int root) {
  return complete(post_fan_out(team, all, own, root));
}

/// The root sends to one rank after another.
template <Empties empties>
Task<> linear_scatter(Team team, ConstBlocks all, Buffer own, int root) {
  if (team.rank() != root) {
    if (travels(own, empties)) co_await team.recv(own, root);
    co_return;
  }
  team.copy(all[root], own);
  for (int peer = 0; peer < team.size(); ++peer) {
    if (peer != root && travels(all[peer], empties)) co_await team.send(all[peer], peer);
  }
}

/// Down a binomial tree, each message carrying a whole subtree.
template <bool is_farthest_first>
Task<> binomial_scatter(Team team, ConstBlocks all, Buffer own, int root) {
  const Rooted tree{team, root};
  const ConstBuffer block = tree.me == 0 ? all[root] : ConstBuffer{own};
  const Scratch subtree = team.scratch_bytes(block, block.bytes() * static_cast<std::size_t>(tree.reach()));
  const Blocks blocks = Blocks::equal(subtree.slice(0, block.bytes()));
  if (tree.me == 0) {
    team.copy(all.range(root, tree.size), blocks.range(0, tree.size - root));
    team.copy(all.range(0, root), blocks.range(tree.size - root, tree.size));
  } else {
    co_await team.recv(subtree, tree.parent());
  }
  team.copy(blocks[0], own);
  for (int step = 1; step < tree.reach(); step *= 2) {
    const int distance = is_farthest_first ? tree.farthest_child() / step : step;
    co_await team.send(blocks.range(distance, std::min(2 * distance, tree.reach())), tree.child(distance));
  }
}

namespace scatters {
inline constexpr ScatterAlgorithm fan_out{fan_out_scatter, "ompi_linear_nb"};
inline constexpr ScatterAlgorithm linear{linear_scatter<Empties::sent>, "ompi_basic_linear"};
inline constexpr ScatterAlgorithm binomial{binomial_scatter<false>, "ompi_binomial"};
inline constexpr ScatterAlgorithm farthest_first{binomial_scatter<true>, "openmpi_binomial"};
inline constexpr ScatterAlgorithm sparse{linear_scatter<Empties::skipped>, "openmpi_linear"};
}  // namespace scatters

inline std::size_t scattered_bytes(const Team& team, const ConstBlocks& all, Buffer own, int root) {
  return team.rank() == root ? all[root].bytes() : own.bytes();
}

inline Task<> openmpi_scatter(Team team, ConstBlocks all, Buffer own, int root) {
  const std::size_t block = scattered_bytes(team, all, own, root);
  if (block == 0) return nothing();
  switch (look_up(tuned::scatter::table, team.size(), block)) {
    case tuned::scatter::linear:
      return scatters::linear(team, all, own, root);
    case tuned::scatter::fan_out:
      return scatters::fan_out(team, all, own, root);
    case tuned::scatter::binomial:
      break;
  }
  return scatters::farthest_first(team, all, own, root);
}

inline Task<> openmpi_scatterv(Team team, ConstBlocks all, Buffer own, int root) {
  return scatters::sparse(team, all, own, root);
}

namespace scatters {
inline constexpr ScatterAlgorithm openmpi{openmpi_scatter, "openmpi"};
}

/// The configured scatter, of equal blocks.
inline Task<> scatter(Team team, ConstBlocks all, Buffer own, int root) {
  return team.algorithms().scatter.or_else(team.follows_simgrid() ? scatters::fan_out : scatters::openmpi)(team, all,
                                                                                                           own, root);
}

}  // namespace smpisim::coll
