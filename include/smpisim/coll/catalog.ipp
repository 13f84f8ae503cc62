// The definitions of catalog.hpp.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "smpisim/base/error.hpp"
#include "smpisim/base/nearest.hpp"
#include "smpisim/coll/catalog.hpp"

namespace smpisim {

namespace coll::detail {

inline constexpr Algorithms simgrid_selector{.barrier = barriers::linear,
                                             .bcast = bcasts::binomial,
                                             .reduce = reduces::standard,
                                             .allreduce = allreduces::standard,
                                             .gather = gathers::fan_in,
                                             .scatter = scatters::fan_out,
                                             .allgather = allgathers::flat,
                                             .allgatherv = allgathers::flat,
                                             .alltoall = alltoalls::standard,
                                             .alltoallv = alltoalls::linear_v,
                                             .reduce_scatter = reduce_scatters::standard};

inline constexpr Algorithms openmpi_selector{.barrier = barriers::openmpi,
                                             .bcast = bcasts::openmpi,
                                             .reduce = reduces::openmpi,
                                             .allreduce = allreduces::openmpi,
                                             .gather = gathers::openmpi,
                                             .scatter = scatters::openmpi,
                                             .allgather = allgathers::openmpi,
                                             .allgatherv = allgathers::openmpi_v,
                                             .alltoall = alltoalls::openmpi,
                                             .alltoallv = alltoalls::openmpi,
                                             .reduce_scatter = reduce_scatters::openmpi};

template <class A, class Visit>
void offer(Visit& visit, const char* operation, A Algorithms::* slot, std::initializer_list<A> named) {
  visit(operation, "default", slot, simgrid_selector.*slot);
  visit(operation, "mpich", slot, mpich_selector.*slot);
  visit(operation, "ompi", slot, ompi_selector.*slot);
  visit(operation, "openmpi", slot, openmpi_selector.*slot);
  for (const A& algorithm : named) visit(operation, algorithm.name(), slot, algorithm);
}

/// Calls `visit(operation, name, slot, algorithm)` for every choice that there is.
template <class Visit>
void for_each_choice(Visit visit) {
  offer(visit, "barrier", &Algorithms::barrier,
        {barriers::linear, barriers::dissemination, barriers::doubling, barriers::tree, barriers::double_ring,
         barriers::two_ranks});
  offer(visit, "bcast", &Algorithms::bcast,
        {bcasts::binomial, bcasts::flat, bcasts::scatter_ring, bcasts::scatter_doubling, bcasts::chain_8k,
         bcasts::binary_8k, bcasts::pipeline, bcasts::split, bcasts::two_level, bcasts::four_nomial,
         bcasts::whole_chain, bcasts::whole_binary, bcasts::whole_binomial, bcasts::wide_four_nomial,
         bcasts::whole_split, bcasts::element_scatter_doubling});
  offer(visit, "reduce", &Algorithms::reduce,
        {reduces::linear, reduces::binomial, reduces::halving_gather, reduces::four_nomial, reduces::segmented_binomial,
         reduces::binary, reduces::pipeline, reduces::chains, reduces::in_order, reduces::two_level,
         reduces::whole_chain, reduces::whole_binary, reduces::whole_binomial, reduces::rabenseifner});
  offer(visit, "allreduce", &Algorithms::allreduce,
        {allreduces::doubling, allreduces::rabenseifner, allreduces::reduce_bcast, allreduces::ring,
         allreduces::two_level, allreduces::linear, allreduces::balanced_ring, allreduces::halved});
  offer(visit, "gather", &Algorithms::gather,
        {gathers::linear, gathers::binomial, gathers::synchronised, gathers::whole_synchronised});
  offer(visit, "scatter", &Algorithms::scatter,
        {scatters::fan_out, scatters::linear, scatters::binomial, scatters::farthest_first});
  offer(visit, "allgather", &Algorithms::allgather,
        {allgathers::shift, allgathers::pair, allgathers::ring, allgathers::doubling, allgathers::bruck,
         allgathers::neighbour, allgathers::gather_bcast});
  offer(visit, "allgatherv", &Algorithms::allgatherv,
        {allgathers::shift, allgathers::pair, allgathers::doubling_v, allgathers::bruck_v, allgathers::chunked_ring,
         allgathers::neighbour, allgathers::gather_bcast, allgathers::ring, allgathers::sparse_gather_bcast});
  offer(visit, "alltoall", &Algorithms::alltoall,
        {alltoalls::linear, alltoalls::pair, alltoalls::shift, alltoalls::bruck, alltoalls::windowed});
  offer(visit, "alltoallv", &Algorithms::alltoallv,
        {alltoalls::pair, alltoalls::shift, alltoalls::windowed_v, alltoalls::linear});
  offer(visit, "reduce_scatter", &Algorithms::reduce_scatter,
        {reduce_scatters::shift, reduce_scatters::doubling, reduce_scatters::ordered_halving, reduce_scatters::ring,
         reduce_scatters::halving, reduce_scatters::butterfly, reduce_scatters::linear});
}

[[noreturn]] inline void throw_unknown(const std::string& what, const std::string& typed,
                                       const std::vector<std::string>& valid) {
  std::string list;
  for (const std::string& name : valid) list += (list.empty() ? "" : ", ") + name;
  throw_input_error(what, " '", typed, "'; did you mean '", nearest_name(typed, valid), "'? The choices are: ", list);
}

}  // namespace coll::detail

std::map<std::string, std::vector<std::string>> algorithm_names() {
  std::map<std::string, std::vector<std::string>> names{{"coll-selector", {"default", "mpich", "ompi", "openmpi"}},
                                                        {"coll-nonblocking", {"flat", "selected"}}};
  coll::detail::for_each_choice(
      [&](const char* operation, const char* name, auto, auto) { names[operation].emplace_back(name); });
  return names;
}

void select_algorithms(Algorithms& algorithms, const std::map<std::string, std::string>& choices) {
  algorithms.were_selected = true;
  if (choices.empty()) return;
  const auto names = algorithm_names();
  std::vector<std::string> keys;
  keys.reserve(names.size());
  for (const auto& entry : names) keys.push_back(entry.first);
  for (const auto& [key, name] : choices) {
    const auto valid = names.find(key);
    if (valid == names.end()) coll::detail::throw_unknown("no algorithm can be chosen for", key, keys);
    if (std::find(valid->second.begin(), valid->second.end(), name) == valid->second.end()) {
      coll::detail::throw_unknown("smpi/" + key + " cannot be", name, valid->second);
    }
  }
  coll::detail::for_each_choice([&](const char* operation, std::string_view name, auto slot, auto algorithm) {
    auto choice = choices.find(operation);
    if (choice == choices.end()) choice = choices.find("coll-selector");
    if (choice != choices.end() && choice->second == name) algorithms.*slot = algorithm;
  });
  const auto selector = choices.find("coll-selector");
  if (selector != choices.end()) algorithms.others_are_flat = selector->second != "openmpi";
  const auto non_blocking = choices.find("coll-nonblocking");
  if (non_blocking != choices.end()) algorithms.serve_non_blocking = non_blocking->second == "selected";
}

}  // namespace smpisim
