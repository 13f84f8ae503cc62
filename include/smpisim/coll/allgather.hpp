// Allgather algorithms, for equal and unequal blocks alike, and the `openmpi` choice among them.
#pragma once

#include <algorithm>
#include <cstddef>

#include "smpisim/coll/algorithms.hpp"
#include "smpisim/coll/bcast.hpp"
#include "smpisim/coll/gather.hpp"
#include "smpisim/coll/phases.hpp"
#include "smpisim/coll/rules.hpp"
#include "smpisim/coll/tuned.hpp"

namespace smpisim::coll {

inline Task<Posted> post_allgather(Team team, ConstBuffer own, Blocks all) {
  Posted posted{team, 2 * (team.size() - 1)};
  team.copy(own, all[team.rank()]);
  for (int peer = 0; peer < team.size(); ++peer) {
    if (peer == team.rank()) continue;
    co_await posted.isend(own, peer);
    posted.irecv(all[peer], peer);
  }
  co_return posted;
}

/// Every rank sends to every other at once.
inline Task<> flat_allgather(Team team, ConstBuffer own, Blocks all) {
  return complete(post_allgather(team, own, all));
}

inline Task<> shift_allgather(Team team, ConstBuffer own, Blocks all) {
  return shift(team, ConstBlocks::repeated(own), all);
}

inline Task<> pairwise_allgather(Team team, ConstBuffer own, Blocks all) {
  require_power_of_two(team, all.is_equal() ? "allgather:pair" : "allgatherv:pair");
  return pairwise(team, ConstBlocks::repeated(own), all);
}

/// P - 1 steps, each passing the latest block on to the next rank.
inline Task<> ring_allgather(Team team, ConstBuffer own, Blocks all) {
  const PackedBlocks blocks{team, all, 0};
  team.copy(own, blocks[team.rank()]);
  co_await circulate(team, blocks, team.rank());
  blocks.store(team, all);
}

/// log P steps, each doubling what a rank has.
inline Task<> recursive_doubling_allgather(Team team, ConstBuffer own, Blocks all) {
  const PackedBlocks blocks{team, all, 0};
  if (!all.is_equal() && blocks.data.count() == 0) co_return;
  team.copy(own, blocks[team.rank()]);
  co_await gather_by_doubling(team, Rooted{team, 0}, blocks);
  blocks.store(team, all);
}

/// Bruck's: log P steps on any number of ranks, each fetching the blocks that follow those a rank has.
inline Task<> bruck_allgather(Team team, ConstBuffer own, Blocks all) {
  const PackedBlocks blocks{team, all, team.rank()};
  team.copy(own, blocks[0]);
  for (int held = 1; held < team.size(); held *= 2) {
    const int moved = std::min(held, team.size() - held);
    co_await team.exchange(blocks[Span{0, moved}], team.ahead(-held), blocks[Span{held, held + moved}],
                           team.ahead(held));
  }
  blocks.store(team, all);
}

/// P / 2 steps with the left and the right neighbour in turn, each passing on the latest two blocks.
inline Task<> neighbour_allgather(Team team, ConstBuffer own, Blocks all) {
  if (team.size() % 2 != 0) {
    co_await shift_allgather(team, own, all);
    co_return;
  }
  const int rank = team.rank();
  const PackedBlocks blocks{team, all, 0};
  team.copy(own, blocks[rank]);
  co_await team.exchange(blocks[rank], rank ^ 1, blocks[rank ^ 1], rank ^ 1);
  for (int step = 1, sent = rank & ~1; step < team.size() / 2; ++step) {
    const int side = (rank + step) % 2 == 0 ? 1 : -1;
    const int received = team.ahead(side * ((step + 1) & ~1)) & ~1;
    co_await team.exchange(blocks[Span{sent, sent + 2}], team.ahead(side), blocks[Span{received, received + 2}],
                           team.ahead(side));
    sent = received;
  }
  blocks.store(team, all);
}

namespace detail {

/// The chunks of P - 1 blocks, from a given one backwards. An empty block counts as one empty chunk.
class Chunks {
 public:
  Chunks(const Pieces& blocks, int first, std::size_t chunk)
      : blocks_{blocks}, chunk_{chunk}, block_{first}, left_{blocks.cuts.parts() - 1} {}

  [[nodiscard]] bool is_done() const { return left_ == 0; }

  Buffer next() {
    if (is_done()) return {};
    const Buffer block = blocks_[block_];
    const Buffer chunk = block.slice(offset_, std::min(chunk_, block.count() - offset_));
    offset_ += chunk.count();
    if (offset_ == block.count()) {
      offset_ = 0;
      block_ = (block_ == 0 ? blocks_.cuts.parts() : block_) - 1;
      --left_;
    }
    return chunk;
  }

