// The calls of Comm that create and query process topologies.
#pragma once

#include <memory>
#include <utility>

#include "smpisim/mpi/comm.hpp"
#include "smpisim/mpi/comm/creation.ipp"

namespace smpisim {

namespace detail {

template <class Handle, class Describe>
Task<Handle> create_as(const Creation& call, int size, Describe describe) {
  const int ranks = call.port().context->group.size();
  if (size > ranks) call.reject(Misuse::topology, size, " nodes are more than the ", ranks, " ranks");
  return call.collectively(create_with_topology<Handle>(call.port(), size, std::move(describe)),
                           {.leading_ranks = size});
}

inline Topology& topology_as(const Port& port, TopologyKind kind, const char* name) {
  Topology* const shared = topology_of(*port.context).get();
  if (shared == nullptr || shared->kind != kind)
    throw_usage_error(Misuse::topology, "the communicator has no ", name, "topology");
  return *shared;
}

inline void require_weight(const Creation& call, int weight) {
  if (weight < 0) call.reject(Misuse::argument, "weight ", weight, " is negative");
}

inline void require_neighbors(const Creation& call, std::span<const int> ranks, bool is_weighted,
                              std::span<const int> weights) {
  for (const int rank : ranks) {
    if (rank != proc_null) call.require_peer(rank, "neighbour");
  }
  if (weights.size() != (is_weighted ? ranks.size() : 0)) {
    call.reject(Misuse::argument, weights.size(), " weights do not fit ", ranks.size(),
                is_weighted ? " neighbours" : " unweighted neighbours");
  }
  for (const int weight : weights) require_weight(call, weight);
}

inline std::vector<Adjacency>& distributed(Topology& topology, int size) {
  topology.kind = TopologyKind::distributed_graph;
  topology.adjacency.resize(static_cast<std::size_t>(size));
  return topology.adjacency;
}

template <class Handle>
Task<Handle> gather_edges(Port port, std::span<const Edge> edges, bool is_weighted) {
  const int size = port.context->group.size();
  const auto describe = [&](Topology& topology, bool /*is_first*/) {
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
  const Handle result = co_await create_with_topology<Handle>(port, size, describe);
  co_await setup::barrier(port_of(result));
  co_return result;
}

}  // namespace detail

template <class V>
Task<Comm> BasicComm<V>::cart_create(std::span<const int> dims, std::span<const int> periods, Location where) const {
  const detail::Creation call{port(), calls::cart_create, where};
  call.require_intra();
  Grid grid = call.naming([&] { return Grid{dims, periods}; });
  const int size = grid.size();
  return detail::create_as<Comm>(call, size, [grid = std::move(grid)](detail::Topology& topology, bool is_first) {
    if (is_first) topology.grid = grid;
    topology.kind = TopologyKind::cartesian;
    return topology.grid == grid;
  });
}

template <class V>
Task<Comm> BasicComm<V>::cart_sub(std::span<const int> kept, Location where) const {
  const detail::Creation call{port(), calls::cart_sub, where};
  auto part = std::make_shared<detail::Topology>();
  part->kind = TopologyKind::cartesian;
  part->grid = call.naming([&] { return grid().sub(kept); });
  const int color = grid().part_of(rank(), kept);
  return call.collectively(detail::split<Comm>(port_, color, 0, std::move(part)), {.color = color});
}

template <class V>
Task<Comm> BasicComm<V>::graph_create(std::span<const int> index, std::span<const int> edges, Location where) const {
  const detail::Creation call{port(), calls::graph_create, where};
  call.require_intra();
  return detail::create_as<Comm>(
      call, static_cast<int>(index.size()), [call, index, edges](detail::Topology& topology, bool is_first) {
        if (is_first) topology.graph = call.naming([&] { return Graph{index, edges}; });
        topology.kind = TopologyKind::graph;
        return topology.graph.edges().size() == edges.size();  // comparing them all would take each rank O(edges)
      });
}

template <class V>
Task<Comm> BasicComm<V>::dist_graph_create_adjacent(const Adjacency& own, Location where) const {
  const detail::Creation call{port(), calls::dist_graph_create_adjacent, where};
  call.require_intra();
  detail::require_neighbors(call, own.sources, own.is_weighted, own.source_weights);
  detail::require_neighbors(call, own.destinations, own.is_weighted, own.destination_weights);
  return detail::create_as<Comm>(call, size(),
                                 [own, rank = rank(), size = size()](detail::Topology& topology, bool /*is_first*/) {
                                   detail::distributed(topology, size)[static_cast<std::size_t>(rank)] = own;
                                   return true;
                                 });
}

template <class V>
Task<Comm> BasicComm<V>::dist_graph_create(std::span<const Edge> edges, bool is_weighted, Location where) const {
  const detail::Creation call{port(), calls::dist_graph_create, where};
  call.require_intra();
  for (const Edge& edge : edges) {
    call.require_peer(edge.source, "source");
    call.require_peer(edge.destination, "destination");
    if (is_weighted) detail::require_weight(call, edge.weight);
  }
  return call.collectively(detail::gather_edges<Comm>(port_, edges, is_weighted));
}

template <class V>
TopologyKind BasicComm<V>::topology() const {
  const auto& shared = detail::topology_of(*port().context);
  return shared ? shared->kind : TopologyKind::none;
}

template <class V>
const Grid& BasicComm<V>::grid() const {
  return detail::topology_as(port(), TopologyKind::cartesian, "Cartesian ").grid;
}

template <class V>
const Graph& BasicComm<V>::graph() const {
  return detail::topology_as(port(), TopologyKind::graph, "graph ").graph;
}

template <class V>
const Adjacency& BasicComm<V>::neighbors() const {
  const TopologyKind kind = topology();
  detail::Topology& shared = detail::topology_as(port_, kind, "");
  shared.adjacency.resize(static_cast<std::size_t>(size()));
  Adjacency& own = shared.adjacency[static_cast<std::size_t>(rank())];
  if (kind == TopologyKind::distributed_graph || !own.sources.empty()) return own;
  if (kind == TopologyKind::graph) {
    const std::span<const int> nodes = shared.graph.neighbors(rank());
    own.sources.assign(nodes.begin(), nodes.end());
  }
  for (int d = 0; d < static_cast<int>(shared.grid.dims().size()); ++d) {
    const Shift shift = cart_shift(d);
    own.sources.insert(own.sources.end(), {shift.source, shift.destination});
  }
  own.destinations = own.sources;
  return own;
}

}  // namespace smpisim
