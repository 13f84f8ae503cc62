// Chains of legs with the fewest links, for Floyd and Dijkstra zones, with SimGrid's choice among equal chains.
// A member with one neighbour, such as a host on its switch, is on no path between two others and changes no tie.
// So only the other members, the hubs, are searched, and the cost depends on the switches rather than on the hosts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/platform/leg_table.hpp"

namespace smpisim::detail {

class ShortestPaths {
 public:
  enum class Method { floyd, dijkstra };
  static constexpr std::size_t max_floyd_hubs = 8192;

  /// Dijkstra's trees, which one copy of a platform grows as sources are asked for.
  struct Cache {
    std::vector<std::vector<std::uint32_t>> trees;
    std::size_t entries = 0;
  };

  /// `legs` must outlive this.
  ShortestPaths(Method method, std::size_t members, std::span<const Leg> legs)
      : method_{method}, legs_{legs}, places_(members) {
    find_hubs();
    for (std::uint32_t i = 0; i < legs.size(); ++i) file_leg(i);
    if (method == Method::floyd) run_floyd();
  }

  /// Pushes the legs from one member to another, last first. Returns false if there is no path.
  bool push_path(std::uint32_t from, std::uint32_t to, std::vector<const Leg*>& stack, Cache& cache) const {
    const Place& source = places_[from];
    const Place& target = places_[to];
    if (source.hub == none || target.hub == none) return false;
    if (!target.is_hub && !push(target.leg_in, stack)) return false;
    if (source.hub != target.hub) {
      const std::uint32_t* const last_legs = last_legs_from(source.hub, cache);
      for (std::uint32_t hub = target.hub; hub != source.hub; hub = places_[stack.back()->from].hub) {
        if (!push(last_legs[hub], stack)) return false;
      }
    }
    return source.is_hub || push(source.leg_out, stack);
  }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;
  static constexpr std::int32_t unreachable = INT32_MAX / 2;

  struct Place {
    std::uint32_t hub = none;  ///< its own number among the hubs, or that of its one neighbour
    bool is_hub = false;
    std::uint32_t leg_out = none;  ///< to and from that neighbour
    std::uint32_t leg_in = none;
  };
  struct Edge {
    std::uint32_t to;
    std::int32_t cost;
    std::uint32_t leg;
  };

  bool push(std::uint32_t leg, std::vector<const Leg*>& stack) const {
    if (leg != none) stack.push_back(&legs_[leg]);
    return leg != none;
  }

  void find_hubs() {
    std::vector<std::uint32_t> neighbours(places_.size(), none);
    const auto meet = [&](std::uint32_t member, std::uint32_t other) {
      if (neighbours[member] != none && neighbours[member] != other) places_[member].is_hub = true;
      neighbours[member] = other;
    };
    for (const Leg& leg : legs_) {
      if (leg.from == leg.to) continue;
      meet(leg.from, leg.to);
      meet(leg.to, leg.from);
    }
    for (std::size_t member = 0; member < places_.size(); ++member) {
      // Of two members that have only each other, the first serves as the hub.
      if (neighbours[member] != none && !places_[neighbours[member]].is_hub) places_[member].is_hub = true;
    }
    number_hubs();
    for (std::size_t member = 0; member < places_.size(); ++member) {
      if (neighbours[member] != none && !places_[member].is_hub) places_[member].hub = places_[neighbours[member]].hub;
    }
  }

  /// Numbers break ties: Floyd's follow the declarations of members, Dijkstra's their first mention in a route.
  void number_hubs() {
    std::uint32_t count = 0;
    const auto number = [&](Place& place) {
      if (place.is_hub && place.hub == none) place.hub = count++;
    };
    if (method_ == Method::floyd) {
      for (Place& place : places_) number(place);
    } else {
      for (const Leg& leg : legs_) {
        number(places_[leg.from]);
        number(places_[leg.to]);
      }
    }
    edges_.resize(count);
  }

  void file_leg(std::uint32_t index) {
    const Leg& leg = legs_[index];
    if (leg.from == leg.to) return;
    Place& from = places_[leg.from];
    Place& to = places_[leg.to];
    if (!from.is_hub) {
      from.leg_out = index;
    } else if (!to.is_hub) {
      to.leg_in = index;
    } else {
      edges_[from.hub].push_back({to.hub, static_cast<std::int32_t>(leg.hop_count), index});
    }
  }

  void run_floyd() {
    const std::size_t hubs = edges_.size();
    if (hubs > max_floyd_hubs) {
      throw_input_error("Floyd routing serves at most ", max_floyd_hubs, " members with several neighbours, not ", hubs,
                        "; Dijkstra routing has no such limit");
    }
    std::vector<std::int32_t> costs(hubs * hubs, unreachable);
    last_legs_.assign(hubs * hubs, none);
    for (std::size_t from = 0; from < hubs; ++from) {
      costs[from * hubs + from] = 0;
      for (const Edge& edge : edges_[from]) {
        costs[from * hubs + edge.to] = edge.cost;
        last_legs_[from * hubs + edge.to] = edge.leg;
      }
    }
    for (std::size_t via = 0; via < hubs * hubs; via += hubs) {
      for (std::size_t row = 0; row < hubs * hubs; row += hubs) {
        const std::int32_t to_via = costs[row + via / hubs];
        if (to_via == unreachable) continue;
        for (std::size_t to = 0; to < hubs; ++to) {
          if (to_via + costs[via + to] >= costs[row + to]) continue;
          costs[row + to] = to_via + costs[via + to];
          last_legs_[row + to] = last_legs_[via + to];
        }
      }
    }
  }

  [[nodiscard]] std::vector<std::uint32_t> run_dijkstra(std::uint32_t source) const {
    using Candidate = std::pair<std::int32_t, std::uint32_t>;
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue;
    std::vector<std::int32_t> costs(edges_.size(), unreachable);
    std::vector<std::uint32_t> last_legs(edges_.size(), none);
    costs[source] = 0;
    queue.emplace(0, source);
    while (!queue.empty()) {
      const auto [cost, hub] = queue.top();
      queue.pop();
      if (cost > costs[hub]) continue;
      for (const Edge& edge : edges_[hub]) {
        if (cost + edge.cost >= costs[edge.to]) continue;
        costs[edge.to] = cost + edge.cost;
        last_legs[edge.to] = edge.leg;
        queue.emplace(costs[edge.to], edge.to);
      }
    }
    return last_legs;
  }

  /// For each hub, the leg by which the path from `source` reaches it.
  const std::uint32_t* last_legs_from(std::uint32_t source, Cache& cache) const {
    constexpr std::size_t most_cached = std::size_t{1} << 26;  // 256 MiB
    if (method_ == Method::floyd) return &last_legs_[source * edges_.size()];
    cache.trees.resize(edges_.size());
    if (cache.trees[source].empty()) {
      if (cache.entries > most_cached) cache = {std::vector<std::vector<std::uint32_t>>(edges_.size()), 0};
      cache.trees[source] = run_dijkstra(source);
      cache.entries += edges_.size();
    }
    return cache.trees[source].data();
  }

  Method method_;
  std::span<const Leg> legs_;
  std::vector<Place> places_;
  std::vector<std::vector<Edge>> edges_;  ///< between hubs
  std::vector<std::uint32_t> last_legs_;  ///< Floyd's, for all pairs of hubs
};

}  // namespace smpisim::detail
