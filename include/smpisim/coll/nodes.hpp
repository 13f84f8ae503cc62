// Algorithms that know which ranks share a host, and MPICH's rules for bcast, reduce and allreduce, which use them.
// The ranks of a host form a node, and its lowest rank is its leader.
#pragma once

#include <algorithm>
#include <cstddef>
#include <unordered_map>
#include <utility>
#include <vector>

#include "smpisim/coll/allreduce.hpp"
#include "smpisim/coll/bcast.hpp"
#include "smpisim/coll/reduce.hpp"

namespace smpisim::coll {

/// The nodes of a communicator, as they were when it first asked. It is built once, for all of its ranks.
class Nodes {
 public:
  explicit Nodes(const Team& team)
      : discovery_tag_{team.tag()}, has_discovered_(static_cast<std::size_t>(team.size())) {
    std::unordered_map<HostId, std::size_t> node_by_host;
    std::vector<std::vector<RankId>> members;
    std::vector<RankId> leaders;
    for (int rank = 0; rank < team.size(); ++rank) {
      const auto [node, is_new] = node_by_host.try_emplace(team.host_of(rank).id(), members.size());
      if (is_new) {
        members.emplace_back();
        leaders.push_back(static_cast<RankId>(rank));
      }
      members[node->second].push_back(static_cast<RankId>(rank));
      node_of_.push_back(static_cast<int>(node->second));
    }
    for (std::vector<RankId>& node : members) nodes_.emplace_back(std::move(node));
    leaders_ = Group{std::move(leaders)};
    is_uniform_ =
        std::all_of(nodes_.begin(), nodes_.end(), [&](const Group& g) { return g.size() == nodes_[0].size(); });
  }

  static Nodes& of(const Team& team) { return team.roster().context().attachments.get<Nodes>(team); }

  [[nodiscard]] int node_of(int rank) const { return node_of_[static_cast<std::size_t>(rank)]; }
  [[nodiscard]] const Group& around(int rank) const { return nodes_[static_cast<std::size_t>(node_of(rank))]; }
  [[nodiscard]] int leader_of(int rank) const { return static_cast<int>(around(rank)[0]); }
  [[nodiscard]] const Group& leaders() const { return leaders_; }
  [[nodiscard]] bool is_uniform() const { return is_uniform_; }

  /// True once for each rank, in the first call that asked.
  bool claim_discovery(const Team& team) {
    const auto rank = static_cast<std::size_t>(team.rank());
    if (team.tag() != discovery_tag_ || has_discovered_[rank]) return false;
    has_discovered_[rank] = true;
    return true;
  }

 private:
  std::vector<Group> nodes_;
  std::vector<int> node_of_;
  Group leaders_;
  bool is_uniform_ = false;
  int discovery_tag_;
  std::vector<bool> has_discovered_;
};

/// One rank's view of the two levels.
struct Levels {
  explicit Levels(const Team& team)
      : nodes{Nodes::of(team)},
        node{team.roster(), nodes.around(team.rank())},
        leaders{team.roster(), nodes.leaders()},
        leads{nodes.leader_of(team.rank()) == team.rank()} {}

  const Nodes& nodes;
  Roster node;
  Roster leaders;
  bool leads;
};

namespace detail {

/// The traffic by which a real library would learn the placement.
inline Task<> discover_then(Team team, Task<> task) {
  const Levels levels{team};
  const Buffer word = phantom<std::byte>(4);
  co_await shift(team, ConstBlocks::repeated(word), Blocks::repeated(word));
  if (levels.leads) co_await shift(team.within(levels.leaders), ConstBlocks::repeated(word), Blocks::repeated(word));
  co_await scatter_ring_bcast(team.within(levels.node), word, 0);
  co_await fan_in_allreduce(team, word, word, ops::band);
  co_await std::move(task);
}

}  // namespace detail

/// `task`, after the discovery of the nodes if this is the communicator's first need of them.
inline Task<> after_discovery(const Team& team, Task<> task) {
  if (team.roster().is_part() || !Nodes::of(team).claim_discovery(team)) return task;
  return detail::discover_then(team, std::move(task));
}

namespace bcasts {
inline constexpr Rule<BcastAlgorithm> mpich_flat_rules[] = {
    {.use = binomial, .below_size = 12 * kib},
    {.use = binomial, .up_to_ranks = 8},
    {.use = scatter_doubling, .below_size = 512 * kib, .ranks = Ranks::even},
    {.use = scatter_ring}};
}

inline Task<> mpich_flat_bcast(Team team, Buffer data, int root) {
  return look_up(bcasts::mpich_flat_rules, team.size(), data.bytes())(team, data, root);
}

inline Task<> mpich_flat_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  const bool is_short = !can_be_halved(team, in) || in.bytes() < 2 * kib;
  return (is_short || !op.is_commutative() ? reduces::binomial : reduces::halving_gather)(team, in, out, op, root);
}

