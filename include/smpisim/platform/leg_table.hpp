// The routes declared inside one zone. Each is a leg: a one-way list of links between two members of the zone.
#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "smpisim/platform/route.hpp"

namespace smpisim {

using ZoneId = std::uint32_t;

namespace detail {

/// A host, a router or a zone, given by its place among the members of the zone that holds it.
struct Node {
  ZoneId zone = 0;
  std::uint32_t member = 0;

  auto operator<=>(const Node&) const = default;
};

struct Leg {
  std::uint32_t from = 0;  ///< members
  std::uint32_t to = 0;
  Node start{};  ///< the member itself, or its gateway if it is a zone
  Node end{};
  std::uint32_t first_hop = 0;
  std::uint32_t hop_count = 0;
};

class LegTable {
 public:
  /// Stores the hops of a leg that the caller keeps.
  [[nodiscard]] Leg with_hops(Leg leg, std::span<const Hop> hops) {
    leg.first_hop = static_cast<std::uint32_t>(hops_.size());
    leg.hop_count = static_cast<std::uint32_t>(hops.size());
    hops_.insert(hops_.end(), hops.begin(), hops.end());
    return leg;
  }

  void add(const Leg& leg, std::span<const Hop> hops) { legs_.push_back(with_hops(leg, hops)); }

  /// Prepares `find`, once all legs are there.
  void index(std::size_t members) {
    starts_.assign(members + 1, 0);
    for (const Leg& leg : legs_) ++starts_[leg.from + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<std::uint32_t> next = starts_;
    exits_.resize(legs_.size());
    for (std::uint32_t i = 0; i < legs_.size(); ++i) exits_[next[legs_[i].from]++] = {legs_[i].to, i};
    for (std::size_t member = 0; member < members; ++member) {
      std::sort(exits_.begin() + starts_[member], exits_.begin() + starts_[member + 1]);
    }
  }

  /// In order of declaration.
  [[nodiscard]] std::span<const Leg> legs() const { return legs_; }

  [[nodiscard]] const Leg* find(std::uint32_t from, std::uint32_t to) const {
    const auto end = exits_.begin() + starts_[from + 1];
    const auto found = std::lower_bound(exits_.begin() + starts_[from], end, Exit{to, 0});
    return found != end && found->to == to ? &legs_[found->leg] : nullptr;
  }

  void append(const Leg& leg, Route& route) const {
    route.close(std::copy_n(hops_.begin() + leg.first_hop, leg.hop_count, route.open(leg.hop_count)));
  }

 private:
  struct Exit {
    std::uint32_t to = 0;
    std::uint32_t leg = 0;

    bool operator<(const Exit& other) const { return to < other.to; }
  };

  std::vector<Leg> legs_;
  std::vector<Hop> hops_;
  std::vector<Exit> exits_;  ///< grouped by origin, then sorted by destination
  std::vector<std::uint32_t> starts_;
};

}  // namespace detail
}  // namespace smpisim
