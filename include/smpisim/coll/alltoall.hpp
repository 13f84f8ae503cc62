// All-to-all algorithms, and the `openmpi` and `ompi` choices among them. The latter is also SimGrid's default.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>
#include <vector>

#include "smpisim/coll/algorithms.hpp"
#include "smpisim/coll/phases.hpp"
#include "smpisim/coll/posted.hpp"
#include "smpisim/coll/rules.hpp"
#include "smpisim/coll/tuned.hpp"

namespace smpisim::coll {

/// Each rank starts with a different peer, so that no one is everybody's first.
inline Task<Posted> post_rotated_alltoall(Team team, ConstBlocks in, Blocks out) {
  Posted posted{team, 2 * (team.size() - 1)};
  team.copy(in[team.rank()], out[team.rank()]);
  for (int step = 1; step < team.size(); ++step) posted.irecv(out[team.ahead(step)], team.ahead(step));
  for (int step = 1; step < team.size(); ++step) co_await posted.isend(in[team.ahead(-step)], team.ahead(-step));
  co_return posted;
}

inline Task<Posted> post_ascending_alltoall(Team team, ConstBlocks in, Blocks out, Empties empties) {
  Posted posted{team, 2 * (team.size() - 1)};
  team.copy(in[team.rank()], out[team.rank()]);
  for (int peer = 0; peer < team.size(); ++peer) {
    if (peer != team.rank() && travels(out[peer], empties)) posted.irecv(out[peer], peer);
  }
  for (int peer = 0; peer < team.size(); ++peer) {
    if (peer != team.rank() && travels(in[peer], empties)) co_await posted.isend(in[peer], peer);
  }
  co_return posted;
}

inline Task<Posted> post_alltoall(Team team, ConstBlocks in, Blocks out) {
  return out.is_equal() ? post_rotated_alltoall(team, in, out) : post_ascending_alltoall(team, in, out, Empties::sent);
}

/// Every message at once: P(P - 1) in flight.
inline Task<> linear_alltoall(Team team, ConstBlocks in, Blocks out) { return complete(post_alltoall(team, in, out)); }

inline Task<> sparse_alltoall(Team team, ConstBlocks in, Blocks out) {
  return complete(post_ascending_alltoall(team, in, out, Empties::skipped));
}

/// Open MPI's for a call in place: in step i a rank swaps blocks with the ranks i behind and i ahead.
inline Task<> swap_alltoall(Team team, ConstBlocks in, Blocks out) {
  team.copy(in[team.rank()], out[team.rank()]);
  for (int step = 1; 2 * step <= team.size(); ++step) {
    const int left = team.ahead(-step);
    const int right = team.ahead(step);
    co_await exchange_non_empty(team, in[left], left, out[right], right);
    if (left != right) co_await exchange_non_empty(team, in[right], right, out[left], left);
  }
}

inline Task<> pairwise_alltoall(Team team, ConstBlocks in, Blocks out) {
  require_power_of_two(team, out.is_equal() ? "alltoall:pair" : "alltoallv:pair");
  return pairwise(team, in, out);
}

/// A shift with four steps in flight at a time. With equal blocks, a rank's own is a real message too.
inline Task<> windowed_alltoall(Team team, ConstBlocks in, Blocks out) {
  constexpr int window = 4;
  if (out.is_equal() && out[0].bytes() == 0) co_return;
  if (!out.is_equal()) team.copy(in[team.rank()], out[team.rank()]);
  Posted posted{team, 2 * window};
  for (int start = 0; start < team.size(); start += window) {
    const Span steps{start == 0 && !out.is_equal() ? 1 : start, std::min(start + window, team.size())};
    for (int step = steps.first; step < steps.last; ++step) posted.irecv(out[team.ahead(step)], team.ahead(step));
    for (int step = steps.first; step < steps.last; ++step) {
      co_await posted.isend(in[team.ahead(-step)], team.ahead(-step));
    }
    co_await posted.wait();
    posted.clear();
  }
}

namespace detail {

/// Moves between `all` and `some` the second `run` of bytes in every two.
inline void move_odd_runs(Buffer all, Buffer some, std::size_t run, smpisim::detail::Packing direction) {
  if (all.is_phantom()) return;
  auto* packed = static_cast<std::byte*>(some.data());
  for (std::size_t at = run; at < all.count(); at += 2 * run, packed += run) {
    smpisim::detail::move_short(all.origin() + at, packed, std::min(run, all.count() - at), direction);
  }
}

/// Block j of `by_distance` came from j ranks behind.
inline void order_by_source(const Team& team, Buffer by_distance, Buffer by_rank, std::size_t block) {
  if (by_distance.is_phantom()) return;
  auto* packed = static_cast<std::byte*>(by_distance.data());
  for (int distance = 0; distance < team.size(); ++distance, packed += block) {
    const std::size_t offset = static_cast<std::size_t>(team.ahead(-distance)) * block;
    smpisim::detail::move_short(by_rank.origin() + offset, packed, block, smpisim::detail::Packing::unpack);
  }
}

}  // namespace detail

/// Bruck's: log P steps. A block bound j ranks ahead travels 2^k ranks in step k, if j has that bit set.
inline Task<> bruck_alltoall(Team team, ConstBlocks in, Blocks out) {
  using smpisim::detail::Packing;
  const int size = team.size();
  const std::size_t block = in[0].bytes();
  const Scratch held = team.scratch_bytes(in.base(), block * static_cast<std::size_t>(size));
  const Blocks by_distance = Blocks::equal(held.slice(0, block));
  team.copy(in.range(team.rank(), size), held);
  team.copy(in.range(0, team.rank()), by_distance.range(size - team.rank(), size));
  const Scratch parcels = team.scratch(held);
  for (int bit = 1; bit < size; bit *= 2) {
    const int moved = size / (2 * bit) * bit + std::max(size % (2 * bit) - bit, 0);
    const Blocks parcel = Blocks::equal(parcels.slice(0, block * static_cast<std::size_t>(moved)));
    detail::move_odd_runs(held, parcel[0], block * static_cast<std::size_t>(bit), Packing::pack);
    co_await team.exchange(parcel[0], team.ahead(bit), parcel[1], team.ahead(-bit));
    detail::move_odd_runs(held, parcel[1], block * static_cast<std::size_t>(bit), Packing::unpack);
  }
  detail::order_by_source(team, held, parcels, block);
  team.copy(parcels, out.range(0, size));
}

namespace alltoalls {
inline constexpr AlltoallAlgorithm linear{linear_alltoall, "basic_linear"};
inline constexpr AlltoallAlgorithm pair{pairwise_alltoall, "pair"};
inline constexpr AlltoallAlgorithm shift{coll::shift, "ring"};
inline constexpr AlltoallAlgorithm bruck{bruck_alltoall, "bruck"};
inline constexpr AlltoallAlgorithm windowed{windowed_alltoall, "mvapich2_scatter_dest"};
// Under the names that they have for alltoallv.
inline constexpr AlltoallAlgorithm linear_v{linear_alltoall, "default"};
inline constexpr AlltoallAlgorithm windowed_v{windowed_alltoall, "bruck"};
inline constexpr AlltoallAlgorithm swap{swap_alltoall, "openmpi_in_place"};
}  // namespace alltoalls

inline tuned::alltoall::Method alltoall_method(const Team& team, const Blocks& out) {
  if (out.is_equal()) return look_up(tuned::alltoall::table, team.size(), out[0].bytes());
  return look_up(tuned::alltoall::v_table, team.size(), 0);
}

inline Task<> openmpi_alltoall(Team team, ConstBlocks in, Blocks out) {
  if (out.is_typed()) return sparse_alltoall(team, in, out);
  if (out.is_equal() && out[0].bytes() == 0) return nothing();
  switch (alltoall_method(team, out)) {
    case tuned::alltoall::stepwise:
      return alltoalls::shift(team, in, out);
    case tuned::alltoall::bruck:
      return alltoalls::bruck(team, in, out);
    case tuned::alltoall::linear:
      break;
  }
  return alltoalls::linear(team, in, out);
}

inline Task<> ompi_alltoall(Team team, ConstBlocks in, Blocks out) {
  switch (alltoall_method(team, out)) {
    case tuned::alltoall::stepwise:
      return (is_power_of_two(team.size()) ? alltoalls::pair : alltoalls::shift)(team, in, out);
    case tuned::alltoall::bruck:
      return alltoalls::bruck(team, in, out);
    case tuned::alltoall::linear:
      break;
  }
  return (out.is_equal() ? alltoalls::linear : alltoalls::linear_v)(team, in, out);
}

namespace alltoalls {
inline constexpr AlltoallAlgorithm standard{ompi_alltoall, "default"};
inline constexpr AlltoallAlgorithm openmpi{openmpi_alltoall, "openmpi"};
}  // namespace alltoalls

inline const AlltoallAlgorithm& configured_alltoall(const Team& team, const Blocks& out) {
  using namespace alltoalls;
  if (out.is_equal()) return team.algorithms().alltoall.or_else(team.follows_simgrid() ? standard : openmpi);
  if (out.is_typed()) return others_are_flat(team) ? linear_v : openmpi;
  return team.algorithms().alltoallv.or_else(team.follows_simgrid() ? linear_v : openmpi);
}

/// The configured alltoall, alltoallv or alltoallw.
inline Task<> alltoall(Team team, ConstBlocks in, Blocks out) { return configured_alltoall(team, out)(team, in, out); }

/// Room for a packed copy of the blocks of an all-to-all that is made in place.
class SavedBlocks {
 public:
  SavedBlocks(const Team& team, const Blocks& blocks)
      : storage_{team.scratch_bytes(blocks.base(), blocks.total_bytes(team.size()))} {
    if (blocks.is_equal()) {
      saved_ = Blocks::equal(storage_.slice(0, blocks[0].bytes()));
      return;
    }
    for (int peer = 0; peer < team.size(); ++peer) {
      const std::size_t bytes = blocks[peer].bytes();
      if (!std::in_range<int>(bytes)) throw_usage_error(Misuse::count, "a block exchanged in place exceeds 2 GiB");
      offsets_.push_back(peer == 0 ? 0 : offsets_.back() + counts_.back());
      counts_.push_back(static_cast<int>(bytes));
    }
    types_.assign(counts_.size(), &datatype_of<std::byte>());
    saved_ = {storage_.buffer().data(), counts_, offsets_, types_};
  }

