// A generalised fat-tree with parallel cables, routed by "destination mod k" (Zahavi's PGFT and D-mod-K).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/platform/cluster.hpp"
#include "smpisim/platform/divisor.hpp"

namespace smpisim {

namespace detail {
class FatTreeNetwork;
}

/// Entry l of each list describes the cables between level l, where 0 is the hosts, and the level above.
struct FatTree {
  using Network = detail::FatTreeNetwork;
  static constexpr std::size_t max_levels = 32;

  std::vector<int> children{};  ///< of an upper node; their product is the number of hosts
  std::vector<int> parents{};   ///< of a lower node
  std::vector<int> cables{};    ///< between a child and one parent; empty means 1 at every level
};

namespace detail {

/// A node's position in its level is `plane + planes * subtree`: the subtree is the set of hosts below it, and the
/// plane is the choice of parents that leads to it from them.
class FatTreeNetwork final : public ClusterNetwork {
 public:
  FatTreeNetwork(const FatTree& tree, const Cluster& cluster, const ClusterOffsets& offsets)
      : ClusterNetwork{cluster, size_of(tree), offsets},
        earlier_hosts_{static_cast<std::uint32_t>(offsets.fat_tree_hosts)},
        earlier_cables_{offsets.fat_tree_cables} {
    std::uint32_t planes = 1;
    std::uint32_t nodes = host_count();
    std::uint32_t first_node = 0;
    std::uint32_t first_cable = 0;
    for (std::size_t l = 0; l < tree.children.size(); ++l) {
      const Level level{.children = Divisor{tree.children[l]},
                        .parents = Divisor{tree.parents[l]},
                        .cables = Divisor{cables_at(tree, l)},
                        .planes = planes,
                        .first_node = first_node,
                        .first_parent = first_node + nodes,
                        .first_cable = first_cable};
      levels_.push_back(level);
      first_node += nodes;
      first_cable += nodes * level.parents.value() * level.cables.value();
      nodes = nodes / level.children.value() * level.parents.value();
      planes *= level.parents.value();
    }
  }

  void route(HostId from, HostId to, Route& route, RoutingState& /*state*/) const override {
    if (loops_back(from, to, route)) return;
    Walk walk{*this, route, 4 * levels_.size() + 1};
    std::array<Descent, FatTree::max_levels> descents;  // each is written before it is read
    std::size_t height = 0;
    std::uint32_t plane = 0;
    std::uint32_t source = from;  // the subtrees that hold each end
    std::uint32_t target = to;
    std::uint32_t choices = to + earlier_hosts_;
    for (bool turned = false; !turned; turned = source == target) {
      const Level& level = levels_[height];
      const auto [later_choices, parent] = level.parents.divide(choices);
      const std::uint32_t position = plane + level.planes * source;
      walk.limiter(level.first_node + position);
      walk.cable(level.bundle(position, parent) + level.cables.divide(later_choices).remainder, up);

      const auto [target_above, child] = level.children.divide(target);
      const std::uint32_t bundle = level.bundle(plane + level.planes * target, parent);
      plane += level.planes * parent;
      descents[height++] = {bundle, child, level.first_parent + plane + level.planes_above() * target_above};
      source = level.children.divide(source).quotient;
      target = target_above;
      choices = later_choices;
    }
    for (std::uint32_t port = no_port; height-- > 0;) {
      const Level& level = levels_[height];
      const Descent& descent = descents[height];
      const std::uint32_t cable = cable_down(level, from + earlier_hosts_, descent.child, port);
      walk.cable(descent.bundle + cable, down);
      walk.limiter(descent.parent_node);
      port = descent.child + cable * level.children.value();
    }
    walk.limiter(to);
  }

  [[nodiscard]] std::string shape() const override { return concat(levels_.size(), "-level fat-tree"); }

  void advance(ClusterOffsets& offsets) const override {
    ClusterNetwork::advance(offsets);
    offsets.fat_tree_hosts += host_count();
    offsets.fat_tree_cables += cable_count();
  }

 private:
  struct Level {
    Divisor children;
    Divisor parents;
    Divisor cables;
    std::uint32_t planes;
    std::uint32_t first_node;
    std::uint32_t first_parent;
    std::uint32_t first_cable;

    [[nodiscard]] std::uint32_t planes_above() const { return planes * parents.value(); }

    /// The first of the parallel cables from a node to one of its parents.
    [[nodiscard]] std::uint32_t bundle(std::uint32_t position, std::uint32_t parent) const {
      return first_cable + (position * parents.value() + parent) * cables.value();
    }
  };

  /// One step of the way down, worked out on the way up.
  struct Descent {
    std::uint32_t bundle;
    std::uint32_t child;
    std::uint32_t parent_node;
  };

  static constexpr std::uint32_t no_port = UINT32_MAX;

  /// The source picks among parallel cables, but SimGrid prefers the first port above the one that it took last.
  static std::uint32_t cable_down(const Level& level, std::uint32_t source, std::uint32_t child,
                                  std::uint32_t last_port) {
    if (level.cables.value() == 1) return 0;
    if (last_port != no_port) {
      const std::uint32_t above = child > last_port ? 0 : level.children.divide(last_port - child).quotient + 1;
      if (above < level.cables.value()) return above;
    }
    return level.cables.divide(source).remainder;
  }

  static int cables_at(const FatTree& tree, std::size_t level) { return tree.cables.empty() ? 1 : tree.cables[level]; }

  static Size size_of(const FatTree& tree) {
    const std::size_t height = tree.children.size();
    if (height < 1 || height > FatTree::max_levels) {
      throw_input_error("a fat-tree has 1 to ", FatTree::max_levels, " levels, not ", height);
    }
    if (tree.parents.size() != height || (!tree.cables.empty() && tree.cables.size() != height)) {
      throw_input_error("a fat-tree needs one count of children, of parents and of cables for each level, but has ",
                        height, ", ", tree.parents.size(), " and ", tree.cables.size());
    }
    Size size{.hosts = 1};
    for (const int children : tree.children) {
      size.hosts = capped_product(size.hosts, at_least_one(children, "a fat-tree's count of children"));
    }
    std::uint64_t nodes = size.hosts;
    for (std::size_t l = 0; l < height; ++l) {
      const std::uint64_t bundles =
          capped_product(nodes, at_least_one(tree.parents[l], "a fat-tree's count of parents"));
      size.cables += capped_product(bundles, at_least_one(cables_at(tree, l), "a fat-tree's count of cables"));
      nodes = bundles / static_cast<std::uint64_t>(tree.children[l]);
      size.switches += nodes;
    }
    return size;
  }

  [[nodiscard]] std::string cable_name(std::uint32_t cable) const override {
    const Level* level = &levels_.back();
    while (level->first_cable > cable) --level;
    const auto [position, parent] = level->parents.divide(level->cables.divide(cable - level->first_cable).quotient);
    const std::uint32_t plane = position % level->planes + level->planes * parent;
    const std::uint32_t subtree = position / level->planes / level->children.value();
    return concat("link_from_", node_number(level->first_node + position), '_',
                  node_number(level->first_parent + plane + level->planes_above() * subtree), '_',
                  earlier_cables_ + cable);
  }

  std::vector<Level> levels_;
  std::uint32_t earlier_hosts_;  ///< SimGrid numbers the hosts of all fat-trees together when it picks a path
  std::uint64_t earlier_cables_;
};

}  // namespace detail
}  // namespace smpisim
