// Scatter algorithms. `all` means something on the root alone. Only the fan-out is used for unequal blocks.
#pragma once

#include <algorithm>
#include <cstddef>

#include "smpisim/coll/algorithms.hpp"
#include "smpisim/coll/pieces.hpp"
#include "smpisim/coll/posted.hpp"

namespace smpisim::coll {

/// The root sends to all at once.
inline Task<> fan_out_scatter(Team team, ConstBlocks all, Buffer own, int root) {
  return complete(post_fan_out(team, all, own, root));
}

/// The root sends to one rank after another.
inline Task<> linear_scatter(Team team, ConstBlocks all, Buffer own, int root) {
  if (team.rank() != root) {
    co_await team.recv(own, root);
    co_return;
  }
  team.copy(all[root], own);
  for (int peer = 0; peer < team.size(); ++peer) {
    if (peer != root) co_await team.send(all[peer], peer);
  }
}

/// Down a binomial tree, each message carrying a whole subtree, the smallest first.
inline Task<> binomial_scatter(Team team, ConstBlocks all, Buffer own, int root) {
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
  for (int distance = 1; distance < tree.reach(); distance *= 2) {
    co_await team.send(blocks.range(distance, std::min(2 * distance, tree.reach())), tree.child(distance));
  }
}

namespace scatters {
inline constexpr ScatterAlgorithm fan_out{fan_out_scatter, "ompi_linear_nb"};
inline constexpr ScatterAlgorithm linear{linear_scatter, "ompi_basic_linear"};
inline constexpr ScatterAlgorithm binomial{binomial_scatter, "ompi_binomial"};
}  // namespace scatters

/// The configured scatter, of equal blocks.
inline Task<> scatter(Team team, ConstBlocks all, Buffer own, int root) {
  return team.algorithms().scatter.or_else(scatters::fan_out)(team, all, own, root);
}

}  // namespace smpisim::coll
