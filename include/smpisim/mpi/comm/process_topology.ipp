// The definitions of process_topology.hpp.
#pragma once

#include "smpisim/mpi/comm/process_topology.hpp"

namespace smpisim {

Grid::Grid(std::span<const int> dims, std::span<const int> periods)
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

std::vector<int> Grid::coordinates(int rank) const {
  if (rank < 0 || rank >= size_) throw_usage_error(Misuse::rank, "rank ", rank, " is not in this grid of ", size_);
  std::vector<int> place(dims_.size());
  for (std::size_t d = dims_.size(); d-- > 0; rank /= dims_[d]) place[d] = rank % dims_[d];
  return place;
}

int Grid::rank_at(std::span<const int> place) const {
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

Shift Grid::shift(int rank, int dimension, int distance) const {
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

Grid Grid::sub(std::span<const int> kept) const {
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

int Grid::part_of(int rank, std::span<const int> kept) const {
  const std::vector<int> place = coordinates(rank);
  int part = 0;
  for (std::size_t d = 0; d < dims_.size(); ++d) part = kept[d] != 0 ? part : part * dims_[d] + place[d];
  return part;
}

Graph::Graph(std::span<const int> index, std::span<const int> edges)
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

namespace detail {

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

void dims_create(int ranks, std::span<int> dims) {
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
