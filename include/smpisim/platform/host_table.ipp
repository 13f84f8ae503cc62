// The definitions of host_table.hpp.
#pragma once

#include "smpisim/platform/host_table.hpp"
#include "smpisim/platform/names.hpp"

namespace smpisim::detail {

std::string HostGroup::name(HostId id) const {
  return numbered() ? prefix + std::to_string(numbers[id - first]) + suffix : prefix;
}

HostTable::HostTable() = default;
HostTable::HostTable(HostTable&& other) noexcept = default;
HostTable::~HostTable() = default;

HostId HostTable::add(HostGroup group) {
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

void HostTable::set_speed_profile(HostId id, std::shared_ptr<const Profile> profile) {
  HostGroup& group = groups_[group_index(id)];
  if (group.size() > 1) {
    throw_input_error("host '", name(id), "' is part of a cluster, whose hosts cannot have profiles of their own");
  }
  group.spec.speed_profile = std::move(profile);
}

std::optional<HostId> HostTable::find(std::string_view name) const {
  const auto single = singles_.find(name);
  return single != singles_.end() ? single->second : find_numbered(name);
}

std::optional<HostId> HostTable::find_numbered(std::string_view name, std::optional<HostId> except) const {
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

HostTable::Runs::const_iterator HostTable::run_reaching(const Name<std::string_view>& name) const {
  const auto run = runs_.lower_bound(name);
  const bool alike = run != runs_.end() && run->first.prefix == name.prefix && run->first.suffix == name.suffix;
  return alike ? run : runs_.end();
}

void HostTable::index_ranges(const HostGroup& group) {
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

}  // namespace smpisim::detail