inline Task<> mpich_flat_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  const bool is_short = !can_be_halved(team, in) || in.bytes() <= 2 * kib;
  return (is_short || !op.is_commutative() ? allreduces::doubling : allreduces::rabenseifner)(team, in, out, op);
}

namespace detail {

/// From rank 0 down a binomial tree to every `run`-th rank, and from each of those down another to the ranks after it.
inline Task<> bcast_by_runs(Team team, Buffer data, int root, int run) {
  const Roster firsts{team.roster(), Group{0, team.size() / run, run}};
  const Roster ours{team.roster(), Group{static_cast<RankId>(team.rank() / run * run), run}};
  co_await hand_over(team, data, root, data, 0);
  if (team.rank() % run == 0) co_await binomial_bcast(team.within(firsts), data, 0);
  co_await binomial_bcast(team.within(ours), data, 0);
}

inline Task<> reduce_by_levels(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  const Levels levels{team};
  const Scratch of_node = team.scratch(in, levels.leads ? in.count() : 0);
  const Scratch of_all = team.scratch(of_node);
  if (levels.nodes.leaders().size() > 1) {
    co_await mpich_flat_reduce(team.within(levels.node), in, of_node, op, 0);
    if (levels.leads) {
      co_await mpich_flat_reduce(team.within(levels.leaders), of_node, of_all, op, levels.nodes.node_of(root));
    }
  } else if (in.bytes() <= 2 * kib) {
    co_await linear_reduce(team, in, of_all, op, 0);
  } else {
    co_await four_nomial_reduce(team, in, out, op, root);
    co_return;
  }
  co_await hand_over(team, of_all, levels.nodes.leader_of(root), out, root);
}

inline Task<> allreduce_by_levels(Team team, ConstBuffer in, Buffer out, Op op) {
  if (in.count() == 0) co_return;
  const Levels levels{team};
  co_await mpich_flat_allreduce(team.within(levels.node), in, out, op);
  if (levels.leads) co_await recursive_doubling_allreduce(team.within(levels.leaders), out, out, op);
  co_await bcast(team.within(levels.node), out, 0);
}

}  // namespace detail

/// Binomial trees between and within nodes, if all are of one size. It takes the ranks of a node to be consecutive.
inline Task<> two_level_bcast(Team team, Buffer data, int root) {
  if (team.roster().is_part()) return mpich_flat_bcast(team, data, root);
  const Nodes& nodes = Nodes::of(team);
  if (!nodes.is_uniform()) return after_discovery(team, mpich_flat_bcast(team, data, root));
  return after_discovery(team, detail::bcast_by_runs(team, data, root, nodes.around(0).size()));
}

/// To the leader in each node, then among the leaders.
inline Task<> two_level_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  const bool is_flat = team.roster().is_part() || !op.is_commutative();
  return after_discovery(team, (is_flat ? mpich_flat_reduce : detail::reduce_by_levels)(team, in, out, op, root));
}

/// Within each node, then among the leaders, who then tell their nodes.
inline Task<> two_level_allreduce(Team team, ConstBuffer in, Buffer out, Op op) {
  const bool is_flat = team.roster().is_part() || !op.is_commutative();
  return after_discovery(team, (is_flat ? mpich_flat_allreduce : detail::allreduce_by_levels)(team, in, out, op));
}

inline Task<> discovering_four_nomial_bcast(Team team, Buffer data, int root) {
  return after_discovery(team, four_nomial_bcast(team, data, root));
}

namespace bcasts {
inline constexpr BcastAlgorithm two_level{two_level_bcast, "SMP_binomial"};
inline constexpr BcastAlgorithm four_nomial{discovering_four_nomial_bcast, "mvapich2_knomial_intra_node"};
}  // namespace bcasts
namespace reduces {
inline constexpr ReduceAlgorithm two_level{two_level_reduce, "mvapich2_two_level"};
}
namespace allreduces {
inline constexpr AllreduceAlgorithm two_level{two_level_allreduce, "mvapich2_two_level"};
}

}  // namespace smpisim::coll
