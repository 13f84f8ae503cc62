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

#include "smpisim/replay/collective_fields.hpp"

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
  auto& kept = player.rare().kept_lists;
  if (kept.size() > 2 * player.requests.size()) {
    std::unordered_set<const Pending*> open;
    for (const Request& other : player.requests.all()) open.insert(other.active());
    std::erase_if(kept, [&open](const auto& entry) { return !open.contains(entry.first); });
  }
  kept.emplace_back(request.active(), std::exchange(player.rare().lists, {}));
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
  [[nodiscard]] CollectiveCall call(const CallType& blocking, const CallType& immediate) const {
    return {comm_, std::is_void_v<Result> ? blocking : immediate, player_.where};
  }

  Task<Result> make_task() {
    switch (action_.verb()) {
      case Verb::barrier:
        return barrier<Result>(call(calls::barrier, calls::ibarrier));
      case Verb::bcast:
        return bcast<Result>(call(calls::bcast, calls::ibcast), block(0, 2), action_.integer_or(1, 0));
      case Verb::reduce_scatter:
        return play_reduce_scatter();
      case Verb::gather:
      case Verb::scatter:
      case Verb::allgather:
      case Verb::alltoall:
        return play_equal_blocks();
      case Verb::gatherv:
      case Verb::allgatherv:
        return play_gatherv();
      case Verb::scatterv:
        return play_scatterv();
      case Verb::alltoallv:
        return play_alltoallv();
      case Verb::neighbors:
        return play_neighbors();
      default:
        return play_reduction();
    }
  }

  Task<Result> play_reduction() {
    const Verb verb = action_.verb();
    const Buffer data = block(0, verb == Verb::reduce ? 3 : 2);
    flops_ = action_.amount(1);
    if (verb == Verb::reduce) {
      return reduce<Result>(call(calls::reduce, calls::ireduce), data, data, op(), action_.integer_or(2, 0));
    }
    if (verb == Verb::allreduce) return allreduce<Result>(call(calls::allreduce, calls::iallreduce), data, data, op());
    if (verb == Verb::reduce_scatter_block) return reduce_scatter_block(data);
    const bool is_scan = verb == Verb::scan;
    return scan<Result>(is_scan ? call(calls::scan, calls::iscan) : call(calls::exscan, calls::iexscan), data, data,
                        op(), is_scan ? coll::Prefix::inclusive : coll::Prefix::exclusive);
  }

  Task<Result> reduce_scatter_block(Buffer part) {
    return reduce_scatter<Result>(call(calls::reduce_scatter_block, calls::ireduce_scatter_block),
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
    return reduce_scatter<Result>(call(calls::reduce_scatter, calls::ireduce_scatter),
                                  times({nullptr, 1, element}, total),
                                  {nullptr, static_cast<std::size_t>(counts[own()]), element}, counts, op());
  }

  Task<Result> play_equal_blocks() {
    const auto [sent, received, root] = equal_blocks();
    switch (action_.verb()) {
      case Verb::gather:
        return gather<Result>(call(calls::gather, calls::igather), sent, times(received, peers()), root);
      case Verb::scatter:
        return scatter<Result>(call(calls::scatter, calls::iscatter), ConstBuffer{times(sent, peers())}, received,
                               root);
      case Verb::allgather:
        return allgather<Result>(call(calls::allgather, calls::iallgather), sent, times(received, peers()));
      default:
        const ConstBuffer all_sent = action_.is(Key::inplace) ? Buffer{in_place} : times(sent, peers());
        return alltoall<Result>(call(calls::alltoall, calls::ialltoall), all_sent, times(received, peers()));
    }
  }

  Task<Result> play_gatherv() {
    const bool is_rooted = action_.verb() == Verb::gatherv;
    const std::size_t after = 1 + peers();
    const bool has_displacements = !is_rooted && action_.size() >= after + peers() && action_.size() != after + 2;
    const std::size_t optional = action_.size() - after - (has_displacements ? peers() : 0);
    require_fields(after + (has_displacements ? peers() : 0), is_rooted ? 3 : 2);
    const std::size_t types = is_rooted ? after + 1 : optional > 0 ? after : action_.size();
    const Datatype* element = &type(types + 1, Key::relement);
    if (action_.has(Key::values))
      element = &player_.stage.type_of_size(element->size(), action_.count_or(Key::values, 1));
    const Blocks all = listed(lists().received, 1, *element, Key::relement);
    const int root = is_rooted ? action_.integer_or(after, 0) : comm_.rank();
    const Buffer sent = is_own_root(root) ? all[root] : block(0, types);
    if (is_rooted) return gather<Result>(call(calls::gatherv, calls::igatherv), sent, all, root);
    return allgather<Result>(call(calls::allgatherv, calls::iallgatherv), sent, all);
  }

  Task<Result> play_scatterv() {
    require_fields(peers() + 1, 3);
    const Blocks all = listed(lists().sent, 0, type(peers() + 2), Key::element);
    const int root = action_.integer_or(peers() + 1, 0);
    const Buffer received = is_own_root(root) ? all[root] : block(peers(), peers() + 3, Key::relement);
    return scatter<Result>(call(calls::scatterv, calls::iscatterv), ConstBlocks{all}, received, root);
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
    return alltoall<Result>(
        is_typed ? call(calls::alltoallw, calls::ialltoallw) : call(calls::alltoallv, calls::ialltoallv),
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
    return neighbor_exchange<Result>(
        call(calls::neighbor_alltoallv, calls::ineighbor_alltoallv), {ranks.first(sources), ranks.subspan(sources)},
        Blocks{Buffer{}, bytes.subspan(sources), {}}, Blocks{Buffer{}, bytes.first(sources), {}});
  }

  double flops_ = 0;
};

inline void play_collective(Player& player) {
  if (player.stage.action.syntax().is_immediate()) return CollectivePlayer<Request>{player}.play();
  CollectivePlayer<void>{player}.play();
}

}  // namespace smpisim::detail::ti
