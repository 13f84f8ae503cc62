// Broadcast algorithms, and the `openmpi` choice among them. Those that know about hosts are in nodes.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "smpisim/coll/algorithms.hpp"
#include "smpisim/coll/phases.hpp"
#include "smpisim/coll/pieces.hpp"
#include "smpisim/coll/posted.hpp"
#include "smpisim/coll/rules.hpp"
#include "smpisim/coll/shapes.hpp"
#include "smpisim/coll/tuned.hpp"

namespace smpisim::coll {

/// log P steps, each doubling the ranks that have the data.
inline Task<> binomial_bcast(Team team, Buffer data, int root) {
  const Rooted tree{team, root};
  if (tree.me != 0) co_await team.recv(data, tree.parent());
  for (int distance = tree.farthest_child(); distance > 0; distance /= 2) {
    co_await team.send(data, tree.child(distance));
  }
}

namespace bcasts {
inline constexpr BcastAlgorithm binomial{binomial_bcast, "binomial_tree"};
}

/// The configured broadcast.
inline Task<> bcast(Team team, Buffer data, int root);

inline Task<Posted> post_bcast(Team team, Buffer data, int root) {
  return post_fan_out(team, ConstBlocks::repeated(data), data, root);
}

/// The root sends to all at once.
inline Task<> flat_bcast(Team team, Buffer data, int root) { return complete(post_bcast(team, data, root)); }

/// log4 P steps, in each of which a rank sends to three at once.
inline Task<> four_nomial_bcast(Team team, Buffer data, int root) {
  const Tree tree = knomial_tree({team, root}, 4);
  if (!tree.is_root()) co_await team.recv(data, tree.parent);
  for (std::size_t end = tree.children.size(); end > 0; end = (end - 1) / 3 * 3) {
    Posted sends{team};
    for (std::size_t i = (end - 1) / 3 * 3; i < end; ++i) co_await sends.isend(data, tree.children[i]);
    co_await sends.wait();
  }
}

namespace detail {

inline Task<> bcast_packed(Team team, Buffer data, int root, BcastAlgorithm::Function algorithm) {
  const Packed packed{team, data};
  if (team.rank() == root) packed.load(team, data);
  co_await algorithm(team, packed.bytes(), root);
  if (team.rank() != root) packed.store(team, data);
}

/// A rank passes the whole message to all of its children at once.
inline Task<> bcast_down(Team team, Buffer data, Tree tree) {
  if (!tree.is_root()) co_await team.recv(data, tree.parent);
  if (tree.children.empty()) co_return;
  Posted sends{team, static_cast<int>(tree.children.size())};
  for (const int child : tree.children) co_await sends.isend(data, child);
  co_await sends.wait();
}

/// The size of an element of a broadcast. Ranks may use different datatypes, and so all take that of the first to ask.
class ElementSizes {
 public:
  static std::size_t agreed(const Team& team, std::size_t own) {
    if (team.roster().is_part()) return 1;
    auto& calls = team.roster().context().attachments.get<ElementSizes>().by_tag_;
    const auto call = calls.try_emplace(team.tag(), Call{own, team.size()}).first;
    const std::size_t size = call->second.size;
    if (--call->second.absent == 0) calls.erase(call);
    return size;
  }

