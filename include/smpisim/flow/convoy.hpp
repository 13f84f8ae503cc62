// The many flows that one resource holds back, handled as one.
//
// They all have the resource's level, so they advance together on one virtual clock, and need one event between them.
// On another resource that has room, a member is booked at more than its level and need not hear of changes below
// that ceiling. Elsewhere it is tied: booked exactly, through one sum for the whole convoy. A change of level thus
// costs O(ties) rather than O(members), which is what a fan-in, a full backbone or an all-to-all needs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "smpisim/base/heap.hpp"
#include "smpisim/base/sparse_array.hpp"
#include "smpisim/flow/flow.hpp"

namespace smpisim::detail {

struct Convoy : Event {
  struct Tie {
    ResourceId resource;
    std::int32_t count;
    double weight;
  };

  /// How far above the level a member is booked.
  static constexpr double least_headroom = 1.03;
  static constexpr double most_headroom = 2;

  void advance_clock(double now) {
    clock += resource->level * (now - since);
    since = now;
  }

  /// The date at which the first member finishes, if the level stays as it is.
  [[nodiscard]] double next_finish() const {
    return since + std::max(members.top().key - clock, 0.0) / resource->level;
  }

  // Changes are appended, and summed only when the ties are next needed.
  void tie(const Flow& flow, const Use& use) { ties.push_back({use.resource, 1, flow.weight(use)}); }
  void untie(const Flow& flow, const Use& use) { ties.push_back({use.resource, -1, -flow.weight(use)}); }

  /// Leaves one tie for each resource. `slots` is scratch space, indexed by resource, that needs no clearing.
  /// If it still holds what this convoy last wrote there, only the changes since are looked at.
  void merge_ties(SparseArray<std::uint32_t>& slots, bool slots_are_own) {
    auto kept = static_cast<std::uint32_t>(slots_are_own ? merged_ties : 0);
    for (std::size_t next = kept; next < ties.size(); ++next) {
      const Tie tie = ties[next];
      std::uint32_t& slot = slots[tie.resource];
      if (slot >= kept || ties[slot].resource != tie.resource) {
        ties[slot = kept++] = tie;
      } else if ((ties[slot].count += tie.count) != 0) {
        ties[slot].weight += tie.weight;
      } else {
        ties[slot] = ties[--kept];
        slots[ties[slot].resource] = slot;
      }
    }
    ties.erase(ties.begin() + kept, ties.end());
    merged_ties = kept;
  }

  Sharing* sharing = nullptr;
  Resource* resource = nullptr;
  double weight = 0;             ///< of all members on `resource`
  double ceiling = infinity;     ///< at most the lowest level at which a member is booked, where that is below its cap
  double lowest_cap = infinity;  ///< at most the lowest of their caps
  double clock = 0;              ///< the integral of the level over time, up to `since`
  double since = 0;
  Heap<Flow> members;  ///< by the reading of the clock at which each finishes
  std::vector<Tie> ties;
  std::size_t merged_ties = 0;
  std::size_t ties_visited = 0;  ///< since all members were last booked
  bool needs_date = false;
};

}  // namespace smpisim::detail
