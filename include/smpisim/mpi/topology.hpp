// The process topologies of MPI 3.1 chapter 7, as plain values. The members of a communicator share one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/p2p/envelope.hpp"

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
  explicit Grid(std::span<const int> dims, std::span<const int> periods = {})
      : dims_(dims.begin(), dims.end()), periods_(dims.size()) {
    if (!periods.empty() && periods.size() != dims.size()) {
      throw_usage_error(Misuse::argument, periods.size(), " periods were given for ", dims.size(), " dimensions");
    }
    for (std::size_t d = 0; d < dims.size(); ++d) {
      if (dims[d] < 1) throw_usage_error(Misuse::dims, "dimension ", d, " has a length of ", dims[d]);
      if (__builtin_mul_overflow(size_, dims[d], &size_)) throw_usage_error(Misuse::dims, "the grid is too large");
      periods_[d] = !periods.empty() && periods[d] != 0 ? 1 : 0;
    }
  }

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] const std::vector<int>& dims() const { return dims_; }
  [[nodiscard]] const std::vector<int>& periods() const { return periods_; }

  [[nodiscard]] std::vector<int> coordinates(int rank) const {
    if (rank < 0 || rank >= size_) throw_usage_error(Misuse::rank, "rank ", rank, " is not in this grid of ", size_);
    std::vector<int> place(dims_.size());
    for (std::size_t d = dims_.size(); d-- > 0; rank /= dims_[d]) place[d] = rank % dims_[d];
    return place;
  }

  /// Coordinates may lie outside a dimension that wraps around.
  [[nodiscard]] int rank_at(std::span<const int> place) const {
    require_one_each(place, "coordinates");
    int rank = 0;
    for (std::size_t d = 0; d < dims_.size(); ++d) {
      const int wrapped = wrap(d, place[d]);
      if (wrapped < 0) {
        throw_usage_error(Misuse::argument, "coordinate ", place[d], " is outside dimension ", d, " of ", dims_[d]);
      }
      rank = rank * dims_[d] + wrapped;
    }
    return rank;
  }

  /// The ranks `distance` before and after `rank` along a dimension; proc_null beyond an edge.
  [[nodiscard]] Shift shift(int rank, int dimension, int distance) const {
    const auto d = static_cast<std::size_t>(dimension);
    if (d >= dims_.size()) {
      throw_usage_error(Misuse::dims, "a grid of ", dims_.size(), " dimensions has no dimension ", dimension);
    }
    int step = 1;
    for (std::size_t later = d + 1; later < dims_.size(); ++later) step *= dims_[later];
    const int here = rank / step % dims_[d];
    const auto moved = [&](std::int64_t by) {
      const int there = wrap(d, here + by);
      return there < 0 ? proc_null : rank + (there - here) * step;
    };
    return {moved(-std::int64_t{distance}), moved(distance)};
  }

  /// The grid of the dimensions for which `kept` is not 0.
  [[nodiscard]] Grid sub(std::span<const int> kept) const {
    require_one_each(kept, "flags");
    Grid part;
    for (std::size_t d = 0; d < dims_.size(); ++d) {
      if (kept[d] == 0) continue;
      part.dims_.push_back(dims_[d]);
      part.periods_.push_back(periods_[d]);
      part.size_ *= dims_[d];
    }
    return part;
  }

  /// Which of the grids that `sub(kept)` describes holds `rank`.
  [[nodiscard]] int part_of(int rank, std::span<const int> kept) const {
    const std::vector<int> place = coordinates(rank);
    int part = 0;
    for (std::size_t d = 0; d < dims_.size(); ++d) part = kept[d] != 0 ? part : part * dims_[d] + place[d];
    return part;
  }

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
  Graph(std::span<const int> index, std::span<const int> edges)
      : index_(index.begin(), index.end()), edges_(edges.begin(), edges.end()) {
    int before = 0;
    for (const int count : index) {
      if (count < std::exchange(before, count)) throw_usage_error(Misuse::argument, "the index falls to ", count);
    }
    if (edges.size() != static_cast<std::size_t>(before)) {
      throw_usage_error(Misuse::argument, "the index counts ", before, " edges, but there are ", edges.size());
    }
    for (const int node : edges) require_node(node, Misuse::argument);
  }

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

/// Searches the ways to write a number as a product for the one whose factors lie closest together.
class Factoriser {
 public:
  Factoriser(int product, std::size_t count) : trial_(count, 1) {
    for (int small = 1; small <= product / small; ++small) {
      if (product % small == 0) divisors_.push_back(small);
    }
    for (std::size_t i = divisors_.size(); i-- > 0;) {
      if (const int large = product / divisors_[i]; large != divisors_[i]) divisors_.push_back(large);
    }
    extend(0, product, product);
  }

  /// From the largest down.
  [[nodiscard]] const std::vector<int>& factors() const { return best_; }

 private:
  void extend(std::size_t position, int rest, int most) {
    if (rest == 1) {
      if (best_.empty() || trial_.front() - trial_.back() < best_.front() - best_.back()) best_ = trial_;
      return;
    }
    for (std::size_t i = 1; position < trial_.size() && i < divisors_.size() && divisors_[i] <= most; ++i) {
      const int factor = divisors_[i];
      if (rest % factor != 0) continue;
      trial_[position] = factor;
      const bool may_win = best_.empty() || trial_.front() - factor < best_.front() - best_.back();
      if (may_win && can_reach(rest, factor, trial_.size() - position)) extend(position + 1, rest / factor, factor);
      trial_[position] = 1;
    }
  }

  static bool can_reach(int product, int factor, std::size_t count) {
    std::int64_t power = 1;
    for (; count > 0 && power < product; --count) power *= factor;
    return power >= product;
  }

  std::vector<int> divisors_;
  std::vector<int> trial_;
  std::vector<int> best_;
};

}  // namespace detail

/// MPI_Dims_create: sets the entries of `dims` that are 0, as evenly as possible and from the largest down, so that the
/// product of all is `ranks`.
inline void dims_create(int ranks, std::span<int> dims) {
  if (ranks < 1) throw_usage_error(Misuse::argument, "a grid cannot have ", ranks, " ranks");
  int rest = ranks;
  std::size_t open = 0;
  for (const int length : dims) {
    if (length < 0) throw_usage_error(Misuse::dims, "a dimension cannot have a length of ", length);
    if (length > 0 && rest % length != 0) {
      throw_usage_error(Misuse::dims, "the lengths that are given do not divide ", ranks, " ranks");
    }
    rest /= length == 0 ? 1 : length;
    open += length == 0 ? 1 : 0;
  }
  if (open == 0 && rest != 1) throw_usage_error(Misuse::dims, "the dimensions do not hold ", ranks, " ranks");
  if (open == 0) return;
  const detail::Factoriser search{rest, open};
  const int* next = search.factors().data();
  for (int& length : dims) length = length == 0 ? *next++ : length;
}

}  // namespace smpisim
