// The definitions of network_counters.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "smpisim/base/text.hpp"
#include "smpisim/mpi/network_counters.hpp"
#include "smpisim/mpi/observer_list.hpp"

namespace smpisim {

namespace detail {

/// A message counts for its sender when it is posted, and for its receiver when it has arrived.
class NetworkCounters final : public Observer {
 public:
  /// Appends the event to each rank's totals, and gives its index there.
  std::size_t add_event(World& world, const std::string& name, std::size_t event) {
    if (world.config().packet_bytes == 0) throw InputError{"network/packet-bytes must be at least 1"};
    if (columns_.empty()) {
      world_ = &world;
      hosts_.resize(world.platform().host_count());
      add_observer(world, *this);
    }
    return columns_.emplace_back(Column{environment_of(world).counters.add_event(name), event}).index;
  }

  [[nodiscard]] Interests interests() const override { return {.routes = false}; }

  void on_send_posted(Transfer& transfer) override { count(transfer, *transfer.sender, 0); }
  void on_transfer_end(Transfer& transfer) override { count(transfer, *transfer.destination, received); }

  void on_call_end(const Rank& rank, const CallInfo& /*call*/) override { update(rank); }

  void update(const Rank& rank) const {
    const std::span<std::int64_t> totals = environment_of(rank.simulation()).counters.of(rank.id());
    for (const auto [index, event] : columns_) totals[index] = hosts_[rank.host().id()][event];
  }

 private:
  // Offsets in `network_events`.
  static constexpr std::size_t packets = 1;
  static constexpr std::size_t received = 2;
  static constexpr std::size_t loopback = 4;

  struct Column {
    std::size_t index;
    std::size_t event;
  };

  void count(Transfer& transfer, const Actor& side, std::size_t event) {
    if (transfer.sender->host().id() == transfer.destination->host().id()) event += loopback;
    const std::size_t bytes = transfer.bytes + world_->config().network.envelope_bytes;
    auto& counts = hosts_[side.host().id()];
    counts[event] += static_cast<std::int64_t>(bytes);
    counts[event + packets] +=
        static_cast<std::int64_t>(bytes == 0 ? 1 : (bytes - 1) / world_->config().packet_bytes + 1);
  }

  World* world_ = nullptr;
  std::vector<Column> columns_;
  std::vector<std::array<std::int64_t, network_events.size()>> hosts_;
};

}  // namespace detail

std::optional<std::size_t> find_network_event(std::string_view name) {
  std::string plain{name.substr(name.starts_with("net:::") ? 6 : 0)};
  std::replace(plain.begin(), plain.end(), ':', '_');
  for (std::size_t event = 0; event < network_events.size(); ++event) {
    if (equal_ignoring_case(plain, network_events[event])) return event;
  }
  return std::nullopt;
}

void update_network_counters(const Rank& rank) {
  detail::message_layer_of(rank.simulation()).shared<detail::NetworkCounters>().update(rank);
}

std::size_t count_event(World& world, const std::string& name) {
  const std::span<const std::string> names = world.counters().names();
  if (std::find(names.begin(), names.end(), name) == names.end()) {
    if (const std::optional<std::size_t> event = find_network_event(name)) {
      return detail::message_layer_of(world).shared<detail::NetworkCounters>().add_event(world, name, *event);
    }
    if (const auto& add = detail::environment_of(world).add_source_event) return add(name);
  }
  return world.counters().index_of(name);
}

}  // namespace smpisim
