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
  static constexpr double headroom = 1.5;

  void advance_clock(double now) {
    clock += resource->level * (now - since);
    since = now;
  }

  /// The date at which the first member finishes, if the level stays as it is.
  [[nodiscard]] double next_finish() const {
    return since + std::max(members.top().key - clock, 0.0) / resource->level;
  }

  // Changes are appended, and summed only when the ties are next needed.
  void tie(const Use& use) { ties.push_back({use.resource, 1, use.weight}); }
  void untie(const Use& use) { ties.push_back({use.resource, -1, -use.weight}); }

  /// Leaves one tie for each resource. `slots` is scratch space, indexed by resource, that needs no clearing.
  void merge_ties(SparseArray<std::uint32_t>& slots) {
    if (merged_ties == ties.size()) return;
    std::uint32_t kept = 0;
    for (const Tie tie : ties) {
      std::uint32_t& slot = slots[tie.resource];
      if (slot < kept && ties[slot].resource == tie.resource) {
        ties[slot].count += tie.count;
        ties[slot].weight += tie.weight;
      } else {
        ties[slot = kept++] = tie;
      }
    }
    ties.resize(kept);
    std::erase_if(ties, [](const Tie& tie) { return tie.count == 0; });
    merged_ties = ties.size();
  }

  Sharing* sharing = nullptr;
  Resource* resource = nullptr;
  double weight = 0;          ///< of all members on `resource`
  double ceiling = infinity;  ///< at most the lowest level at which a member is booked
  double clock = 0;           ///< the integral of the level over time, up to `since`
  double since = 0;
  Heap<Flow> members;  ///< by the reading of the clock at which each finishes
  std::vector<Tie> ties;
  std::size_t merged_ties = 0;
  bool needs_date = false;
};

}  // namespace smpisim::detail
