// The operations on groups of MPI 3.1 section 6.3. All are local, take no simulated time and throw UsageError.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "smpisim/base/linkage.hpp"
#include "smpisim/data/envelope.hpp"
#include "smpisim/data/group.hpp"

namespace smpisim {

enum class Similarity : std::uint8_t {
  identical,
  congruent,  ///< two communicators with identical groups
  similar,    ///< the same members in another order
  unequal
};

/// The ranks `first`, `first + stride` and so on, as far as `last`.
struct RankRange {
  int first = 0;
  int last = 0;
  int stride = 1;
};

namespace groups {

SMPISIM_INLINE std::vector<RankId> members(const Group& group);

/// The listed ranks of `group`, in the order of the list. It takes no time for the ranks that are left out.
SMPISIM_INLINE Group include(const Group& group, std::span<const int> ranks);

SMPISIM_INLINE Group exclude(const Group& group, std::span<const int> ranks);

/// One range of a run takes O(1).
SMPISIM_INLINE Group include_ranges(const Group& group, std::span<const RankRange> ranges);

SMPISIM_INLINE Group exclude_ranges(const Group& group, std::span<const RankRange> ranges);

/// All of `a`, then the rest of `b`.
SMPISIM_INLINE Group unite(const Group& a, const Group& b);

/// In the order of `a`, as is the next.
SMPISIM_INLINE Group intersect(const Group& a, const Group& b);
SMPISIM_INLINE Group subtract(const Group& a, const Group& b);

/// What `rank` of `from` is in `to`, or Group::not_a_member. proc_null stays itself.
SMPISIM_INLINE int translate(const Group& from, int rank, const Group& to);

SMPISIM_INLINE bool is_subset(const Group& part, const Group& whole);

SMPISIM_INLINE Similarity compare(const Group& a, const Group& b);

}  // namespace groups
}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/data/groups.ipp"
#endif
