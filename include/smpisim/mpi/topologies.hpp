// The calls of Comm that create and query process topologies. Ranks keep their order: none is ever renumbered.
// The spans that a creation is given must live until its await ends.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "smpisim/mpi/communicators.hpp"
#include "smpisim/mpi/topology.hpp"

namespace smpisim {

namespace calls {
inline constexpr CallType cart_create{"cart_create", CallFamily::communicator};
inline constexpr CallType cart_sub{"cart_sub", CallFamily::communicator};
inline constexpr CallType graph_create{"graph_create", CallFamily::communicator};
/// Costs what a dup costs.
inline constexpr CallType dist_graph_create_adjacent{"dist_graph_create_adjacent", CallFamily::communicator};
/// Costs what a dup and a barrier on the copy cost.
inline constexpr CallType dist_graph_create{"dist_graph_create", CallFamily::communicator};
}  // namespace calls

template <class Handle>
class Topologies : public Communicators<Handle> {
 public:
  using Communicators<Handle>::Communicators;

  /// Ranks beyond the size of the grid are left out.
  Task<Handle> cart_create(std::span<const int> dims, std::span<const int> periods = {},
                           Location where = Location::current()) const {
    const CallInfo info = this->creating_within(calls::cart_create, where);
    Grid grid = naming(info, [&] { return Grid{dims, periods}; });
    const int size = grid.size();
    auto describe = [grid = std::move(grid)](detail::Topology& topology, bool is_first) {
      if (is_first) topology.grid = grid;
      topology.kind = TopologyKind::cartesian;
      return topology.grid == grid;
    };
    return create_as(info, size, std::move(describe), {.dims = dims, .periods = periods});
  }

  /// Cuts the grid into grids of the dimensions for which `kept` is not 0.
  Task<Handle> cart_sub(std::span<const int> kept, Location where = Location::current()) const {
    const CallInfo info = this->creating(calls::cart_sub, where);
    auto part = std::make_shared<detail::Topology>();
    part->kind = TopologyKind::cartesian;
    part->grid = naming(info, [&] { return grid().sub(kept); });
    const int color = grid().part_of(this->rank(), kept);
    return this->collectively(info, detail::split<Handle>(this->port(), color, 0, std::move(part)),
                              CommCreation{.color = color, .dims = kept});
  }

  /// See Graph for the arguments. Ranks beyond its nodes are left out.
  Task<Handle> graph_create(std::span<const int> index, std::span<const int> edges,
                            Location where = Location::current()) const {
    const CallInfo info = this->creating_within(calls::graph_create, where);
    auto describe = [self = *this, info, index, edges](detail::Topology& topology, bool is_first) {
      if (is_first) topology.graph = self.naming(info, [&] { return Graph{index, edges}; });
      topology.kind = TopologyKind::graph;
      return topology.graph.edges().size() == edges.size();  // comparing them all would take each rank O(edges)
    };
    return create_as(info, static_cast<int>(index.size()), describe, {.dims = index, .periods = edges});
  }

  /// Each rank lists its own neighbours.
  Task<Handle> dist_graph_create_adjacent(const Adjacency& own, Location where = Location::current()) const {
    const CallInfo info = this->creating_within(calls::dist_graph_create_adjacent, where);
    require_neighbors(info, own.sources, own.is_weighted, own.source_weights);
    require_neighbors(info, own.destinations, own.is_weighted, own.destination_weights);
    auto describe = [own, rank = this->rank(), size = this->size()](detail::Topology& topology, bool /*is_first*/) {
      distributed(topology, size)[static_cast<std::size_t>(rank)] = own;
      return true;
    };
    return create_as(info, this->size(), std::move(describe), {});
  }

  /// Each rank lists any edges. Adjacency are in the order in which their edges were given.
  Task<Handle> dist_graph_create(std::span<const Edge> edges, bool is_weighted = false,
                                 Location where = Location::current()) const {
    const CallInfo info = this->creating_within(calls::dist_graph_create, where);
    for (const Edge& edge : edges) {
      this->require_peer(info, edge.source, "source");
      this->require_peer(info, edge.destination, "destination");
      if (is_weighted) require_weight(info, edge.weight);
    }
    return this->collectively(info, gather_edges(this->port(), edges, is_weighted), CommCreation{});
  }

  [[nodiscard]] TopologyKind topology() const {
    const auto& shared = detail::topology_of(this->context());
    return shared ? shared->kind : TopologyKind::none;
  }