 private:
  const Pieces& blocks_;
  std::size_t chunk_;
  std::size_t offset_ = 0;
  int block_;
  int left_;
};

}  // namespace detail

/// A ring in which large blocks are cut, so that one of them does not hold up every step.
inline Task<> chunked_ring_allgather(Team team, ConstBuffer own, Blocks all) {
  const PackedBlocks blocks{team, all, 0};
  team.copy(own, blocks[team.rank()]);
  std::size_t smallest = blocks[0].count();
  for (int rank = 1; rank < team.size(); ++rank) smallest = std::min(smallest, blocks[rank].count());
  detail::Chunks outgoing{blocks, team.rank(), std::max(smallest, 256 * kib)};
  detail::Chunks incoming{blocks, team.ahead(-1), std::max(smallest, 256 * kib)};
  while (!outgoing.is_done() || !incoming.is_done()) {
    const Buffer out = outgoing.next();
    const Buffer in = incoming.next();
    co_await exchange_non_empty(team, out, team.ahead(1), in, team.ahead(-1));
  }
  blocks.store(team, all);
}

/// A gather to rank 0, by `gatherv` if the blocks are unequal, then the configured broadcast.
template <GatherAlgorithm::Function gatherv>
Task<> gather_bcast_allgather(Team team, ConstBuffer own, Blocks all) {
  const PackedBlocks blocks{team, all, 0};
  Task<> gathering = all.is_equal() ? gather(team, own, all, 0) : gatherv(team, own, all, 0);
  co_await std::move(gathering);
  if (team.rank() == 0) blocks.load(team, all);
  co_await bcast(team, blocks.data, 0);
  if (team.rank() != 0) blocks.store(team, all);
}

namespace allgathers {
inline constexpr AllgatherAlgorithm flat{flat_allgather, "default"};
inline constexpr AllgatherAlgorithm shift{shift_allgather, "ring"};
inline constexpr AllgatherAlgorithm pair{pairwise_allgather, "pair"};
inline constexpr AllgatherAlgorithm ring{ring_allgather, "NTSLR"};
inline constexpr AllgatherAlgorithm doubling{recursive_doubling_allgather, "rdb"};
inline constexpr AllgatherAlgorithm bruck{bruck_allgather, "bruck"};
inline constexpr AllgatherAlgorithm neighbour{neighbour_allgather, "ompi_neighborexchange"};
inline constexpr AllgatherAlgorithm gather_bcast{gather_bcast_allgather<fan_in_gather>, "GB"};
// Under the names that they have for allgatherv.
inline constexpr AllgatherAlgorithm doubling_v{recursive_doubling_allgather, "mpich_rdb"};
inline constexpr AllgatherAlgorithm bruck_v{bruck_allgather, "ompi_bruck"};
inline constexpr AllgatherAlgorithm chunked_ring{chunked_ring_allgather, "mpich_ring"};
inline constexpr AllgatherAlgorithm sparse_gather_bcast{gather_bcast_allgather<linear_gather<Empties::skipped>>,
                                                        "openmpi_gather_bcast"};
}  // namespace allgathers

inline Task<> openmpi_allgather(Team team, ConstBuffer own, Blocks all) {
  if (own.bytes() == 0) return nothing();
  switch (look_up(tuned::allgather::table, team.size(), own.bytes())) {
    case tuned::allgather::pair:
      return allgathers::pair(team, own, all);
    case tuned::allgather::doubling:
      return (is_power_of_two(team.size()) ? allgathers::doubling : allgathers::bruck)(team, own, all);
    case tuned::allgather::bruck:
      return allgathers::bruck(team, own, all);
    case tuned::allgather::neighbour:
      return (team.size() % 2 == 0 ? allgathers::neighbour : allgathers::ring)(team, own, all);
    case tuned::allgather::ring:
      break;
  }
  return allgathers::ring(team, own, all);
}

inline Task<> openmpi_allgatherv(Team team, ConstBuffer own, Blocks all) {
  const std::size_t total = all.total_bytes(team.size());
  if (total == 0) return nothing();
  switch (look_up(tuned::allgatherv::table, team.size(), total / static_cast<std::size_t>(team.size()))) {
    case tuned::allgatherv::pair:
      return allgathers::pair(team, own, all);
    case tuned::allgatherv::gather_bcast:
      return allgathers::sparse_gather_bcast(team, own, all);
    case tuned::allgatherv::bruck:
      return allgathers::bruck_v(team, own, all);
    case tuned::allgatherv::neighbour:
      return (team.size() % 2 == 0 ? allgathers::neighbour : allgathers::ring)(team, own, all);
    case tuned::allgatherv::ring:
      break;
  }
  return allgathers::ring(team, own, all);
}

namespace allgathers {
inline constexpr AllgatherAlgorithm openmpi{openmpi_allgather, "openmpi"};
inline constexpr AllgatherAlgorithm openmpi_v{openmpi_allgatherv, "openmpi"};
}  // namespace allgathers

inline const AllgatherAlgorithm& configured_allgather(const Team& team) {
  return team.algorithms().allgather.or_else(team.follows_simgrid() ? allgathers::flat : allgathers::openmpi);
}

/// The configured allgather or allgatherv.
inline Task<> allgather(Team team, ConstBuffer own, Blocks all) {
  if (all.is_equal()) return configured_allgather(team)(team, own, all);
  return team.algorithms().allgatherv.or_else(team.follows_simgrid() ? allgathers::flat : allgathers::openmpi_v)(
      team, own, all);
}

}  // namespace smpisim::coll
