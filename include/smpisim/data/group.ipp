// The definitions of group.hpp.
#pragma once

#include <algorithm>

#include "smpisim/data/group.hpp"

namespace smpisim {

Group::List::List(std::vector<RankId> list) : members{std::move(list)} {
  by_member.reserve(members.size());
  for (const RankId member : members) by_member.push_back(std::uint64_t{member} << 32U | by_member.size());
  std::sort(by_member.begin(), by_member.end());
}

int Group::List::rank_of(RankId member) const {
  const auto found = std::lower_bound(by_member.begin(), by_member.end(), std::uint64_t{member} << 32U);
  return found != by_member.end() && *found >> 32U == member ? static_cast<int>(*found) : not_a_member;
}

Group::Group(std::vector<RankId> members) : size_{static_cast<int>(members.size())} {
  if (size_ > 0) first_ = members[0];
  if (size_ > 1) stride_ = static_cast<int>(members[1] - members[0]);
  int in_run = 0;
  while (in_run < size_ && members[static_cast<std::size_t>(in_run)] == (*this)[in_run]) ++in_run;
  if (in_run < size_) list_ = std::make_shared<const List>(std::move(members));
}

Group Group::slice(int first, int count, int step) const {
  if (count == 0) return {};
  if (!list_) return {(*this)[first], count, count == 1 ? 1 : stride_ * step};
  if (count == size_ && step == 1) return *this;
  std::vector<RankId> members(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) members[static_cast<std::size_t>(i)] = (*this)[first + i * step];
  return Group{std::move(members)};
}

}  // namespace smpisim
