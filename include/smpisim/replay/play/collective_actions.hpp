// The collective actions, blocking and non-blocking.
#pragma once

#include <algorithm>
#include <climits>
#include <cstddef>
#include <span>
#include <type_traits>
#include <unordered_set>
#include <utility>
#include <vector>

#include "smpisim/mpi/comm/data_movement.hpp"
#include "smpisim/mpi/comm/reductions.hpp"
#include "smpisim/replay/play/collective_fields.hpp"

namespace smpisim::detail::ti {

template <class Result>
Task<Result> then_compute(Task<Result> collective, Rank& self, double flops, Location where) {
  if constexpr (std::is_void_v<Result>) {
    co_await std::move(collective);
    co_await self.compute(flops, where);
  } else {
    Request request = co_await std::move(collective);
    co_await self.compute(flops, where);
    co_return request;
  }
}

/// A non-blocking collective borrows its lists until it is complete. Those of finished ones are dropped in batches.
inline Task<Request> keeping_lists(Task<Request> collective, Player& player) {
  Request request = co_await std::move(collective);
  auto& kept = player.optional().kept_lists;
  if (kept.size() > 2 * player.requests.size()) {
    std::unordered_set<const Pending*> open;
    for (const Request& other : player.requests.all()) open.insert(pending_of(other));
    std::erase_if(kept, [&open](const auto& entry) { return !open.contains(entry.first); });
  }
  kept.emplace_back(pending_of(request), std::exchange(player.optional().lists, {}));
  co_return request;
}

/// `Result` is void for a blocking collective and Request for a non-blocking one.
template <class Result>
class CollectivePlayer : CollectiveFields {
 public:
  explicit CollectivePlayer(Player& player) : CollectiveFields{player} {}

  void play() {
    Task<Result> task = make_task();
    if (flops_ > 0) task = then_compute(std::move(task), player_.self, flops_, player_.where);
    if constexpr (std::is_void_v<Result>) {
      player_.start(std::move(task));
    } else {
      player_.start(uses_lists_ ? keeping_lists(std::move(task), player_) : std::move(task), RequestName::background());
    }
  }

 private:
  using Row = CallTypeWith<CollectiveArguments>;

  [[nodiscard]] CollectiveCall call() const {
    return {port_of(comm_), action_.syntax().template row<CollectiveArguments>(), player_.where};
  }
  /// For a line that stands for another call than that of its action.
  [[nodiscard]] CollectiveCall call_as(const Row& blocking, const Row& immediate) const {
    return {port_of(comm_), std::is_void_v<Result> ? blocking : immediate, player_.where};
  }

  Task<Result> make_task() {
    switch (action_.kind<Collective>()) {
      case Collective::barrier:
        return barrier<Result>(call());
      case Collective::bcast:
        return bcast<Result>(call(), block(0, 2), action_.integer_or(1, 0));
      case Collective::reduce_scatter:
        return play_reduce_scatter();
      case Collective::gather:
      case Collective::scatter:
      case Collective::allgather:
      case Collective::alltoall:
        return play_equal_blocks();
      case Collective::gatherv:
      case Collective::allgatherv:
        return play_gatherv();
      case Collective::scatterv:
        return play_scatterv();
      case Collective::alltoallv:
      case Collective::alltoallw:
        return play_alltoallv();
      case Collective::neighbors:
        return play_neighbors();
      case Collective::reduce:
      case Collective::allreduce:
      case Collective::scan:
      case Collective::exscan:
      case Collective::reduce_scatter_block:
        break;
    }
    return play_reduction();
  }

  Task<Result> play_reduction() {
    const Collective kind = action_.kind<Collective>();
    const Buffer data = block(0, kind == Collective::reduce ? 3 : 2);
    flops_ = action_.amount(1);
    if (kind == Collective::reduce) {
      return reduce<Result>(call(), data, data, op(), action_.integer_or(2, 0));
    }
    if (kind == Collective::allreduce) return allreduce<Result>(call(), data, data, op());
    if (kind == Collective::reduce_scatter_block) return reduce_scatter_block(data);
    return scan<Result>(call(), data, data, op());
  }

  Task<Result> reduce_scatter_block(Buffer part) {
    return reduce_scatter<Result>(call_as(calls::reduce_scatter_block, calls::ireduce_scatter_block),
                                  times(part, members()), part, std::nullopt, op());
  }

  Task<Result> play_reduce_scatter() {
    if (is_reduce_scatter_block()) return reduce_scatter_block({nullptr, action_.size() - 1, type(action_.size() - 1)});
    require_fields(members() + 1, 1);
    const Datatype& element = type(members() + 1);
    const std::span<const int> counts = read_counts(lists().sent, 0, members(), Key::element);
    std::size_t total = 0;
    for (const int count : counts) total += static_cast<std::size_t>(count);
    flops_ = action_.amount(members());
    return reduce_scatter<Result>(call(), times({nullptr, 1, element}, total),
                                  {nullptr, static_cast<std::size_t>(counts[own()]), element}, counts, op());
  }