 private:
  struct Call {
    std::size_t size;
    int absent;
  };
  std::map<int, Call> by_tag_;
};

/// Cuts the bytes between elements into a piece for each rank, and sends each down the binomial tree to the rank of its
/// number.
inline Task<Pieces> scatter_pieces(Team team, Buffer bytes, Rooted tree, std::size_t element = 1) {
  const auto ranks = static_cast<std::size_t>(tree.size);
  Pieces pieces{bytes, {bytes.count(), (bytes.count() / element + ranks - 1) / ranks * element, tree.size}};
  const Buffer ours = pieces[tree.subtree(tree.me)];
  if (tree.me != 0 && ours.count() > 0) co_await team.recv(ours, tree.parent());
  for (int distance = tree.farthest_child(); distance > 0; distance /= 2) {
    const Buffer theirs = pieces[tree.subtree(tree.me + distance)];
    if (theirs.count() > 0) co_await team.send(theirs, tree.child(distance));
  }
  co_return pieces;
}

/// Rank 0 gets the data, and streams it down `tree` in pieces of 8 KiB. What is left over is broadcast afterwards.
inline Task<> stream_from_zero(Team team, Buffer bytes, int root, Tree tree) {
  constexpr std::size_t piece = 8 * kib;
  co_await hand_over(team, bytes, root, bytes, 0);
  if (bytes.count() <= piece) {
    if (!tree.is_root()) co_await team.recv(bytes, tree.parent);
    for (const int child : tree.children) co_await team.send(bytes, child);
    co_return;
  }
  const std::size_t whole = bytes.count() / piece;
  std::vector<Request> arrivals(whole);
  for (std::size_t i = 0; i < whole && !tree.is_root(); ++i) {
    arrivals[i] = team.irecv(bytes.slice(i * piece, piece), tree.parent);
  }
  Posted sends{team};
  for (std::size_t i = 0; i < whole && !tree.children.empty(); ++i) {
    co_await Team::wait(arrivals[i]);
    for (const int child : tree.children) co_await sends.isend(bytes.slice(i * piece, piece), child);
  }
  co_await team.wait_all(arrivals);
  co_await sends.wait();
  if (bytes.count() % piece != 0) co_await bcast(team, bytes.slice(whole * piece, bytes.count() % piece), root);
}

/// Open MPI's fit of the best segment size to the ranks and the message.
inline std::size_t pipeline_segment(int ranks, std::size_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (ranks < 1.6134e-6 * size + 2.1102) return 128 * kib;
  if (ranks < 2.3679e-6 * size + 1.1787) return 64 * kib;
  return ranks < 3.2118e-6 * size + 8.7936 ? 16 * kib : 128 * kib;
}

}  // namespace detail

/// Serves any layout with an algorithm that cuts plain bytes.
template <BcastAlgorithm::Function algorithm>
Task<> by_bytes(Team team, Buffer data, int root) {
  if (data.type().is_contiguous()) return algorithm(team, Packed{team, data}.bytes(), root);
  return detail::bcast_packed(team, data, root, algorithm);
}

/// Van de Geijn's: a scatter, then an allgather around the ring. log P + P - 1 steps.
inline Task<> scatter_ring_bcast(Team team, Buffer bytes, int root) {
  const Rooted ring{team, root};
  const Pieces pieces = co_await detail::scatter_pieces(team, bytes, ring);
  co_await circulate(team, pieces, ring.me);
}

/// A scatter, then an allgather by recursive doubling: 2 log P steps.
inline Task<> scatter_doubling_bcast(Team team, Buffer bytes, int root) {
  if (bytes.count() == 0) co_return;
  const Rooted ring{team, root};
  const Pieces pieces = co_await detail::scatter_pieces(team, bytes, ring);
  co_await gather_by_doubling(team, ring, pieces);
}

/// The same, cut between elements. With fewer of those than ranks, the root sends to all.
inline Task<> element_scatter_doubling_bcast(Team team, Buffer data, int root) {
  if (data.bytes() == 0) co_return;
  const std::size_t element = detail::ElementSizes::agreed(team, data.type().size());
  if (std::cmp_less(data.bytes() / element, team.size())) {
    co_await flat_bcast(team, data, root);
    co_return;
  }
  const Rooted ring{team, root};
  const Packed packed{team, data};
  if (team.rank() == root) packed.load(team, data);
  const Pieces pieces = co_await detail::scatter_pieces(team, packed.bytes(), ring, element);
  co_await gather_by_doubling(team, ring, pieces);
  if (team.rank() != root) packed.store(team, data);
}

template <Tree (*shape)(const Rooted&)>
Task<> tree_bcast(Team team, Buffer data, int root) {
  return detail::bcast_down(team, data, shape({team, root}));
}

/// Down a 4-nomial tree, to all children at once: first the three with the largest subtrees, then the next three.
inline Task<> wide_four_nomial_bcast(Team team, Buffer data, int root) {
  Tree tree = knomial_tree({team, root}, 4);
  std::vector<int>& children = tree.children;
  for (auto first = children.begin(); first != children.end();) {
    const auto last = first + std::min<std::ptrdiff_t>(3, children.end() - first);
    std::reverse(std::exchange(first, last), last);
  }
  std::reverse(children.begin(), children.end());
  return detail::bcast_down(team, data, std::move(tree));
}

inline Task<> streamed_chain_bcast(Team team, Buffer bytes, int root) {
  return detail::stream_from_zero(team, bytes, root, chain_tree({team, 0}));
}

inline Task<> streamed_binary_bcast(Team team, Buffer bytes, int root) {
  return detail::stream_from_zero(team, bytes, root, heap_tree({team, 0}));
}

/// Segments follow one another down a chain; a rank asks for the next before it passes one on.
inline Task<> pipeline_bcast(Team team, Buffer bytes, int root) {
  const Tree chain = chain_tree({team, root});
  const Pieces segments{bytes, Cuts::segments(bytes.count(), detail::pipeline_segment(team.size(), bytes.count()))};
  Request next;
  if (!chain.is_root()) next = team.irecv(segments[0], chain.parent);
  for (int i = 0; i < segments.cuts.parts(); ++i) {
    Request current = std::move(next);
    next = !chain.is_root() && i + 1 < segments.cuts.parts() ? team.irecv(segments[i + 1], chain.parent) : Request{};
    co_await Team::wait(current);
    if (chain.children.empty()) continue;
    current = co_await team.isend(segments[i], chain.children[0]);
    co_await Team::wait(current);
  }
}

namespace detail {

/// The root deals the segments of each half to one of its children, and they go down that subtree.
inline Task<> stream_halves(Team team, Rooted ring, const std::array<Pieces, 2>& halves) {
  const Tree tree = interleaved_tree(ring);
  const Pieces& ours = halves[ring.me % 2 == 0 && ring.me != 0 ? 1 : 0];
  Request next;
  for (int i = 0; i < ours.cuts.parts(); ++i) {
    if (tree.children.empty()) {
      co_await team.recv(ours[i], tree.parent);
    } else if (tree.is_root()) {
      co_await team.send(ours[i], tree.children[0]);
      if (ring.size > 2 && i < halves[1].cuts.parts()) co_await team.send(halves[1][i], tree.children[1]);
    } else {
      Request current = i == 0 ? team.irecv(ours[0], tree.parent) : std::exchange(next, {});
      if (i + 1 < ours.cuts.parts()) next = team.irecv(ours[i + 1], tree.parent);
      co_await Team::wait(current);
      for (const int child : tree.children) co_await team.send(ours[i], child);
    }
  }
}

}  // namespace detail

/// Each half of the message goes down one side of a binary tree, whole or in segments; neighbours then swap halves.
template <bool is_segmented>
Task<> split_binary_bcast(Team team, Buffer bytes, int root) {
  const std::size_t word = bytes.count() % 8 == 0 ? 8 : bytes.count() % 4 == 0 ? 4 : 1;  // all ranks guess alike
  const std::size_t first_half = (bytes.count() / word + 1) / 2 * word;
  const std::size_t segment = !is_segmented ? first_half : bytes.count() < 370728 ? kib : 8 * kib;
  const std::size_t second_half = bytes.count() - first_half;
  if (second_half < (is_segmented ? segment : 1) || team.size() == 1) {
    co_await pipeline_bcast(team, bytes, root);
    co_return;
  }
  const Rooted ring{team, root};
  const std::array<Pieces, 2> halves{
      Pieces{bytes.slice(0, first_half), Cuts::segments(first_half, segment)},
      Pieces{bytes.slice(first_half, second_half), Cuts::segments(second_half, segment)}};
  co_await detail::stream_halves(team, ring, halves);
  const bool is_odd = ring.me % 2 != 0;
  if (ring.me == 0 || (is_odd && ring.me + 1 == ring.size)) {  // in an even team the last rank has no partner
    if (ring.size % 2 == 0) co_await hand_over(team, halves[1].data, root, halves[1].data, ring.rank_of(ring.size - 1));
  } else {
    const int partner = team.ahead(is_odd ? 1 : -1);
    co_await team.exchange(halves[is_odd ? 0 : 1].data, partner, halves[is_odd ? 1 : 0].data, partner);
  }
}

namespace bcasts {
inline constexpr BcastAlgorithm flat{flat_bcast, "flattree"};
inline constexpr BcastAlgorithm scatter_ring{by_bytes<scatter_ring_bcast>, "scatter_LR_allgather"};
inline constexpr BcastAlgorithm scatter_doubling{by_bytes<scatter_doubling_bcast>, "scatter_rdb_allgather"};
inline constexpr BcastAlgorithm chain_8k{by_bytes<streamed_chain_bcast>, "NTSL"};
inline constexpr BcastAlgorithm binary_8k{by_bytes<streamed_binary_bcast>, "NTSB"};
inline constexpr BcastAlgorithm pipeline{by_bytes<pipeline_bcast>, "ompi_pipeline"};
inline constexpr BcastAlgorithm split{by_bytes<split_binary_bcast<true>>, "ompi_split_bintree"};
inline constexpr BcastAlgorithm whole_chain{tree_bcast<chain_tree>, "openmpi_chain"};
inline constexpr BcastAlgorithm whole_binary{tree_bcast<interleaved_tree>, "openmpi_binary"};
inline constexpr BcastAlgorithm whole_binomial{tree_bcast<doubling_tree>, "openmpi_binomial"};
inline constexpr BcastAlgorithm wide_four_nomial{wide_four_nomial_bcast, "openmpi_knomial"};
inline constexpr BcastAlgorithm whole_split{by_bytes<split_binary_bcast<false>>, "openmpi_split_binary"};
inline constexpr BcastAlgorithm element_scatter_doubling{element_scatter_doubling_bcast, "openmpi_scatter_allgather"};
}  // namespace bcasts

inline Task<> openmpi_bcast(Team team, Buffer data, int root) {
  if (data.bytes() == 0) return nothing();
  switch (look_up(tuned::bcast::table, team.size(), data.bytes())) {
    case tuned::bcast::linear:
      return bcasts::flat(team, data, root);
    case tuned::bcast::chain:
      return bcasts::whole_chain(team, data, root);
    case tuned::bcast::binary:
      return bcasts::whole_binary(team, data, root);
    case tuned::bcast::binomial:
      return bcasts::whole_binomial(team, data, root);
    case tuned::bcast::four_nomial:
      return bcasts::wide_four_nomial(team, data, root);
    case tuned::bcast::split:
      return bcasts::whole_split(team, data, root);
    case tuned::bcast::scatter_doubling:
      break;
  }
  return bcasts::element_scatter_doubling(team, data, root);
}

namespace bcasts {
inline constexpr BcastAlgorithm openmpi{openmpi_bcast, "openmpi"};
}

inline Task<> bcast(Team team, Buffer data, int root) {
  return team.algorithms().bcast.or_else(team.follows_simgrid() ? bcasts::binomial : bcasts::openmpi)(team, data, root);
}

}  // namespace smpisim::coll
