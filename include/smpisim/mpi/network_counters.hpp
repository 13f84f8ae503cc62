// Simulated counters of each host's network interface (ETH0) and loopback (LO), which all of its ranks see alike.
// They cost nothing until one is asked for, and count from then on.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/base/text.hpp"
#include "smpisim/mpi/rank.hpp"

namespace smpisim {

inline constexpr std::array<std::string_view, 8> network_events{"ETH0_TX_BYTES",   "ETH0_TX_PACKETS", "ETH0_RX_BYTES",
                                                                "ETH0_RX_PACKETS", "LO_TX_BYTES",     "LO_TX_PACKETS",
                                                                "LO_RX_BYTES",     "LO_RX_PACKETS"};

/// The index in `network_events` of a name, which may also be spelt as by PAPI's net component: net:::lo:rx:bytes.
inline std::optional<std::size_t> find_network_event(std::string_view name) {
  std::string plain{name.substr(name.starts_with("net:::") ? 6 : 0)};
  std::replace(plain.begin(), plain.end(), ':', '_');
  for (std::size_t event = 0; event < network_events.size(); ++event) {
    if (equal_ignoring_case(plain, network_events[event])) return event;
  }
  return std::nullopt;
}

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
      world.observe(*this);
    }
    return columns_.emplace_back(Column{world.counters().add_event(name), event}).index;
  }

  void on_send_posted(Transfer& transfer) override { count(transfer, *transfer.send().owner, 0); }
  void on_transfer_end(Transfer& transfer) override { count(transfer, *transfer.destination, received); }

  void on_call_end(const Rank& rank, const CallInfo& /*call*/) override { update(rank); }

  void update(const Rank& rank) const {
    const std::span<std::int64_t> totals = rank.simulation().counters().of(rank.id());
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

  void count(const Transfer& transfer, const Endpoint& side, std::size_t event) {
    if (transfer.send().owner->host().id() == transfer.destination->host().id()) event += loopback;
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

/// Has every rank count a network event, or one of the counter source, from now on, unless it already does. Gives the
/// event's index among the totals, or throws InputError. A rank that calls this must be Unmeasured.
inline std::size_t count_event(World& world, const std::string& name) {
  const std::span<const std::string> names = world.counters().names();
  if (std::find(names.begin(), names.end(), name) == names.end()) {
    if (const std::optional<std::size_t> event = find_network_event(name)) {
      return world.shared<detail::NetworkCounters>().add_event(world, name, *event);
    }
    if (world.add_source_event) return world.add_source_event(name);
  }
  return world.counters().index_of(name);
}

}  // namespace smpisim
