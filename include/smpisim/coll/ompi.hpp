// The `ompi` selector: Open MPI's tuned tables, by the number of ranks and the bytes of one rank's block. Those for
// allreduce and alltoall are in their own headers, because the default uses them too.
#pragma once

#include <cstddef>

#include "smpisim/coll/allgather.hpp"
#include "smpisim/coll/alltoall.hpp"
#include "smpisim/coll/barrier.hpp"
#include "smpisim/coll/gather.hpp"
#include "smpisim/coll/nodes.hpp"
#include "smpisim/coll/reduce_scatter.hpp"
#include "smpisim/coll/scatter.hpp"

namespace smpisim::coll {

// clang-format off
namespace barriers {
inline constexpr SizeTable<BarrierAlgorithm> ompi_table[] = {
    {1, {doubling}}, {4, {linear}}, {8, {doubling}}, {64, {dissemination}}, {256, {tree}}, {512, {dissemination}},
    {1024, {tree}}, {4096, {dissemination}}};
}

namespace bcasts {
inline constexpr SizeTable<BcastAlgorithm> ompi_table[] = {
    {1, {pipeline, {32, binary_8k}, {256, pipeline}, {512, four_nomial}, {kib, chain_8k}, {32 * kib, binary_8k},
         {128 * kib, pipeline}, {256 * kib, chain_8k}, {512 * kib, binomial}, {mib, binary_8k}}},
    {4, {binary_8k, {64, binomial}, {128, binary_8k}, {2 * kib, binomial}, {8 * kib, chain_8k}, {mib, pipeline}}},
    {8, {four_nomial, {8, binary_8k}, {64, four_nomial}, {4 * kib, binary_8k}, {16 * kib, binomial},
         {32 * kib, chain_8k}}},
    {16, {four_nomial, {4 * kib, binomial}, {mib, scatter_doubling}}},
    {32, {binomial, {2 * kib, four_nomial}}},
    {64, {four_nomial}},
    {128, {binomial, {2, binary_8k}, {16 * kib, chain_8k}, {32 * kib, binary_8k}, {64 * kib, four_nomial}}},
    {256, {four_nomial, {16 * kib, split}, {32 * kib, four_nomial}}},
    {1024, {four_nomial, {512 * kib, scatter_doubling}}},
    {2048, {four_nomial, {256 * kib, scatter_doubling}}},
    {4096, {four_nomial, {8 * kib, binary_8k}, {16 * kib, four_nomial}, {256 * kib, scatter_doubling}}}};
}

namespace reduces {
inline constexpr SizeTable<ReduceAlgorithm> ompi_table[] = {
    {1, {linear, {8, binary}, {16, pipeline}, {32, linear}, {256 * kib, pipeline}, {512 * kib, chains},
         {mib, pipeline}}},
    {4, {binary, {4 * kib, chains}, {64 * kib, segmented_binomial}, {256 * kib, linear},
         {512 * kib, segmented_binomial}, {mib, linear}}},
    {8, {binary, {8 * kib, segmented_binomial}}},
    {16, {binary, {4 * kib, segmented_binomial}}},
    {32, {segmented_binomial}},
    {256, {segmented_binomial, {8 * kib, in_order}, {16 * kib, segmented_binomial}}},
    {512, {segmented_binomial}},
    {2048, {segmented_binomial, {512, in_order}, {kib, segmented_binomial}, {8 * kib, in_order},
            {16 * kib, segmented_binomial}}},
    {4096, {segmented_binomial, {16, in_order}, {32, segmented_binomial}, {kib, in_order},
            {2 * kib, segmented_binomial}, {8 * kib, in_order}, {16 * kib, segmented_binomial}}}};

inline constexpr SizeTable<ReduceAlgorithm> ompi_non_commutative_table[] = {
    {1, {in_order, {8, linear}}},
    {4, {linear}},
    {8, {in_order, {kib, linear}, {8 * kib, in_order}, {16 * kib, linear}, {256 * kib, in_order}}},
    {16, {in_order}},
    {128, {in_order, {512, linear}, {kib, in_order}}},
    {256, {in_order}}};
}  // namespace reduces

namespace gathers {
inline constexpr SizeTable<GatherAlgorithm> ompi_table[] = {
    {1, {synchronised, {2, linear}, {4, binomial}, {32 * kib, linear}, {64 * kib, binomial},
         {128 * kib, synchronised}}},
    {4, {binomial, {kib, linear}, {8 * kib, binomial}, {32 * kib, linear}, {256 * kib, synchronised}}},
    {8, {binomial}},
    {256, {binomial, {2 * kib, linear}, {8 * kib, binomial}}},
    {512, {binomial}}};
}

namespace scatters {
inline constexpr SizeTable<ScatterAlgorithm> ompi_table[] = {
    {1, {fan_out, {2, linear}, {128 * kib, fan_out}, {256 * kib, linear}}},
    {4, {binomial, {2 * kib, linear}, {4 * kib, binomial}, {8 * kib, linear}, {32 * kib, fan_out}, {mib, linear}}},
    {8, {binomial, {16 * kib, fan_out}, {mib, linear}}},
    {16, {binomial, {16 * kib, linear}, {32 * kib, fan_out}}},
    {32, {binomial, {512, fan_out}, {8 * kib, binomial}, {16 * kib, fan_out}}},
    {64, {binomial, {512, fan_out}}}};
}

namespace allgathers {
inline constexpr SizeTable<AllgatherAlgorithm> ompi_table[] = {
    {1, {doubling}},
    {2, {pair}},
    {3, {doubling}},
    {32, {doubling, {kib, neighbour}, {64 * kib, shift}}},
    {64, {doubling, {512, neighbour}, {64 * kib, shift}}},
    {128, {doubling, {512, neighbour}, {128 * kib, shift}, {512 * kib, neighbour}, {mib, shift}}},
    {256, {doubling, {32, bruck}, {128, doubling}, {kib, neighbour}, {128 * kib, shift}, {512 * kib, neighbour},
           {mib, shift}}},
    {512, {doubling, {64, bruck}, {256, doubling}, {2 * kib, neighbour}}},
    {1024, {doubling, {4, bruck}, {8, doubling}, {16, bruck}, {32, doubling}, {256, bruck}, {512, doubling},
            {4 * kib, neighbour}}},
    {2048, {bruck, {32, doubling}, {128, bruck}, {512, doubling}, {4 * kib, neighbour}}},
    {4096, {doubling, {2, bruck}, {8, doubling}, {16, bruck}, {512, doubling}, {4 * kib, neighbour}}}};

/// By the mean block.
inline constexpr SizeTable<AllgatherAlgorithm> ompi_v_table[] = {
    {1, {gather_bcast}},
    {2, {chunked_ring, {2 * kib, pair}, {4 * kib, chunked_ring}, {8 * kib, pair}}},
    {3, {gather_bcast, {256, neighbour}, {4 * kib, chunked_ring}, {8 * kib, neighbour}, {16 * kib, bruck_v},
         {256 * kib, neighbour}}},
    {8, {gather_bcast, {kib, bruck_v}}},
    {16, {gather_bcast, {128, bruck_v}, {256 * kib, chunked_ring}}},
    {32, {gather_bcast, {256, bruck_v}, {8 * kib, chunked_ring}}},
    {64, {gather_bcast, {256, bruck_v}, {4 * kib, chunked_ring}}},
    {128, {bruck_v, {kib, neighbour}, {64 * kib, chunked_ring}}},
    {256, {bruck_v, {kib, chunked_ring}}},
    {512, {bruck_v, {512, gather_bcast}, {kib, bruck_v}, {4 * kib, neighbour}, {mib, chunked_ring}}},
    {1024, {bruck_v, {4 * kib, neighbour}}}};
}  // namespace allgathers

namespace alltoalls {
inline constexpr SizeTable<AlltoallAlgorithm> ompi_v_table[] = {
    {1, {stepwise}}, {4, {linear_v}}, {64, {stepwise}}, {128, {linear_v}}, {256, {stepwise}}, {1024, {linear_v}}};
}

namespace reduce_scatters {
/// By the bytes of all blocks together.
inline constexpr SizeTable<ReduceScatterAlgorithm> ompi_table[] = {
    {1, {ring, {64 * kib, butterfly}, {128 * kib, ring}}},
    {4, {standard, {8, halving}, {256 * kib, ring}}},
    {8, {halving, {256 * kib, ring}}},
    {32, {standard, {64, halving}, {2 * kib, butterfly}, {512 * kib, ring}}},
    {64, {standard, {256, halving}, {512, butterfly}, {2 * kib, halving}, {4 * kib, butterfly}}},
    {128, {standard, {256, halving}, {512, butterfly}}},
    {256, {standard, {256, halving}, {kib, butterfly}}},
    {512, {standard, {512, halving}, {2 * kib, butterfly}, {8 * kib, halving}, {16 * kib, butterfly}}},
    {1024, {standard, {512, halving}, {4 * kib, butterfly}, {16 * kib, halving}, {32 * kib, butterfly}}},
    {2048, {standard, {512, halving}, {4 * kib, butterfly}}},
    {4096, {standard, {kib, halving}, {8 * kib, butterfly}}}};
}
// clang-format on

inline Task<> ompi_barrier(Team team) { return look_up(barriers::ompi_table, team.size(), 0)(team); }

inline Task<> ompi_bcast(Team team, Buffer data, int root) {
  return look_up(bcasts::ompi_table, team.size(), data.bytes())(team, data, root);
}

inline Task<> ompi_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  if (op.is_commutative()) return look_up(reduces::ompi_table, team.size(), in.bytes())(team, in, out, op, root);
  return look_up(reduces::ompi_non_commutative_table, team.size(), in.bytes())(team, in, out, op, root);
}

