// Which host each rank of a job runs on, by the rules of mpirun and srun.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "smpisim/platform/platform.hpp"

namespace smpisim {

/// The places for ranks on some hosts. Once all are taken, the ranks that remain start again from the first.
class Slots {
 public:
  /// Every host, with a slot for each core; without smpisim/fill-hosts, with one slot.
  Slots(const Platform& platform, const Config& config)
      : platform_{&platform}, per_host_{config.fill_hosts ? 0U : 1U} {}

  /// The hosts that `entries` names, in order of first mention, with a slot for each mention.
  Slots(const Platform& platform, std::span<const HostId> entries) : platform_{&platform} {
    std::vector<std::uint32_t> numbers(platform.host_count());  // from 1
    for (const HostId host : entries) {
      std::uint32_t& number = numbers[platform.host(host).id()];
      if (number == 0) {
        listed_.push_back({host, 0});
        number = static_cast<std::uint32_t>(listed_.size());
      }
      ++listed_[number - 1].slots;
    }
  }

  /// Gives every host this many slots instead.
  void set_per_host(std::size_t slots) { per_host_ = slots; }

  [[nodiscard]] std::size_t host_count() const { return listed_.empty() ? platform_->host_count() : listed_.size(); }

  [[nodiscard]] std::size_t count() const {
    std::size_t slots = 0;
    for (std::size_t index = 0; index < host_count(); ++index) slots += node(index).slots;
    return slots;
  }

  /// The host of each rank, when consecutive ranks fill a host before the next.
  [[nodiscard]] std::vector<HostId> by_slot(std::size_t ranks) const {
    std::vector<HostId> hosts;
    for (std::size_t index = 0; hosts.size() < ranks; index = index + 1 < host_count() ? index + 1 : 0) {
      const auto [host, slots] = node(index);
      hosts.insert(hosts.end(), std::min(slots, ranks - hosts.size()), host);
    }
    return hosts;
  }

  /// The host of each rank, when the hosts that have a free slot take one rank each in turn.
  [[nodiscard]] std::vector<HostId> by_node(std::size_t ranks) const {
    std::vector<HostId> hosts;
    std::vector<Node> free;
    while (hosts.size() < ranks) {
      if (free.empty()) {
        for (std::size_t index = 0; index < std::min(host_count(), ranks); ++index) free.push_back(node(index));
      }
      for (Node& next : free) {
        hosts.push_back(next.host);
        --next.slots;
      }
      std::erase_if(free, [](const Node& next) { return next.slots == 0; });
    }
    hosts.resize(ranks);
    return hosts;
  }

 private:
  struct Node {
    HostId host;
    std::size_t slots;
  };

  [[nodiscard]] Node node(std::size_t index) const {
    if (!listed_.empty()) return {listed_[index].host, per_host_ != 0 ? per_host_ : listed_[index].slots};
    const Host host = platform_->host(static_cast<HostId>(index));
    return {host.id(), per_host_ != 0 ? per_host_ : static_cast<std::size_t>(host.cores())};
  }

  const Platform* platform_;
  std::size_t per_host_ = 0;
  std::vector<Node> listed_;
};

}  // namespace smpisim