  Task<Result> play_equal_blocks() {
    const auto [sent, received, root] = equal_blocks();
    if (action_.does(Collective::gather)) return gather<Result>(call(), sent, times(received, peers()), root);
    if (action_.does(Collective::scatter))
      return scatter<Result>(call(), ConstBuffer{times(sent, peers())}, received, root);
    if (action_.does(Collective::allgather)) return allgather<Result>(call(), sent, times(received, peers()));
    const ConstBuffer all_sent = action_.is(Key::inplace) ? Buffer{in_place} : times(sent, peers());
    return alltoall<Result>(call(), all_sent, times(received, peers()));
  }

  Task<Result> play_gatherv() {
    const bool is_rooted = action_.kind<Collective>() == Collective::gatherv;
    const std::size_t after = 1 + peers();
    const bool has_displacements = !is_rooted && action_.size() >= after + peers() && action_.size() != after + 2;
    const std::size_t optional = action_.size() - after - (has_displacements ? peers() : 0);
    require_fields(after + (has_displacements ? peers() : 0), is_rooted ? 3 : 2);
    const std::size_t types = is_rooted ? after + 1 : optional > 0 ? after : action_.size();
    const Datatype* element = &type(types + 1, Key::relement);
    if (action_.has(Key::values))
      element = &player_.replay.type_of_size(element->size(), action_.count_or(Key::values, 1));
    const Blocks all = listed(lists().received, 1, *element, Key::relement);
    const int root = is_rooted ? action_.integer_or(after, 0) : comm_.rank();
    const Buffer sent = is_own_root(root) ? all[root] : block(0, types);
    if (is_rooted) return gather<Result>(call(), sent, all, root);
    return allgather<Result>(call(), sent, all);
  }

  Task<Result> play_scatterv() {
    require_fields(peers() + 1, 3);
    const Blocks all = listed(lists().sent, 0, type(peers() + 2), Key::element);
    const int root = action_.integer_or(peers() + 1, 0);
    const Buffer received = is_own_root(root) ? all[root] : block(peers(), peers() + 3, Key::relement);
    return scatter<Result>(call(), ConstBlocks{all}, received, root);
  }

  Task<Result> play_alltoallv() {
    const std::size_t types = 2 * peers() + 2;
    require_fields(types, 2);
    Blocks sent = listed(lists().sent, 1, type(types), Key::element);
    Blocks received = listed(lists().received, peers() + 2, type(types + 1, Key::relement), Key::relement);
    if (is_own_root(comm_.rank()) && sent[comm_.rank()].bytes() != received[comm_.rank()].bytes()) {
      lists().sent[own()] = lists().received[own()] = 0;  // a local copy, which takes no time
    }
    const bool is_typed = action_.is(Key::typed);
    if (is_typed) {
      lists().offsets.assign(peers(), 0);
      lists().types.assign(peers(), &datatype_of<std::byte>());
      sent = Blocks{nullptr, lists().sent, lists().offsets, lists().types};
      received = Blocks{nullptr, lists().received, lists().offsets, lists().types};
    }
    return alltoall<Result>(is_typed ? call_as(calls::alltoallw, calls::ialltoallw) : call(),
                            action_.is(Key::inplace) ? ConstBlocks{in_place} : ConstBlocks{sent}, received);
  }

  /// The line names the neighbours, so the communicator needs no topology.
  Task<Result> play_neighbors() {
    const std::size_t sources = action_.count(0);
    const std::size_t pairs = action_.size() / 2;
    if (action_.size() % 2 == 0 || sources > pairs) action_.reject("its fields are: ", action_.syntax().fields);
    lists().ranks.clear();
    lists().sent.clear();
    for (std::size_t pair = 0; pair < pairs; ++pair) {
      const int rank = lists().ranks.emplace_back(action_.integer(1 + 2 * pair));
      if (rank < 0 || std::cmp_greater_equal(rank, peers())) action_.reject("neighbour ", rank, " is no rank");
      lists().sent.push_back(action_.integer(2 + 2 * pair));
    }
    const std::span<const int> ranks = lists().ranks;
    const std::span<const int> bytes = lists().sent;
    return neighbor_exchange<Result>(call(), {ranks.first(sources), ranks.subspan(sources)},
                                     Blocks{Buffer{}, bytes.subspan(sources), {}},
                                     Blocks{Buffer{}, bytes.first(sources), {}});
  }

  double flops_ = 0;
};

inline void play_collective(Player& player) {
  if (player.replay.action.syntax().is_immediate) return CollectivePlayer<Request>{player}.play();
  CollectivePlayer<void>{player}.play();
}

}  // namespace smpisim::detail::ti