inline Task<> ompi_gather(Team team, ConstBuffer own, Blocks all, int root) {
  return look_up(gathers::ompi_table, team.size(), own.bytes())(team, own, all, root);
}

inline Task<> ompi_scatter(Team team, ConstBlocks all, Buffer own, int root) {
  const std::size_t block = team.rank() == root ? all[root].bytes() : own.bytes();
  return look_up(scatters::ompi_table, team.size(), block)(team, all, own, root);
}

inline Task<> ompi_allgather(Team team, ConstBuffer own, Blocks all) {
  return look_up(allgathers::ompi_table, team.size(), own.bytes())(team, own, all);
}

inline Task<> ompi_allgatherv(Team team, ConstBuffer own, Blocks all) {
  const std::size_t mean = all.total_bytes(team.size()) / static_cast<std::size_t>(team.size());
  return look_up(allgathers::ompi_v_table, team.size(), mean)(team, own, all);
}

inline Task<> ompi_alltoallv(Team team, ConstBlocks in, Blocks out) {
  return look_up(alltoalls::ompi_v_table, team.size(), 0)(team, in, out);
}

inline Task<> ompi_reduce_scatter(Team team, ConstBuffer in, Buffer out, Counts counts, Op op) {
  if (!op.is_commutative()) return reduce_scatters::standard(team, in, out, counts, op);
  return look_up(reduce_scatters::ompi_table, team.size(), in.bytes())(team, in, out, counts, op);
}

inline constexpr Algorithms ompi_selector{.barrier = ompi_barrier,
                                          .bcast = ompi_bcast,
                                          .reduce = ompi_reduce,
                                          .allreduce = ompi_allreduce,
                                          .gather = ompi_gather,
                                          .scatter = ompi_scatter,
                                          .allgather = ompi_allgather,
                                          .allgatherv = ompi_allgatherv,
                                          .alltoall = ompi_alltoall,
                                          .alltoallv = ompi_alltoallv,
                                          .reduce_scatter = ompi_reduce_scatter};

}  // namespace smpisim::coll
