// The `mpich` selector. Its rules for bcast, reduce and allreduce are in nodes.hpp, and for reduce_scatter in that
// header.
#pragma once

#include "smpisim/coll/allgather.hpp"
#include "smpisim/coll/alltoall.hpp"
#include "smpisim/coll/barrier.hpp"
#include "smpisim/coll/gather.hpp"
#include "smpisim/coll/nodes.hpp"
#include "smpisim/coll/reduce_scatter.hpp"
#include "smpisim/coll/scatter.hpp"

namespace smpisim::coll {

namespace allgathers {
/// By the bytes of all blocks together.
inline constexpr Rule<AllgatherAlgorithm> mpich_rules[] = {
    {.use = doubling, .below_size = 512 * kib, .ranks = Ranks::power_of_two},
    {.use = bruck, .below_size = 80 * kib + 1},
    {.use = shift}};

inline constexpr AllgatherAlgorithm none{[](Team, ConstBuffer, Blocks) { return nothing(); }, "none"};

/// By the number of primitive values in all blocks together.
inline constexpr Rule<AllgatherAlgorithm> mpich_v_rules[] = {
    {.use = none, .below_size = 1},
    {.use = doubling_v, .below_size = 512 * kib, .ranks = Ranks::power_of_two},
    {.use = bruck_v, .below_size = 80 * kib + 1},
    {.use = chunked_ring}};
}  // namespace allgathers

namespace alltoalls {
inline constexpr Rule<AlltoallAlgorithm> mpich_rules[] = {
    {.use = bruck, .below_size = 256, .from_ranks = 8}, {.use = windowed, .below_size = 32 * kib}, {.use = shift}};
}

inline Task<> mpich_allgather(Team team, ConstBuffer own, Blocks all) {
  return look_up(allgathers::mpich_rules, team.size(), all.total_bytes(team.size()))(team, own, all);
}

inline Task<> mpich_allgatherv(Team team, ConstBuffer own, Blocks all) {
  const Datatype& type = all.base().type();
  const std::size_t values =
      type.size() == 0 ? 0 : all.total_bytes(team.size()) / type.size() * type.facts().primitives;
  return look_up(allgathers::mpich_v_rules, team.size(), values)(team, own, all);
}

inline Task<> mpich_alltoall(Team team, ConstBlocks in, Blocks out) {
  return look_up(alltoalls::mpich_rules, team.size(), out[0].bytes())(team, in, out);
}

inline constexpr Algorithms mpich_selector{.barrier = barriers::dissemination,
                                           .bcast = bcasts::two_level,
                                           .reduce = reduces::two_level,
                                           .allreduce = allreduces::two_level,
                                           .gather = gathers::binomial,
                                           .scatter = scatters::binomial,
                                           .allgather = mpich_allgather,
                                           .allgatherv = mpich_allgatherv,
                                           .alltoall = mpich_alltoall,
                                           .alltoallv = alltoalls::windowed_v,
                                           .reduce_scatter = {mpich_reduce_scatter, "mpich"}};

}  // namespace smpisim::coll
