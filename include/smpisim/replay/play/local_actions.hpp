// The actions that involve no other rank.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "smpisim/p2p/polling.hpp"
#include "smpisim/replay/play/player.hpp"

namespace smpisim::detail::ti {

/// The first field, divided by the speed-up that the adjustment file gives to the last two locations.
inline double adjusted_amount(Player& player) {
  const Action& action = player.replay.action;
  const Pricing& pricing = player.self.simulation().pricing();
  if (!pricing.has_speed_ups() || action.is(Key::exact)) return action.amount(0);
  return pricing.adjusted(action.amount(0), player.optional().previous_location, player.optional().location);
}

inline void play_compute(Player& player) {
  const double flops = adjusted_amount(player);
  if (player.self.simulation().config().simulate_computation || player.replay.action.is(Key::exact)) {
    player.start(player.self.compute(flops, player.where));
  }
}

/// For the calls whose result a replay has no use for.
template <class T>
Task<> discarding(Task<T> task) {
  co_await std::move(task);
}

inline void play_sleep(Player& player) {
  if (player.replay.action.is(Key::wtime)) return player.start(discarding(player.self.wtime(player.where)));
  if (player.replay.action.is(Key::spin)) return player.start(announce_spin(endpoint_of(player.self), player.where));
  player.start(player.self.sleep(adjusted_amount(player), player.where));
}

inline const std::string& first_word(const ReplayState& replay) { return replay.trace.words[replay.action.count(0)]; }

inline void play_location(Player& player) {
  const int line = player.replay.action.integer(1);
  if (line < 0) player.replay.action.reject("the line number ", line, " is negative");
  OptionalState& optional = player.optional();
  optional.previous_location = optional.location;
  optional.location = {first_word(player.replay).c_str(), static_cast<std::uint32_t>(line)};
  player.uses_source_lines = player.self.simulation().config().tracing.call_location;
  player.where = optional.location;
}

inline void play_migrate(Player& player) {
  const Action& action = player.replay.action;
  const Platform& platform = player.self.simulation().platform();
  std::optional<HostId> host = platform.find_host(first_word(player.replay));
  if (!host) {
    if (!action.has(Key::host)) action.reject("the platform has no host '", first_word(player.replay), "'");
    player.replay.remark("the platform has no host of this name, so the rank moves to the host in the same position");
    host = static_cast<HostId>(action.count_or(Key::host, 0) % platform.host_count());
  }
  player.start(player.self.migrate(platform.host(*host), player.where));
}

}  // namespace smpisim::detail::ti