  void save(const Team& team, const Blocks& blocks) const {
    for (int peer = 0; peer < team.size() && !saved_.base().is_phantom(); ++peer) team.copy(blocks[peer], saved_[peer]);
  }
  [[nodiscard]] ConstBlocks blocks() const { return saved_; }
  Scratch release() { return std::move(storage_); }

 private:
  Scratch storage_;
  std::vector<int> counts_;
  std::vector<std::ptrdiff_t> offsets_;
  std::vector<const Datatype*> types_;
  Blocks saved_;
};

namespace detail {
inline Task<> save_then(Team team, Blocks blocks, SavedBlocks saved, Task<> task) {
  saved.save(team, blocks);
  co_await std::move(task);
}
}  // namespace detail

inline Task<> alltoall_in_place(Team team, Blocks blocks) {
  SavedBlocks saved{team, blocks};
  const AlltoallAlgorithm& configured = configured_alltoall(team, blocks);
  Task<> task = (configured.is_named("openmpi") ? alltoalls::swap : configured)(team, saved.blocks(), blocks);
  return detail::save_then(team, blocks, std::move(saved), std::move(task));
}

inline Task<Posted> post_alltoall_in_place(Team team, Blocks blocks) {
  SavedBlocks saved{team, blocks};
  saved.save(team, blocks);
  Posted posted = co_await post_alltoall(team, saved.blocks(), blocks);
  posted.keep(saved.release());
  co_return posted;
}

}  // namespace smpisim::coll
