// The definitions of groups.hpp.
#pragma once

#include <cstddef>
#include <utility>

#include "smpisim/base/error.hpp"
#include "smpisim/data/groups.hpp"

namespace smpisim {

namespace detail {

inline void require_rank(const Group& group, std::int64_t rank) {
  if (rank < 0 || rank >= group.size()) {
    throw_usage_error(Misuse::rank, "rank ", rank, " is not in this group of ", group.size());
  }
}

/// Which ranks of `group` are listed. None may be listed twice.
inline std::vector<char> mark_ranks(const Group& group, std::span<const int> ranks) {
  std::vector<char> listed(static_cast<std::size_t>(group.size()));
  for (const int rank : ranks) {
    require_rank(group, rank);
    if (std::exchange(listed[static_cast<std::size_t>(rank)], 1) != 0) {
      throw_usage_error(Misuse::rank, "rank ", rank, " is listed twice");
    }
  }
  return listed;
}

inline int checked_length(const Group& group, const RankRange& range) {
  const std::int64_t distance = std::int64_t{range.last} - range.first;
  if (range.stride == 0 || (distance != 0 && (distance < 0) != (range.stride < 0))) {
    throw_usage_error(Misuse::argument, "a stride of ", range.stride, " does not lead from ", range.first, " to ",
                      range.last);
  }
  const std::int64_t steps = distance / range.stride;
  require_rank(group, range.first);
  require_rank(group, range.first + steps * range.stride);
  return static_cast<int>(steps) + 1;
}

inline std::vector<int> expand(const Group& group, std::span<const RankRange> ranges) {
  std::vector<int> ranks;
  for (const RankRange& range : ranges) {
    const int length = checked_length(group, range);
    for (int i = 0; i < length; ++i) ranks.push_back(range.first + i * range.stride);
    if (ranks.size() > static_cast<std::size_t>(group.size())) break;  // one is listed twice by now
  }
  return ranks;
}

/// `members`, followed by those of `group` that are in `other`, or by those that are not.
inline Group append_if(std::vector<RankId> members, const Group& group, const Group& other, bool in_other) {
  for (int rank = 0; rank < group.size(); ++rank) {
    if (other.contains(group[rank]) == in_other) members.push_back(group[rank]);
  }
  return Group{std::move(members)};
}

}  // namespace detail

namespace groups {

std::vector<RankId> members(const Group& group) {
  std::vector<RankId> all(static_cast<std::size_t>(group.size()));
  for (int rank = 0; rank < group.size(); ++rank) all[static_cast<std::size_t>(rank)] = group[rank];
  return all;
}

Group include(const Group& group, std::span<const int> ranks) {
  std::vector<RankId> chosen(ranks.size());
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    detail::require_rank(group, ranks[i]);
    chosen[i] = group[ranks[i]];
  }
  const bool repeats_first = ranks.size() > 1 && ranks[0] == ranks[1];  // which would make a run of stride 0
  if (repeats_first) detail::mark_ranks(group, ranks);
  Group result{std::move(chosen)};
  for (int rank = 0; rank < result.size(); ++rank) {
    if (result.rank_of(result[rank]) != rank) detail::mark_ranks(group, ranks);
  }
  return result;
}

Group exclude(const Group& group, std::span<const int> ranks) {
  if (ranks.empty()) return group;
  if (ranks.size() == 1 && group.size() > 0 && (ranks[0] == 0 || ranks[0] == group.size() - 1)) {
    return group.slice(ranks[0] == 0 ? 1 : 0, group.size() - 1);
  }
  const std::vector<char> listed = detail::mark_ranks(group, ranks);
  std::vector<RankId> kept;
  for (int rank = 0; rank < group.size(); ++rank) {
    if (listed[static_cast<std::size_t>(rank)] == 0) kept.push_back(group[rank]);
  }
  return Group{std::move(kept)};
}

Group include_ranges(const Group& group, std::span<const RankRange> ranges) {
  if (ranges.size() != 1) return include(group, detail::expand(group, ranges));
  return group.slice(ranges[0].first, detail::checked_length(group, ranges[0]), ranges[0].stride);
}

Group exclude_ranges(const Group& group, std::span<const RankRange> ranges) {
  return exclude(group, detail::expand(group, ranges));
}

Group unite(const Group& a, const Group& b) { return detail::append_if(members(a), b, a, false); }

Group intersect(const Group& a, const Group& b) { return detail::append_if({}, a, b, true); }

Group subtract(const Group& a, const Group& b) { return detail::append_if({}, a, b, false); }

int translate(const Group& from, int rank, const Group& to) {
  if (rank == proc_null) return proc_null;
  detail::require_rank(from, rank);
  return to.rank_of(from[rank]);
}

bool is_subset(const Group& part, const Group& whole) {
  if (part == whole) return true;
  for (int rank = 0; rank < part.size(); ++rank) {
    if (!whole.contains(part[rank])) return false;
  }
  return true;
}

Similarity compare(const Group& a, const Group& b) {
  if (a == b) return Similarity::identical;
  return a.size() == b.size() && is_subset(a, b) ? Similarity::similar : Similarity::unequal;
}

}  // namespace groups

}  // namespace smpisim
