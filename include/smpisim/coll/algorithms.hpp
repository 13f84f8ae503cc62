// The algorithm that each collective uses. An algorithm is any function of the right signature that returns a
// Task; a selector is one that returns another's task. Selection by name is in catalog.hpp.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "smpisim/coll/team.hpp"
#include "smpisim/data/blocks.hpp"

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
  [[nodiscard]] constexpr bool is_named(std::string_view name) const { return name == name_; }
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

/// An empty field stands for the default, so that a program compiles only the collectives that it calls. That is the
/// `openmpi` selector or, with Config::simgrid_collectives, SimGrid's.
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
  /// Gatherv, scatterv, alltoallw, scan and exscan post every message at once, as in all of SimGrid's selectors.
  std::optional<bool> others_are_flat{};
  /// Non-blocking collectives run the algorithms above beside their rank, instead of posting every message at once.
  std::optional<bool> serve_non_blocking{};
  /// Set by select_algorithms, so that names in a Config are never silently ignored.
  bool were_selected = false;
};

inline bool others_are_flat(const Team& team) {
  return team.algorithms().others_are_flat.value_or(team.follows_simgrid());
}

inline bool serves_non_blocking(const Team& team) {
  return team.algorithms().serve_non_blocking.value_or(!team.follows_simgrid());
}

/// The key of Config::algorithms that chooses the algorithm of such a call. Empty if there is no choice.
constexpr std::string_view algorithm_key(call_kinds::Collective kind) {
  using enum call_kinds::Collective;
  switch (kind) {
    case barrier:
      return "barrier";
    case bcast:
      return "bcast";
    case reduce:
      return "reduce";
    case allreduce:
      return "allreduce";
    case gather:
      return "gather";
    case scatter:
      return "scatter";
    case allgather:
      return "allgather";
    case allgatherv:
      return "allgatherv";
    case alltoall:
      return "alltoall";
    case alltoallv:
      return "alltoallv";
    case reduce_scatter:
    case reduce_scatter_block:
      return "reduce_scatter";
    case scan:
    case exscan:
    case gatherv:
    case scatterv:
    case alltoallw:
    case neighbors:
      break;
  }
  return "";
}

}  // namespace smpisim
