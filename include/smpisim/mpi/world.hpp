// A running simulation as observers and ranks see it. Nothing can be changed through it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "smpisim/base/linkage.hpp"
#include "smpisim/call/environment.hpp"
#include "smpisim/config/config.hpp"
#include "smpisim/kernel/strand.hpp"
#include "smpisim/platform/platform.hpp"

namespace smpisim {

class Actor;
class Interconnect;
class MessageLayer;
class Processors;
class Rank;
class World;

namespace detail {
struct SimulationState;
inline MessageLayer& message_layer_of(const World& world);
inline CallEnvironment& environment_of(const World& world);
}  // namespace detail

class World {
 public:
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() = default;

  [[nodiscard]] const Platform& platform() const { return platform_; }
  [[nodiscard]] const Config& config() const { return config_; }
  [[nodiscard]] double now() const { return engine_.now(); }

  /// Over all launches.
  [[nodiscard]] RankId rank_count() const { return static_cast<RankId>(ranks_.size()); }
  [[nodiscard]] const Rank& rank(RankId id) const { return *ranks_[id]; }

  /// The rank or actor whose code is running, or ran last. Null before the first.
  [[nodiscard]] const Actor* running() const {
    return engine_.running() != nullptr ? engine_.running()->actor() : nullptr;
  }

  /// Those inside collectives and one-sided calls included.
  [[nodiscard]] SMPISIM_INLINE std::uint64_t messages_sent() const;
  [[nodiscard]] const CounterTotals& counters() const { return environment_.counters; }
  [[nodiscard]] const Pricing& pricing() const { return environment_.pricing; }

  // To use these two, include flow/machine.hpp.
  [[nodiscard]] SMPISIM_INLINE const Interconnect& network() const;
  [[nodiscard]] SMPISIM_INLINE const Processors& processors() const;

  /// The file and line of a Location that is an address, if they can be found.
  [[nodiscard]] Location resolve(Location where) const { return environment_.resolve(where); }

  /// "send (a.cpp:12)", or just "send" if the line is not known.
  [[nodiscard]] std::string describe(const CallSummary& call) const { return environment_.describe(call); }

 private:
  friend struct detail::SimulationState;
  friend MessageLayer& detail::message_layer_of(const World& world);
  friend detail::CallEnvironment& detail::environment_of(const World& world);

  SMPISIM_INLINE World(MessageLayer& layer, detail::CallEnvironment& environment, const std::vector<Rank*>& ranks);

  const Engine& engine_;
  const Platform& platform_;
  const Config& config_;
  MessageLayer& layer_;
  detail::CallEnvironment& environment_;
  const std::vector<Rank*>& ranks_;
};

inline MessageLayer& detail::message_layer_of(const World& world) { return world.layer_; }
inline detail::CallEnvironment& detail::environment_of(const World& world) { return world.environment_; }

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/mpi/world.ipp"
#endif
