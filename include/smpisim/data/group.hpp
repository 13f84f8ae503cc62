// An ordered set of ranks. An arithmetic run takes O(1) memory; any other list is shared between copies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "smpisim/base/linkage.hpp"

namespace smpisim {

/// A rank's number in the whole simulation. In the first program launched, it is its rank in the world communicator.
using RankId = std::uint32_t;

inline constexpr int max_ranks = 1 << 26;

class Group {
 public:
  static constexpr int not_a_member = -1;

  Group() = default;
  Group(RankId first, int size, int stride = 1) : first_{first}, stride_{stride}, size_{size} {}

  /// The members must be distinct.
  SMPISIM_INLINE explicit Group(std::vector<RankId> members);

  [[nodiscard]] int size() const { return size_; }

  RankId operator[](int rank) const {
    return list_ ? list_->members[static_cast<std::size_t>(rank)]
                 : first_ + static_cast<RankId>(rank) * static_cast<RankId>(stride_);
  }

  /// The position of `member`, or `not_a_member`. O(1) for a run and O(log size) for a list.
  [[nodiscard]] int rank_of(RankId member) const {
    if (list_) return list_->rank_of(member);
    const std::int64_t offset = std::int64_t{member} - first_;
    const std::int64_t rank = offset / stride_;
    return offset % stride_ == 0 && rank >= 0 && rank < size_ ? static_cast<int>(rank) : not_a_member;
  }

  [[nodiscard]] bool contains(RankId member) const { return rank_of(member) != not_a_member; }

  /// The members at `first`, `first + step` and so on, which must all exist. O(1) for a run.
  [[nodiscard]] SMPISIM_INLINE Group slice(int first, int count, int step = 1) const;

  /// The same members in the same order. O(1) for runs and for copies of one list.
  friend bool operator==(const Group& a, const Group& b) {
    if (a.size_ != b.size_) return false;
    if (a.list_ && b.list_) return a.list_ == b.list_ || a.list_->members == b.list_->members;
    return !a.list_ && !b.list_ && (a.size_ < 1 || a.first_ == b.first_) && (a.size_ < 2 || a.stride_ == b.stride_);
  }

 private:
  struct List {
    SMPISIM_INLINE explicit List(std::vector<RankId> list);
    [[nodiscard]] SMPISIM_INLINE int rank_of(RankId member) const;

    std::vector<RankId> members;
    std::vector<std::uint64_t> by_member;  // the member in the high half and its rank in the low one, sorted
  };

  RankId first_ = 0;
  int stride_ = 1;
  int size_ = 0;
  std::shared_ptr<const List> list_;
};

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/data/group.ipp"
#endif
