// The `ompi` selector: SimGrid's imitation of Open MPI, which has its own algorithms for the methods of tuned.hpp.
// Those for allreduce and alltoall are in their own headers, because SimGrid's default uses them too.
#pragma once

#include <cstddef>

#include "smpisim/coll/allgather.hpp"
#include "smpisim/coll/alltoall.hpp"
#include "smpisim/coll/barrier.hpp"
#include "smpisim/coll/gather.hpp"
#include "smpisim/coll/nodes.hpp"
#include "smpisim/coll/reduce_scatter.hpp"
#include "smpisim/coll/scatter.hpp"
#include "smpisim/coll/tuned.hpp"

namespace smpisim::coll {

inline Task<> ompi_bcast(Team team, Buffer data, int root) {
  switch (look_up(tuned::bcast::table, team.size(), data.bytes())) {
    case tuned::bcast::linear:
      return bcasts::chain_8k(team, data, root);
    case tuned::bcast::chain:
      return bcasts::pipeline(team, data, root);
    case tuned::bcast::binary:
      return bcasts::binary_8k(team, data, root);
    case tuned::bcast::binomial:
      return bcasts::binomial(team, data, root);
    case tuned::bcast::four_nomial:
      return bcasts::four_nomial(team, data, root);
    case tuned::bcast::split:
      return bcasts::split(team, data, root);
    case tuned::bcast::scatter_doubling:
      break;
  }
  return bcasts::scatter_doubling(team, data, root);
}

inline Task<> ompi_reduce(Team team, ConstBuffer in, Buffer out, Op op, int root) {
  switch (reduce_method(team, in, op)) {
    case tuned::reduce::chain:
      return reduces::chains(team, in, out, op, root);
    case tuned::reduce::pipeline:
      return reduces::pipeline(team, in, out, op, root);
    case tuned::reduce::binary:
      return reduces::binary(team, in, out, op, root);
    case tuned::reduce::binomial:
      return reduces::segmented_binomial(team, in, out, op, root);
    case tuned::reduce::in_order:
      return reduces::in_order(team, in, out, op, root);
    case tuned::reduce::rabenseifner:
    case tuned::reduce::linear:
      break;
  }
  return reduces::linear(team, in, out, op, root);
}

inline Task<> ompi_gather(Team team, ConstBuffer own, Blocks all, int root) {
  switch (look_up(tuned::gather::table, team.size(), own.bytes())) {
    case tuned::gather::linear:
      return gathers::linear(team, own, all, root);
    case tuned::gather::synchronised:
      return gathers::synchronised(team, own, all, root);
    case tuned::gather::binomial:
      break;
  }
  return gathers::binomial(team, own, all, root);
}

inline Task<> ompi_scatter(Team team, ConstBlocks all, Buffer own, int root) {
  switch (look_up(tuned::scatter::table, team.size(), scattered_bytes(team, all, own, root))) {
    case tuned::scatter::linear:
      return scatters::linear(team, all, own, root);
    case tuned::scatter::fan_out:
      return scatters::fan_out(team, all, own, root);
    case tuned::scatter::binomial:
      break;
  }
  return scatters::binomial(team, all, own, root);
}

inline Task<> ompi_allgather(Team team, ConstBuffer own, Blocks all) {
  switch (look_up(tuned::allgather::table, team.size(), own.bytes())) {
    case tuned::allgather::pair:
      return allgathers::pair(team, own, all);
    case tuned::allgather::doubling:
      return allgathers::doubling(team, own, all);
    case tuned::allgather::bruck:
      return allgathers::bruck(team, own, all);
    case tuned::allgather::neighbour:
      return allgathers::neighbour(team, own, all);
    case tuned::allgather::ring:
      break;
  }
  return allgathers::shift(team, own, all);
}

inline Task<> ompi_allgatherv(Team team, ConstBuffer own, Blocks all) {
  const std::size_t mean = all.total_bytes(team.size()) / static_cast<std::size_t>(team.size());
  switch (look_up(tuned::allgatherv::table, team.size(), mean)) {
    case tuned::allgatherv::pair:
      return allgathers::pair(team, own, all);
    case tuned::allgatherv::gather_bcast:
      return allgathers::gather_bcast(team, own, all);
    case tuned::allgatherv::bruck:
      return allgathers::bruck_v(team, own, all);
    case tuned::allgatherv::neighbour:
      return allgathers::neighbour(team, own, all);
    case tuned::allgatherv::ring:
      break;
  }
  return allgathers::chunked_ring(team, own, all);
}

inline Task<> ompi_reduce_scatter(Team team, ConstBuffer in, Buffer out, Counts counts, Op op) {
  if (!op.is_commutative()) return reduce_scatters::standard(team, in, out, counts, op);
  switch (look_up(tuned::reduce_scatter::table, team.size(), in.bytes())) {
    case tuned::reduce_scatter::ring:
      return reduce_scatters::ring(team, in, out, counts, op);
    case tuned::reduce_scatter::doubling:
      return reduce_scatters::doubling(team, in, out, counts, op);
    case tuned::reduce_scatter::halving:
      return reduce_scatters::halving(team, in, out, counts, op);
    case tuned::reduce_scatter::butterfly:
      return reduce_scatters::butterfly(team, in, out, counts, op);
    case tuned::reduce_scatter::linear:
      break;
  }
  return reduce_scatters::standard(team, in, out, counts, op);
}

inline constexpr Algorithms ompi_selector{.barrier = openmpi_barrier,
                                          .bcast = ompi_bcast,
                                          .reduce = ompi_reduce,
                                          .allreduce = ompi_allreduce,
                                          .gather = ompi_gather,
                                          .scatter = ompi_scatter,
                                          .allgather = ompi_allgather,
                                          .allgatherv = ompi_allgatherv,
                                          .alltoall = ompi_alltoall,
                                          .alltoallv = ompi_alltoall,
                                          .reduce_scatter = ompi_reduce_scatter};

}  // namespace smpisim::coll