  // The following throw UsageError if the communicator has no such topology.

  [[nodiscard]] const Grid& grid() const { return topology_as(TopologyKind::cartesian, "Cartesian ").grid; }
  [[nodiscard]] const Graph& graph() const { return topology_as(TopologyKind::graph, "graph ").graph; }

  [[nodiscard]] std::vector<int> cart_coordinates() const { return grid().coordinates(this->rank()); }
  [[nodiscard]] Shift cart_shift(int dimension, int distance = 1) const {
    return grid().shift(this->rank(), dimension, distance);
  }

  /// This rank's, under any topology. In a grid they are the one before and the one after, for each dimension in turn.
  [[nodiscard]] const Adjacency& neighbors() const {
    const TopologyKind kind = topology();
    detail::Topology& shared = topology_as(kind, "");
    shared.adjacency.resize(static_cast<std::size_t>(this->size()));
    Adjacency& own = shared.adjacency[static_cast<std::size_t>(this->rank())];
    if (kind == TopologyKind::distributed_graph || !own.sources.empty()) return own;
    if (kind == TopologyKind::graph) {
      const std::span<const int> nodes = shared.graph.neighbors(this->rank());
      own.sources.assign(nodes.begin(), nodes.end());
    }
    for (int d = 0; d < static_cast<int>(shared.grid.dims().size()); ++d) {
      const Shift shift = cart_shift(d);
      own.sources.insert(own.sources.end(), {shift.source, shift.destination});
    }
    own.destinations = own.sources;
    return own;
  }

 private:
  /// Adds the rank and the call to an error from `step`.
  template <class Step>
  auto naming(const CallInfo& info, Step step) const {
    try {
      return step();
    } catch (const UsageError& error) {
      this->caller().reject(info, error.misuse, error.what());
    }
  }

  template <class Describe>
  Task<Handle> create_as(const CallInfo& info, int size, Describe describe, const CommCreation& details) const {
    if (size > this->size()) {
      this->caller().reject(info, Misuse::topology, size, " nodes are more than the ", this->size(), " ranks");
    }
    return this->collectively(info, detail::create_with_topology<Handle>(this->port(), size, std::move(describe)),
                              details);
  }

  detail::Topology& topology_as(TopologyKind kind, const char* name) const {
    if (kind == TopologyKind::none || topology() != kind) {
      throw_usage_error(Misuse::topology, "the communicator has no ", name, "topology");
    }
    return *detail::topology_of(this->context());
  }

  void require_weight(const CallInfo& info, int weight) const {
    if (weight < 0) this->caller().reject(info, Misuse::argument, "weight ", weight, " is negative");
  }

  void require_neighbors(const CallInfo& info, std::span<const int> ranks, bool is_weighted,
                         std::span<const int> weights) const {
    for (const int rank : ranks) {
      if (rank != proc_null) this->require_peer(info, rank, "neighbour");
    }
    if (weights.size() != (is_weighted ? ranks.size() : 0)) {
      this->caller().reject(info, Misuse::argument, weights.size(), " weights do not fit ", ranks.size(),
                            is_weighted ? " neighbours" : " unweighted neighbours");
    }
    for (const int weight : weights) require_weight(info, weight);
  }

  static std::vector<Adjacency>& distributed(detail::Topology& topology, int size) {
    topology.kind = TopologyKind::distributed_graph;
    topology.adjacency.resize(static_cast<std::size_t>(size));
    return topology.adjacency;
  }

  static Task<Handle> gather_edges(Port port, std::span<const Edge> edges, bool is_weighted) {
    const int size = port.context->group.size();
    const auto describe = [&](detail::Topology& topology, bool /*is_first*/) {
      std::vector<Adjacency>& all = distributed(topology, size);
      all[static_cast<std::size_t>(port.rank)].is_weighted = is_weighted;
      for (const Edge& edge : edges) {
        Adjacency& from = all[static_cast<std::size_t>(edge.source)];
        Adjacency& to = all[static_cast<std::size_t>(edge.destination)];
        from.destinations.push_back(edge.destination);
        to.sources.push_back(edge.source);
        if (!is_weighted) continue;
        from.destination_weights.push_back(edge.weight);
        to.source_weights.push_back(edge.weight);
      }
      return true;
    };
    const Handle result = co_await detail::create_with_topology<Handle>(port, size, describe);
    co_await setup::barrier(result.port());
    co_return result;
  }
};

}  // namespace smpisim
