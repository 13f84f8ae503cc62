// The records of the max-min solver: flows, the resources that they share, and the uses that join the two.
//
// A flow's share is its level divided by its penalty. A resource's level is infinite until it is full, and a flow's
// level is the least of its own cap and the levels of its resources.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "smpisim/base/pooled_vector.hpp"
#include "smpisim/base/units.hpp"
#include "smpisim/kernel/event_queue.hpp"

namespace smpisim {

using ResourceId = std::uint32_t;

class Sharing;
struct Flow;

namespace detail {

struct Convoy;

/// Loads and levels that differ by less than this fraction count as equal.
inline constexpr double sharing_tolerance = 1e-12;

/// Twelve bytes, because a million flows on a fat-tree have sixteen million of them.
struct Use {
  [[nodiscard]] inline Flow& flow();

  ResourceId resource;
  std::uint32_t position;    ///< among the resource's uses
  std::uint32_t index : 24;  ///< among the flow's uses
  std::uint32_t light : 1;   ///< which of the flow's two weights it has
  std::uint32_t tied : 1;    ///< booked at the exact level of the flow's convoy
};

/// One cache line. All zero bytes are a resource that was never used.
struct alignas(64) Resource {
  [[nodiscard]] bool is_full() const { return level != infinity; }
  [[nodiscard]] bool is_overloaded() const { return load > capacity * (1 + sharing_tolerance); }

  /// Whether its level no longer fits its load.
  [[nodiscard, gnu::always_inline]] bool is_unsettled() const {
    if (is_overloaded()) return true;
    return is_full() && (load < capacity * (1 - sharing_tolerance) || peak > level * (1 + sharing_tolerance));
  }

  double capacity;
  double load;
  double level;
  double peak;  ///< at least the level of each flow here whose bottleneck is elsewhere
  PooledVector<Use*, 2> uses;
  std::uint32_t convoy;  ///< its number, or 0
  std::uint16_t refills;
  bool queued;
};

}  // namespace detail

/// Its uses follow it in the same block of memory.
struct Flow : Event {
  static constexpr std::size_t bytes_for(std::size_t use_count) {
    return sizeof(Flow) + use_count * sizeof(detail::Use);
  }

  std::span<detail::Use> uses() { return {reinterpret_cast<detail::Use*>(this + 1), use_count}; }

  [[nodiscard]] double weight(const detail::Use& use) const { return weights[use.light]; }

  Sharing* sharing;
  Callback* on_done;
  std::array<double, 2> weights;  ///< the load on a resource for each unit of level
  double rate_per_level;          ///< bytes or flops a second for each unit of level
  double work;                    ///< what was left at `since`, in level-seconds
  double since;
  double cap;    ///< the highest level that it may have
  double level;  ///< in a convoy, the level that its untied uses are booked at
  detail::Resource* bottleneck;
  std::uint32_t use_count;
  std::uint32_t heap_position : 30;
  std::uint32_t in_convoy : 1;
  std::uint32_t needs_date : 1;
};

inline Flow& detail::Use::flow() { return *(reinterpret_cast<Flow*>(this - index) - 1); }

}  // namespace smpisim
