// The process topologies of MPI 3.1 chapter 7, as plain values. The members of a communicator share one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/linkage.hpp"
#include "smpisim/data/envelope.hpp"

namespace smpisim {

struct Shift {
  int source = proc_null;
  int destination = proc_null;
};

/// A Cartesian grid, numbered in row-major order. One of no dimensions has one rank.
class Grid {
 public:
  Grid() = default;

  /// A dimension wraps around where `periods` is not 0. With no periods given, none does.
  SMPISIM_INLINE explicit Grid(std::span<const int> dims, std::span<const int> periods = {});

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] const std::vector<int>& dims() const { return dims_; }
  [[nodiscard]] const std::vector<int>& periods() const { return periods_; }

  [[nodiscard]] SMPISIM_INLINE std::vector<int> coordinates(int rank) const;

  /// Coordinates may lie outside a dimension that wraps around.
  [[nodiscard]] SMPISIM_INLINE int rank_at(std::span<const int> place) const;

  /// The ranks `distance` before and after `rank` along a dimension; proc_null beyond an edge.
  [[nodiscard]] SMPISIM_INLINE Shift shift(int rank, int dimension, int distance) const;

  /// The grid of the dimensions for which `kept` is not 0.
  [[nodiscard]] SMPISIM_INLINE Grid sub(std::span<const int> kept) const;

  /// Which of the grids that `sub(kept)` describes holds `rank`.
  [[nodiscard]] SMPISIM_INLINE int part_of(int rank, std::span<const int> kept) const;

  friend bool operator==(const Grid& a, const Grid& b) { return a.dims_ == b.dims_ && a.periods_ == b.periods_; }

 private:
  /// Negative beyond an edge.
  [[nodiscard]] int wrap(std::size_t d, std::int64_t coordinate) const {
    if (periods_[d] != 0) return static_cast<int>((coordinate % dims_[d] + dims_[d]) % dims_[d]);
    return coordinate >= 0 && coordinate < dims_[d] ? static_cast<int>(coordinate) : -1;
  }

  void require_one_each(std::span<const int> values, const char* what) const {
    if (values.size() == dims_.size()) return;
    throw_usage_error(Misuse::dims, values.size(), " ", what, " were given for ", dims_.size(), " dimensions");
  }

  std::vector<int> dims_;
  std::vector<int> periods_;
  int size_ = 1;
};

/// A graph that every rank knows whole. `index[n]` counts the edges of nodes 0 to n, which `edges` lists in turn.
class Graph {
 public:
  Graph() = default;
  SMPISIM_INLINE Graph(std::span<const int> index, std::span<const int> edges);

  [[nodiscard]] int size() const { return static_cast<int>(index_.size()); }
  [[nodiscard]] const std::vector<int>& index() const { return index_; }
  [[nodiscard]] const std::vector<int>& edges() const { return edges_; }

  [[nodiscard]] std::span<const int> neighbors(int node) const {
    require_node(node, Misuse::rank);
    const auto at = static_cast<std::size_t>(node);
    return {edges_.data() + (at == 0 ? 0 : index_[at - 1]), edges_.data() + index_[at]};
  }

 private:
  void require_node(int node, Misuse rule) const {
    if (node < 0 || node >= size()) throw_usage_error(rule, "node ", node, " is not in this graph of ", size());
  }

  std::vector<int> index_;
  std::vector<int> edges_;
};

struct Edge {
  int source = 0;
  int destination = 0;
  int weight = 1;
};

/// Whom one rank hears from and sends to, in the order of the blocks of a neighbourhood collective.
struct Adjacency {
  std::vector<int> sources{};
  std::vector<int> destinations{};
  bool is_weighted = false;  ///< only then do the next two have a weight for each neighbour
  std::vector<int> source_weights{};
  std::vector<int> destination_weights{};
};

enum class TopologyKind : std::uint8_t { none, cartesian, graph, distributed_graph };

namespace detail {

struct Topology {
  TopologyKind kind = TopologyKind::none;
  Grid grid;
  Graph graph;
  std::vector<Adjacency> adjacency;  // by rank; a grid or a graph fills them in when they are asked for
};

}  // namespace detail

/// MPI_Dims_create: sets the entries of `dims` that are 0, as evenly as possible and from the largest down, so that the
/// product of all is `ranks`.
SMPISIM_INLINE void dims_create(int ranks, std::span<int> dims);

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/mpi/comm/process_topology.ipp"
#endif
