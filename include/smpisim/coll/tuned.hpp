// Open MPI 4.1's choice of method for each collective, by the number of ranks and the bytes of one rank's block. The
// `openmpi` selector runs these methods as Open MPI does, and the `ompi` selector as SimGrid does.
#pragma once

#include <cstdint>

#include "smpisim/coll/rules.hpp"

namespace smpisim::coll::tuned {

// clang-format off
namespace barrier {
enum Method : std::uint8_t { linear, doubling, dissemination, tree };
inline constexpr SizeTable<Method> table[] = {
    {1, {doubling}},
    {4, {linear}},
    {8, {doubling}},
    {64, {dissemination}},
    {256, {tree}},
    {512, {dissemination}},
    {1024, {tree}},
    {4096, {dissemination}}};
}  // namespace barrier

namespace bcast {
enum Method : std::uint8_t { linear, chain, binary, binomial, four_nomial, split, scatter_doubling };
inline constexpr SizeTable<Method> table[] = {
    {1, {chain, {32, binary}, {256, chain}, {512, four_nomial}, {kib, linear}, {32 * kib, binary}, {128 * kib, chain},
         {256 * kib, linear}, {512 * kib, binomial}, {mib, binary}}},
    {4, {binary, {64, binomial}, {128, binary}, {2 * kib, binomial}, {8 * kib, linear}, {mib, chain}}},
    {8, {four_nomial, {8, binary}, {64, four_nomial}, {4 * kib, binary}, {16 * kib, binomial}, {32 * kib, linear}}},
    {16, {four_nomial, {4 * kib, binomial}, {mib, scatter_doubling}}},
    {32, {binomial, {2 * kib, four_nomial}}},
    {64, {four_nomial}},
    {128, {binomial, {2, binary}, {16 * kib, linear}, {32 * kib, binary}, {64 * kib, four_nomial}}},
    {256, {four_nomial, {16 * kib, split}, {32 * kib, four_nomial}}},
    {1024, {four_nomial, {512 * kib, scatter_doubling}}},
    {2048, {four_nomial, {256 * kib, scatter_doubling}}},
    {4096, {four_nomial, {8 * kib, binary}, {16 * kib, four_nomial}, {256 * kib, scatter_doubling}}}};
}  // namespace bcast

namespace reduce {
enum Method : std::uint8_t { linear, chain, pipeline, binary, binomial, in_order, rabenseifner };
inline constexpr SizeTable<Method> table[] = {
    {1, {rabenseifner, {8, binary}, {16, pipeline}, {32, linear}, {256 * kib, pipeline}, {512 * kib, chain},
         {mib, pipeline}}},
    {4, {binary, {4 * kib, chain}, {64 * kib, binomial}, {256 * kib, linear}, {512 * kib, binomial}, {mib, linear}}},
    {8, {binary, {8 * kib, binomial}}},
    {16, {binary, {4 * kib, binomial}}},
    {32, {binomial}},
    {256, {binomial, {8 * kib, in_order}, {16 * kib, binomial}}},
    {512, {binomial}},
    {2048, {binomial, {512, in_order}, {kib, binomial}, {8 * kib, in_order}, {16 * kib, binomial}}},
    {4096, {binomial, {16, in_order}, {32, binomial}, {kib, in_order}, {2 * kib, binomial}, {8 * kib, in_order},
            {16 * kib, binomial}}}};

inline constexpr SizeTable<Method> non_commutative_table[] = {
    {1, {in_order, {8, linear}}},
    {4, {linear}},
    {8, {in_order, {kib, linear}, {8 * kib, in_order}, {16 * kib, linear}, {256 * kib, in_order}}},
    {16, {in_order}},
    {128, {in_order, {512, linear}, {kib, in_order}}},
    {256, {in_order}}};
}  // namespace reduce

namespace allreduce {
enum Method : std::uint8_t { linear, reduce_bcast, doubling, ring, rabenseifner };
inline constexpr SizeTable<Method> table[] = {
    {1, {ring, {8, doubling}, {4 * kib, ring}, {8 * kib, doubling}, {16 * kib, ring}, {256 * kib, rabenseifner}}},
    {4, {ring, {16, doubling}, {8 * kib, rabenseifner}}},
    {8, {doubling, {8 * kib, rabenseifner}}},
    {16, {ring, {64, doubling}, {4 * kib, rabenseifner}}},
    {32, {ring, {128, rabenseifner}}},
    {64, {doubling, {256 * kib, rabenseifner}}},
    {128, {reduce_bcast, {128 * kib, doubling}, {256 * kib, rabenseifner}}},
    {256, {reduce_bcast, {4 * kib, rabenseifner}}},
    {512, {reduce_bcast, {2 * kib, doubling}, {16 * kib, rabenseifner}}},
    {2048, {reduce_bcast, {2 * kib, ring}, {4 * kib, doubling}, {16 * kib, rabenseifner}}},
    {4096, {reduce_bcast, {2 * kib, ring}, {16 * kib, doubling}, {32 * kib, rabenseifner}}}};

inline constexpr SizeTable<Method> non_commutative_table[] = {
    {1, {doubling, {128 * kib, linear}}},
    {4, {doubling}},
    {8, {doubling, {mib, reduce_bcast}}},
    {16, {doubling}},
    {128, {reduce_bcast, {128 * kib, doubling}, {512 * kib, reduce_bcast}}},
    {256, {reduce_bcast, {4 * kib, doubling}, {512 * kib, reduce_bcast}}},
    {512, {reduce_bcast, {2 * kib, doubling}}}};
}  // namespace allreduce

namespace gather {
enum Method : std::uint8_t { linear, binomial, synchronised };
inline constexpr SizeTable<Method> table[] = {
    {1, {synchronised, {2, linear}, {4, binomial}, {32 * kib, linear}, {64 * kib, binomial},
         {128 * kib, synchronised}}},
    {4, {binomial, {kib, linear}, {8 * kib, binomial}, {32 * kib, linear}, {256 * kib, synchronised}}},
    {8, {binomial}},
    {256, {binomial, {2 * kib, linear}, {8 * kib, binomial}}},
    {512, {binomial}}};
}  // namespace gather

namespace scatter {
enum Method : std::uint8_t { linear, binomial, fan_out };
inline constexpr SizeTable<Method> table[] = {
    {1, {fan_out, {2, linear}, {128 * kib, fan_out}, {256 * kib, linear}}},
    {4, {binomial, {2 * kib, linear}, {4 * kib, binomial}, {8 * kib, linear}, {32 * kib, fan_out}, {mib, linear}}},
    {8, {binomial, {16 * kib, fan_out}, {mib, linear}}},
    {16, {binomial, {16 * kib, linear}, {32 * kib, fan_out}}},
    {32, {binomial, {512, fan_out}, {8 * kib, binomial}, {16 * kib, fan_out}}},
    {64, {binomial, {512, fan_out}}}};
}  // namespace scatter

namespace allgather {
enum Method : std::uint8_t { pair, doubling, bruck, neighbour, ring };
inline constexpr SizeTable<Method> table[] = {
    {1, {doubling}},
    {2, {pair}},
    {3, {doubling}},
    {32, {doubling, {kib, neighbour}, {64 * kib, ring}}},
    {64, {doubling, {512, neighbour}, {64 * kib, ring}}},
    {128, {doubling, {512, neighbour}, {128 * kib, ring}, {512 * kib, neighbour}, {mib, ring}}},
    {256, {doubling, {32, bruck}, {128, doubling}, {kib, neighbour}, {128 * kib, ring}, {512 * kib, neighbour},
           {mib, ring}}},
    {512, {doubling, {64, bruck}, {256, doubling}, {2 * kib, neighbour}}},
    {1024, {doubling, {4, bruck}, {8, doubling}, {16, bruck}, {32, doubling}, {256, bruck}, {512, doubling},
            {4 * kib, neighbour}}},
    {2048, {bruck, {32, doubling}, {128, bruck}, {512, doubling}, {4 * kib, neighbour}}},
    {4096, {doubling, {2, bruck}, {8, doubling}, {16, bruck}, {512, doubling}, {4 * kib, neighbour}}}};
}  // namespace allgather

namespace allgatherv {
enum Method : std::uint8_t { pair, gather_bcast, bruck, neighbour, ring };
/// By the mean block.
inline constexpr SizeTable<Method> table[] = {
    {1, {gather_bcast}},
    {2, {ring, {2 * kib, pair}, {4 * kib, ring}, {8 * kib, pair}}},
    {3, {gather_bcast, {256, neighbour}, {4 * kib, ring}, {8 * kib, neighbour}, {16 * kib, bruck},
         {256 * kib, neighbour}}},
    {8, {gather_bcast, {kib, bruck}}},
    {16, {gather_bcast, {128, bruck}, {256 * kib, ring}}},
    {32, {gather_bcast, {256, bruck}, {8 * kib, ring}}},
    {64, {gather_bcast, {256, bruck}, {4 * kib, ring}}},
    {128, {bruck, {kib, neighbour}, {64 * kib, ring}}},
    {256, {bruck, {kib, ring}}},
    {512, {bruck, {512, gather_bcast}, {kib, bruck}, {4 * kib, neighbour}, {mib, ring}}},
    {1024, {bruck, {4 * kib, neighbour}}}};
}  // namespace allgatherv

namespace alltoall {
enum Method : std::uint8_t { linear, stepwise, bruck };
inline constexpr SizeTable<Method> table[] = {
    {1, {linear, {512 * kib, stepwise}, {mib, linear}}},
    {2, {stepwise, {2, linear}, {4, stepwise}, {16, linear}, {64, stepwise}, {256, linear}, {4 * kib, stepwise},
         {32 * kib, linear}, {mib, stepwise}}},
    {3, {linear, {512 * kib, stepwise}, {mib, linear}}},
    {8, {linear}},
    {16, {linear, {4, bruck}, {512, linear}}},
    {32, {bruck, {512, linear}}},
    {64, {bruck, {kib, linear}, {256 * kib, stepwise}}},
    {256, {bruck, {kib, linear}, {32 * kib, stepwise}}},
    {512, {bruck, {512, linear}, {256 * kib, stepwise}}},
    {1024, {bruck, {512, linear}}},
    {2048, {bruck, {kib, linear}}},
    {4096, {bruck, {2 * kib, linear}}}};

inline constexpr SizeTable<Method> v_table[] = {
    {1, {stepwise}},
    {4, {linear}},
    {64, {stepwise}},
    {128, {linear}},
    {256, {stepwise}},
    {1024, {linear}}};
}  // namespace alltoall

namespace reduce_scatter {
enum Method : std::uint8_t { linear, ring, doubling, halving, butterfly };
/// By the bytes of all blocks together.
inline constexpr SizeTable<Method> table[] = {
    {1, {ring, {64 * kib, butterfly}, {128 * kib, ring}}},
    {4, {linear, {8, halving}, {256 * kib, ring}}},
    {8, {halving, {256 * kib, ring}}},
    {32, {linear, {64, halving}, {2 * kib, butterfly}, {512 * kib, ring}}},
    {64, {linear, {256, halving}, {512, butterfly}, {2 * kib, halving}, {4 * kib, butterfly}}},
    {128, {linear, {256, halving}, {512, butterfly}}},
    {256, {linear, {256, halving}, {kib, butterfly}}},
    {512, {linear, {512, halving}, {2 * kib, butterfly}, {8 * kib, halving}, {16 * kib, butterfly}}},
    {1024, {linear, {512, halving}, {4 * kib, butterfly}, {16 * kib, halving}, {32 * kib, butterfly}}},
    {2048, {linear, {512, halving}, {4 * kib, butterfly}}},
    {4096, {linear, {kib, halving}, {8 * kib, butterfly}}}};

/// For MPI_Reduce_scatter_block.
inline constexpr SizeTable<Method> block_table[] = {
    {1, {doubling, {4, butterfly}, {8, halving}, {16, butterfly}, {128, halving}, {256, butterfly}, {4 * kib, halving},
         {8 * kib, butterfly}, {128 * kib, linear}}},
    {4, {halving, {8, doubling}, {32, butterfly}, {256, halving}, {8 * kib, butterfly}, {16 * kib, halving},
         {mib, linear}}},
    {8, {linear, {4, halving}, {32, butterfly}, {128, halving}, {512 * kib, linear}, {4 * mib, butterfly}}},
    {16, {linear, {32, halving}, {512 * kib, linear}, {2 * mib, halving}, {4 * mib, butterfly}}},
    {32, {halving, {4, linear}, {16, butterfly}, {64 * kib, linear}, {256 * kib, butterfly}}}};
}  // namespace reduce_scatter
// clang-format on

}  // namespace smpisim::coll::tuned
