// The algorithm that each blocking collective uses. An algorithm is any function of the right signature that returns a
// Task; a selector is one that returns another's task. Selection by name is in catalog.hpp.
#pragma once

#include <span>
#include <type_traits>

#include "smpisim/coll/blocks.hpp"
#include "smpisim/coll/team.hpp"

namespace smpisim {

/// A function, and the name under which profiles show it.
template <class... Parameters>
class Algorithm {
 public:
  using Function = Task<> (*)(Team, Parameters...);

  constexpr Algorithm() = default;
  template <class Callable>
    requires std::is_convertible_v<Callable, Function>
  constexpr Algorithm(Callable function, const char* name = "user") : function_{function}, name_{name} {}

  [[nodiscard]] constexpr const char* name() const { return name_; }
  /// This, unless it is null.
  [[nodiscard]] const Algorithm& or_else(const Algorithm& fallback) const { return function_ ? *this : fallback; }

  Task<> operator()(Team team, Parameters... arguments) const {
    team.roster().chosen = name_;
    return function_(team, arguments...);
  }

 private:
  Function function_ = nullptr;
  const char* name_ = "default";
};

// In a call made in place, `in` is `out` and `own` is this rank's block of `all`; the `own` of a scatter is then empty.
// An all-to-all and a reduce_scatter are given a copy instead.
using BarrierAlgorithm = Algorithm<>;
using BcastAlgorithm = Algorithm<Buffer /*data*/, int /*root*/>;
using ReduceAlgorithm = Algorithm<ConstBuffer /*in*/, Buffer /*out*/, Op, int /*root*/>;
using AllreduceAlgorithm = Algorithm<ConstBuffer /*in*/, Buffer /*out*/, Op>;
using GatherAlgorithm = Algorithm<ConstBuffer /*own*/, Blocks /*all*/, int /*root*/>;
using ScatterAlgorithm = Algorithm<ConstBlocks /*all*/, Buffer /*own*/, int /*root*/>;
using AllgatherAlgorithm = Algorithm<ConstBuffer /*own*/, Blocks /*all*/>;
using AlltoallAlgorithm = Algorithm<ConstBlocks /*in*/, Blocks /*out*/>;
/// Without `counts`, every rank gets as many elements.
using ReduceScatterAlgorithm = Algorithm<ConstBuffer /*in*/, Buffer /*out*/, std::span<const int> /*counts*/, Op>;

/// Null stands for the default, so that a program compiles only the collectives that it calls.
struct Algorithms {
  BarrierAlgorithm barrier;
  BcastAlgorithm bcast;
  ReduceAlgorithm reduce;
  AllreduceAlgorithm allreduce;
  GatherAlgorithm gather;
  ScatterAlgorithm scatter;
  AllgatherAlgorithm allgather;
  AllgatherAlgorithm allgatherv;
  AlltoallAlgorithm alltoall;
  AlltoallAlgorithm alltoallv;
  ReduceScatterAlgorithm reduce_scatter;
  /// Non-blocking collectives run the algorithms above beside their rank, instead of posting every message at once.
  bool serve_non_blocking = false;
  /// Set by select_algorithms, so that names in a Config are never silently ignored.
  bool were_selected = false;
};

}  // namespace smpisim
