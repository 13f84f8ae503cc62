// Cartesian grids, graphs and distributed graphs. Ranks are never reordered.
#include <algorithm>
#include <vector>

#include "runtime/bindings/mpi/communicators.hpp"
#include "runtime/bindings/mpi/rank_state.hpp"

namespace smpisim::bindings {
namespace {

static_assert(MPI_CART == static_cast<int>(TopologyKind::cartesian) &&
              MPI_GRAPH == static_cast<int>(TopologyKind::graph) &&
              MPI_DIST_GRAPH == static_cast<int>(TopologyKind::distributed_graph));

using Integers = std::span<const int>;

Integers per_dimension(const int* values, int ndims, const char* argument) {
  return array(values, non_negative(ndims, "ndims", MPI_ERR_DIMS), argument);
}

Integers index_array(int nnodes, const int* index) { return array(index, non_negative(nnodes, "nnodes"), "index"); }

Integers edges_array(Integers index, const int* edges) {
  return array(edges, index.empty() ? 0 : non_negative(index.back(), "the last element of index"), "edges");
}

/// Writes as many of `values` as there is room for.
void write_some(Integers values, int room, int* out, const char* argument) {
  const std::size_t count = std::min(values.size(), non_negative(room, "the length of an array"));
  std::copy_n(values.begin(), count, array(out, count, argument).begin());
}

/// What a creation would make of this rank.
int mapped_rank(const Comm& comm, int nodes) {
  if (nodes > comm.size()) fail(MPI_ERR_TOPOLOGY, nodes, " nodes are more than the ", comm.size(), " ranks");
  return comm.rank() < nodes ? comm.rank() : MPI_UNDEFINED;
}

std::vector<int> listed(const int* values, int count, const char* argument) {
  const Integers all = array(values, non_negative(count, "a degree"), argument);
  return {all.begin(), all.end()};
}

std::vector<int> weights_of(const int* weights, int count, const char* argument) {
  if (weights == MPI_WEIGHTS_EMPTY && count > 0)
    fail(MPI_ERR_ARG, argument, " is MPI_WEIGHTS_EMPTY, but there are edges");
  return weights == MPI_UNWEIGHTED ? std::vector<int>{} : listed(weights, count, argument);
}

std::vector<Edge> edges_of(int n, const int* sources, const int* degrees, const int* destinations, const int* weights) {
  std::vector<Edge> edges;
  const int* source = array(sources, non_negative(n, "n"), "sources").data();
  for (const int degree : array(degrees, non_negative(n, "n"), "degrees")) {
    edges.insert(edges.end(), non_negative(degree, "an element of degrees"), Edge{.source = *source++});
  }
  const auto count = static_cast<int>(edges.size());
  const std::vector<int> ends = listed(destinations, count, "destinations");
  const std::vector<int> costs = weights_of(weights, count, "weights");
  for (std::size_t i = 0; i < ends.size(); ++i) edges[i].destination = ends[i];
  for (std::size_t i = 0; i < costs.size(); ++i) edges[i].weight = costs[i];
  return edges;
}

const Adjacency& distributed_neighbors(MPI_Comm handle) {
  const Comm comm = comm_of(handle);
  if (comm.topology() != TopologyKind::distributed_graph) fail(MPI_ERR_TOPOLOGY, "comm is not a distributed graph");
  return comm.neighbors();
}

void write_weights(Integers weights, int room, int* out, const char* argument) {
  if (out != MPI_UNWEIGHTED && out != MPI_WEIGHTS_EMPTY) write_some(weights, room, out, argument);
}

}  // namespace

SMPISIM_DEFINE(MPI_Topo_test)(MPI_Comm comm, int* status) {
  return call(comm, [&] {
    const TopologyKind kind = comm_of(comm).topology();
    at(status, "status") = kind == TopologyKind::none ? MPI_UNDEFINED : static_cast<int>(kind);
  });
}

SMPISIM_DEFINE(MPI_Dims_create)(int nnodes, int ndims, int dims[]) {
  return call(no_subject,
              [&] { dims_create(nnodes, array(dims, non_negative(ndims, "ndims", MPI_ERR_DIMS), "dims")); });
}

SMPISIM_DEFINE(MPI_Cart_create)(MPI_Comm comm, int ndims, const int dims[], const int periods[], int /*reorder*/,
                                MPI_Comm* newcomm) {
  return call(comm, [&](Location here) {
    create_comm(
        newcomm, comm,
        comm_of(comm).cart_create(per_dimension(dims, ndims, "dims"), per_dimension(periods, ndims, "periods"), here));
  });
}

SMPISIM_DEFINE(MPI_Cart_map)(MPI_Comm comm, int ndims, const int dims[], const int* /*periods*/, int* newrank) {
  return call(comm, [&] {
    at(newrank, "newrank") = mapped_rank(comm_of(comm), Grid{per_dimension(dims, ndims, "dims")}.size());
  });
}

SMPISIM_DEFINE(MPI_Cart_sub)(MPI_Comm comm, const int remain_dims[], MPI_Comm* newcomm) {
  return call(comm, [&](Location here) {
    const Comm whole = comm_of(comm);
    create_comm(newcomm, comm, whole.cart_sub(array(remain_dims, whole.grid().dims().size(), "remain_dims"), here));
  });
}

SMPISIM_DEFINE(MPI_Cartdim_get)(MPI_Comm comm, int* ndims) {
  return call(comm, [&] { at(ndims, "ndims") = static_cast<int>(comm_of(comm).grid().dims().size()); });
}

SMPISIM_DEFINE(MPI_Cart_get)(MPI_Comm comm, int maxdims, int dims[], int periods[], int coords[]) {
  return call(comm, [&] {
    const Comm cart = comm_of(comm);
    write_some(cart.grid().dims(), maxdims, dims, "dims");
    write_some(cart.grid().periods(), maxdims, periods, "periods");
    write_some(cart.cart_coordinates(), maxdims, coords, "coords");
  });
}

SMPISIM_DEFINE(MPI_Cart_rank)(MPI_Comm comm, const int coords[], int* rank) {
  return call(comm, [&] {
    const Comm cart = comm_of(comm);
    at(rank, "rank") = cart.grid().rank_at(array(coords, cart.grid().dims().size(), "coords"));
  });
}

SMPISIM_DEFINE(MPI_Cart_coords)(MPI_Comm comm, int rank, int maxdims, int coords[]) {
  return call(comm, [&] { write_some(comm_of(comm).grid().coordinates(rank), maxdims, coords, "coords"); });
}

SMPISIM_DEFINE(MPI_Cart_shift)(MPI_Comm comm, int direction, int disp, int* source, int* dest) {
  return call(comm, [&] {
    const Shift shift = comm_of(comm).cart_shift(direction, disp);
    at(source, "source") = shift.source;
    at(dest, "dest") = shift.destination;
  });
}

SMPISIM_DEFINE(MPI_Graph_create)(MPI_Comm comm, int nnodes, const int index[], const int edges[], int /*reorder*/,
                                 MPI_Comm* newcomm) {
  return call(comm, [&](Location here) {
    const Integers counts = index_array(nnodes, index);
    create_comm(newcomm, comm, comm_of(comm).graph_create(counts, edges_array(counts, edges), here));
  });
}

SMPISIM_DEFINE(MPI_Graph_map)(MPI_Comm comm, int nnodes, const int index[], const int edges[], int* newrank) {
  return call(comm, [&] {
    const Integers counts = index_array(nnodes, index);
    at(newrank, "newrank") = mapped_rank(comm_of(comm), Graph{counts, edges_array(counts, edges)}.size());
  });
}

SMPISIM_DEFINE(MPI_Graphdims_get)(MPI_Comm comm, int* nnodes, int* nedges) {
  return call(comm, [&] {
    at(nnodes, "nnodes") = comm_of(comm).graph().size();
    at(nedges, "nedges") = static_cast<int>(comm_of(comm).graph().edges().size());
  });
}

SMPISIM_DEFINE(MPI_Graph_get)(MPI_Comm comm, int maxindex, int maxedges, int index[], int edges[]) {
  return call(comm, [&] {
    write_some(comm_of(comm).graph().index(), maxindex, index, "index");
    write_some(comm_of(comm).graph().edges(), maxedges, edges, "edges");
  });
}

SMPISIM_DEFINE(MPI_Graph_neighbors_count)(MPI_Comm comm, int rank, int* count) {
  return call(comm, [&] { at(count, "count") = static_cast<int>(comm_of(comm).graph().neighbors(rank).size()); });
}

SMPISIM_DEFINE(MPI_Graph_neighbors)(MPI_Comm comm, int rank, int maxneighbors, int neighbors[]) {
  return call(comm, [&] { write_some(comm_of(comm).graph().neighbors(rank), maxneighbors, neighbors, "neighbors"); });
}

SMPISIM_DEFINE(MPI_Dist_graph_create)(MPI_Comm comm, int n, const int sources[], const int degrees[],
                                      const int destinations[], const int* weights, MPI_Info info, int /*reorder*/,
                                      MPI_Comm* newcomm) {
  return call(comm, [&](Location here) {
    check_info(info);
    const std::vector<Edge> edges = edges_of(n, sources, degrees, destinations, weights);
    create_comm(newcomm, comm, comm_of(comm).dist_graph_create(edges, weights != MPI_UNWEIGHTED, here));
  });
}

SMPISIM_DEFINE(MPI_Dist_graph_create_adjacent)(MPI_Comm comm, int indegree, const int sources[],
                                               const int* sourceweights, int outdegree, const int destinations[],
                                               const int* destweights, MPI_Info info, int /*reorder*/,
                                               MPI_Comm* newcomm) {
  return call(comm, [&](Location here) {
    check_info(info);
    const Adjacency own{listed(sources, indegree, "sources"), listed(destinations, outdegree, "destinations"),
                        sourceweights != MPI_UNWEIGHTED && destweights != MPI_UNWEIGHTED,
                        weights_of(sourceweights, indegree, "sourceweights"),
                        weights_of(destweights, outdegree, "destweights")};
    create_comm(newcomm, comm, comm_of(comm).dist_graph_create_adjacent(own, here));
  });
}

SMPISIM_DEFINE(MPI_Dist_graph_neighbors_count)(MPI_Comm comm, int* indegree, int* outdegree, int* weighted) {
  return call(comm, [&] {
    const Adjacency& own = distributed_neighbors(comm);
    at(indegree, "indegree") = static_cast<int>(own.sources.size());
    at(outdegree, "outdegree") = static_cast<int>(own.destinations.size());
    at(weighted, "weighted") = own.is_weighted;
  });
}

SMPISIM_DEFINE(MPI_Dist_graph_neighbors)(MPI_Comm comm, int maxindegree, int sources[], int* sourceweights,
                                         int maxoutdegree, int destinations[], int* destweights) {
  return call(comm, [&] {
    const Adjacency& own = distributed_neighbors(comm);
    write_some(own.sources, maxindegree, sources, "sources");
    write_weights(own.source_weights, maxindegree, sourceweights, "sourceweights");
    write_some(own.destinations, maxoutdegree, destinations, "destinations");
    write_weights(own.destination_weights, maxoutdegree, destweights, "destweights");
  });
}

}  // namespace smpisim::bindings
