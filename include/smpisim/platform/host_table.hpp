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
#include "smpisim/base/text.hpp"
#include "smpisim/platform/host_spec.hpp"
#include "smpisim/platform/names.hpp"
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
  [[nodiscard]] std::string name(HostId id) const {
    return numbered() ? prefix + std::to_string(numbers[id - first]) + suffix : prefix;
  }
};

class HostTable {
 public:
  /// Returns the id of the group's first host. Throws InputError for impossible figures, and for a name that a group
  /// of the same prefix and suffix already has; PlatformBuilder finds the other collisions.
  HostId add(HostGroup group) {
    check_host(group.spec);
    if (group.size() > max_hosts - size_) throw_input_error("a platform holds at most ", max_hosts, " hosts");
    group.first = size_;
    check_name(group.name(size_));
    group.speed = group.spec.speeds[static_cast<std::size_t>(group.spec.pstate)];
    if (group.numbered()) {
      index_ranges(group);
    } else if (!singles_.emplace(group.prefix, size_).second) {
      throw_input_error("there is already a host named '", group.prefix, "'");
    }
    firsts_.push_back(size_);
    size_ += group.size();
    groups_.push_back(std::move(group));
    return firsts_.back();
  }

  void set_speed_profile(HostId id, std::shared_ptr<const Profile> profile) {
    HostGroup& group = groups_[group_index(id)];
    if (group.size() > 1) {
      throw_input_error("host '", name(id), "' is part of a cluster, whose hosts cannot have profiles of their own");
    }
    group.spec.speed_profile = std::move(profile);
  }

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

  [[nodiscard]] std::optional<HostId> find(std::string_view name) const {
    const auto single = singles_.find(name);
    return single != singles_.end() ? single->second : find_numbered(name);
  }

  /// Tries each run of digits as the number, since a prefix or a suffix may hold digits too.
  [[nodiscard]] std::optional<HostId> find_numbered(std::string_view name, std::optional<HostId> except = {}) const {
    if (runs_.empty() || name.size() > 2 * max_name_length) return std::nullopt;
    for (std::size_t begin = 0; begin < name.size(); ++begin) {
      for (std::size_t end = begin + 1; end <= name.size(); ++end) {
        const std::optional<std::uint64_t> number = parse_digits(name.substr(begin, end - begin));
        if (!number || (name[begin] == '0' && end > begin + 1)) break;
        const auto run = run_reaching({name.substr(0, begin), name.substr(end), *number});
        if (run == runs_.end() || run->second.first_number > *number) continue;
        const auto id = static_cast<HostId>(run->second.first_host + (*number - run->second.first_number));
        if (id != except) return id;
      }
    }
    return std::nullopt;
  }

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
  [[nodiscard]] Runs::const_iterator run_reaching(const Name<std::string_view>& name) const {
    const auto run = runs_.lower_bound(name);
    const bool alike = run != runs_.end() && run->first.prefix == name.prefix && run->first.suffix == name.suffix;
    return alike ? run : runs_.end();
  }

  void index_ranges(const HostGroup& group) {
    for (const Numbering::Range& range : group.numbers.ranges()) {
      const std::uint64_t last = range.first_number + range.count - 1;
      const auto other = run_reaching({group.prefix, group.suffix, range.first_number});
      if (other != runs_.end() && other->second.first_number <= last) {
        throw_input_error("there is already a host named '", group.prefix,
                          std::max(range.first_number, other->second.first_number), group.suffix, "'");
      }
      runs_.emplace(Name<std::string>{group.prefix, group.suffix, last},
                    Run{range.first_number, static_cast<HostId>(group.first + range.first_index)});
    }
  }

  std::vector<HostGroup> groups_;
  std::vector<HostId> firsts_;  ///< of each group, side by side for the search
  std::map<std::string, HostId, std::less<>> singles_;
  Runs runs_;
  HostId size_ = 0;
};

}  // namespace smpisim::detail
