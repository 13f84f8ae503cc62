// The hosts of a platform, in groups of alike ones. A cluster is one group, whose names are made and parsed on demand.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/linkage.hpp"
#include "smpisim/base/text.hpp"
#include "smpisim/platform/host_spec.hpp"
#include "smpisim/platform/numbering.hpp"
#include "smpisim/platform/route.hpp"

namespace smpisim::detail {

struct HostGroup {
  HostSpec spec{};
  std::string prefix{};  ///< the whole name of a host that has no number
  std::string suffix{};
  Numbering numbers{};  ///< empty for a single host
  HostId first = 0;
  double speed = 0;  ///< in the initial pstate

  [[nodiscard]] bool numbered() const { return numbers.size() > 0; }
  [[nodiscard]] HostId size() const { return numbered() ? static_cast<HostId>(numbers.size()) : 1; }
  [[nodiscard]] SMPISIM_INLINE std::string name(HostId id) const;
};

class HostTable {
 public:
  [[gnu::cold]] SMPISIM_INLINE HostTable();
  [[gnu::cold]] SMPISIM_INLINE HostTable(HostTable&& other) noexcept;
  [[gnu::cold]] SMPISIM_INLINE ~HostTable();

  /// Returns the id of the group's first host. Throws InputError for impossible figures, and for a name that a group
  /// of the same prefix and suffix already has; PlatformBuilder finds the other collisions.
  [[gnu::cold]] SMPISIM_INLINE HostId add(HostGroup group);

  SMPISIM_INLINE void set_speed_profile(HostId id, std::shared_ptr<const Profile> profile);

  [[nodiscard]] HostId size() const { return size_; }
  [[nodiscard]] std::span<const HostGroup> groups() const { return groups_; }

  /// Constant time for one cluster, and for hosts that are all declared singly; else a binary search.
  [[nodiscard]] std::size_t group_index(HostId id) const {
    if (id >= firsts_.back()) return firsts_.size() - 1;
    if (id < firsts_.size() && firsts_[id] == id) return id;
    return static_cast<std::size_t>(std::upper_bound(firsts_.begin(), firsts_.end(), id) - firsts_.begin()) - 1;
  }
  [[nodiscard]] const HostGroup& group_of(HostId id) const { return groups_[group_index(id)]; }
  [[nodiscard]] std::string name(HostId id) const { return group_of(id).name(id); }

  [[nodiscard]] SMPISIM_INLINE std::optional<HostId> find(std::string_view name) const;

  /// Tries each run of digits as the number, since a prefix or a suffix may hold digits too.
  [[nodiscard]] SMPISIM_INLINE std::optional<HostId> find_numbered(std::string_view name,
                                                                   std::optional<HostId> except = {}) const;

 private:
  template <class Text>
  struct Name {
    Text prefix;
    Text suffix;
    std::uint64_t number;
  };
  struct NameOrder {
    using is_transparent = void;
    template <class Left, class Right>
    bool operator()(const Left& left, const Right& right) const {
      if (const int order = left.prefix.compare(right.prefix); order != 0) return order < 0;
      if (const int order = left.suffix.compare(right.suffix); order != 0) return order < 0;
      return left.number < right.number;
    }
  };
  /// Hosts with consecutive numbers, filed under the name of the last.
  struct Run {
    std::uint64_t first_number;
    HostId first_host;
  };
  using Runs = std::map<Name<std::string>, Run, NameOrder>;

  /// The first run of this prefix and suffix that ends at or after this number.
  [[nodiscard]] SMPISIM_INLINE Runs::const_iterator run_reaching(const Name<std::string_view>& name) const;

  [[gnu::cold]] SMPISIM_INLINE void index_ranges(const HostGroup& group);

  std::vector<HostGroup> groups_;
  std::vector<HostId> firsts_;  ///< of each group, side by side for the search
  std::map<std::string, HostId, std::less<>> singles_;
  Runs runs_;
  HostId size_ = 0;
};

}  // namespace smpisim::detail

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/platform/host_table.ipp"
#endif
