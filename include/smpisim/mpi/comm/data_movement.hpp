// The collective calls that only move data: their arguments are checked, and then an algorithm starts.
// `Result` is void for a blocking call and Request for a non-blocking one. `All` is a buffer of equal blocks, or
// Blocks.
#pragma once

#include <cstddef>
#include <type_traits>

#include "smpisim/coll/allgather.hpp"
#include "smpisim/coll/alltoall.hpp"
#include "smpisim/coll/barrier.hpp"
#include "smpisim/coll/bcast.hpp"
#include "smpisim/coll/gather.hpp"
#include "smpisim/coll/inter.hpp"
#include "smpisim/coll/neighbors.hpp"
#include "smpisim/coll/scatter.hpp"
#include "smpisim/mpi/comm/collective_call.hpp"

namespace smpisim::detail {

template <class All>
inline constexpr bool has_counts = std::is_same_v<All, Blocks> || std::is_same_v<All, ConstBlocks>;

template <class Result>
Task<Result> barrier(CollectiveCall call) {
  const Team team = call.join(0);
  if (call.is_inter()) return call.run<Result>(coll::allreduce_across(team, {}, {}, {}));
  if (team.rank() == 0) return call.run_either<Result, coll::barrier, coll::linear_barrier>(team);
  return call.run_either<Result, coll::barrier, coll::post_barrier_report>(team);
}

template <class Result>
Task<Result> bcast(CollectiveCall call, Buffer data, int root) {
  call.set_root(root);
  call.note(data, data);
  call.require_data(data);
  const Team team = call.join(data.bytes());
  if (call.is_inter())
    return call.run<Result>(coll::post_scatter_across(team, ConstBlocks::repeated(data), data, root));
  return call.run_either<Result, coll::bcast, coll::post_bcast>(team, data, root);
}

/// Checks the arguments of a gather or a scatter, and gives the blocks: empty ones, except on the root.
template <class All>
auto checked_rooted(CollectiveCall& call, ConstBuffer own, const All& all, int root) {
  call.set_root(root);
  decltype(call.blocks_of(all)) blocks;
  if (call.is_root()) {
    blocks = call.blocks_of(all);
    call.require_blocks(blocks);
    if (!call.is_inter() && !is_in_place(own)) call.require_same_size(own.bytes(), blocks[root].bytes());
  } else if (call.contributes()) {
    call.require_data(own);
  }
  return blocks;
}

template <class Result, class All>
Task<Result> gather(CollectiveCall call, ConstBuffer own, const All& all, int root) {
  const Blocks blocks = checked_rooted(call, own, all, root);
  call.note(ConstBlocks::equal(own), blocks);
  if (call.is_inter()) return call.run<Result>(coll::post_gather_across(call.join(own.bytes()), own, blocks, root));
  if (is_in_place(own)) own = blocks[root];
  if constexpr (has_counts<All>) {
    const Team team = call.join(own.bytes(), 0);
    if (others_are_flat(team)) return call.run<Result>(coll::post_fan_in(team, own, blocks, root));
    return call.run_either<Result, coll::openmpi_gatherv, coll::post_fan_in>(team, own, blocks, root);
  } else {
    return call.run_either<Result, coll::gather, coll::post_fan_in>(call.join(own.bytes()), own, blocks, root);
  }
}

template <class Result, class All>
Task<Result> scatter(CollectiveCall call, const All& all, Buffer own, int root) {
  const ConstBlocks blocks = checked_rooted(call, own, all, root);
  call.note(blocks, ConstBlocks::equal(own));
  if (call.is_inter()) return call.run<Result>(coll::post_scatter_across(call.join(own.bytes()), blocks, own, root));
  const std::size_t bytes = call.is_root() ? blocks[root].bytes() : own.bytes();
  if constexpr (has_counts<All>) {
    const Team team = call.join(bytes, 0);
    if (others_are_flat(team)) return call.run<Result>(coll::post_fan_out(team, blocks, own, root));
    return call.run_either<Result, coll::openmpi_scatterv, coll::post_fan_out>(team, blocks, own, root);
  } else {
    return call.run_either<Result, coll::scatter, coll::post_fan_out>(call.join(bytes), blocks, own, root);
  }
}

template <class Result, class All>
Task<Result> allgather(CollectiveCall call, ConstBuffer own, const All& all) {
  const Blocks blocks = call.blocks_of(all);
  call.require_blocks(blocks);
  call.note(ConstBlocks::equal(own), blocks);
  if (call.is_inter()) {
    call.require_data(own);
    return call.run<Result>(coll::post_alltoall_across(call.join(own.bytes()), ConstBlocks::repeated(own), blocks));
  }
  own = call.resolve(own, blocks[call.rank()]);
  call.require_same_size(own.bytes(), blocks[call.rank()].bytes());
  for (int rank = 0; has_counts<All> && rank < call.size(); ++rank) call.agree_on(blocks[rank].bytes() + 1);
  const Team team = call.join(own.bytes(), has_counts<All> ? blocks.total_bytes(call.size()) : own.bytes());
  return call.run_either<Result, coll::allgather, coll::post_allgather>(team, own, blocks);
}

template <class Result, class In, class Out>
Task<Result> alltoall(CollectiveCall call, const In& given_in, const Out& given_out) {
  const Blocks out = call.blocks_of(given_out);
  ConstBlocks in = call.blocks_of(given_in);
  call.note(in, out);
  const bool is_swap = is_in_place(in.base()) && !call.is_inter();
  if (is_swap) in = out;
  call.require_blocks(in);
  call.require_blocks(out);
  const std::size_t bytes = has_counts<Out> ? in.total_bytes(call.peers()) : in[0].bytes();
  if (call.is_inter()) return call.run<Result>(coll::post_alltoall_across(call.join(bytes), in, out));
  call.require_same_size(in[call.rank()].bytes(), out[call.rank()].bytes());
  const bool is_aliased = !is_swap && !has_counts<Out> && bytes > 0 && in.base().data() == out.base().data() &&
                          &in.base().type() == &out.base().type() && !out.base().is_phantom();
  call.require(!is_aliased, Misuse::buffer, "the two buffers are the same: pass in_place");
  const Team team = call.join(bytes, has_counts<Out> ? 0 : bytes);
  if (is_swap) return call.run_either<Result, coll::alltoall_in_place, coll::post_alltoall_in_place>(team, out);
  return call.run_either<Result, coll::alltoall, coll::post_alltoall>(team, in, out);
}

/// Any neighbourhood collective. Use ConstBlocks::repeated for an allgather, and CollectiveCall::split for equal
/// blocks.
template <class Result>
Task<Result> neighbor_exchange(CollectiveCall call, const Neighbors& neighbors, const ConstBlocks& in,
                               const Blocks& out) {
  const auto destinations = static_cast<int>(neighbors.destinations.size());
  call.note(in, out);
  call.note(neighbors);
  call.require_blocks(in, destinations);
  call.require_blocks(out, static_cast<int>(neighbors.sources.size()));
  return call.run<Result>(coll::post_neighbor_exchange(call.join(in.total_bytes(destinations), 0), neighbors, in, out));
}

}  // namespace smpisim::detail
