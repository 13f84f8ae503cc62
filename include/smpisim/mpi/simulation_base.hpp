// Launches programs on a platform and runs them. It is all of Simulation that does not depend on the counter policy.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "smpisim/base/linkage.hpp"
#include "smpisim/call/observer.hpp"
#include "smpisim/coll/algorithms.hpp"
#include "smpisim/config/options.hpp"
#include "smpisim/mpi/diagnosis/deadlock.hpp"
#include "smpisim/mpi/rank.hpp"
#include "smpisim/mpi/report.hpp"
#include "smpisim/mpi/world.hpp"

namespace smpisim {

class SimulationBase {
 public:
  using Program = std::function<Task<>(Rank&)>;
  using Behaviour = std::function<Task<>(Actor&)>;

  /// The platform's own settings apply where `config` has its defaults.
  [[gnu::cold]] SMPISIM_INLINE explicit SimulationBase(Platform platform, Config config = {});
  SimulationBase(const SimulationBase&) = delete;
  SimulationBase& operator=(const SimulationBase&) = delete;
  [[gnu::cold]] SMPISIM_INLINE virtual ~SimulationBase();

  [[nodiscard]] SMPISIM_INLINE World& world() const;
  [[nodiscard]] const Platform& platform() const { return world().platform(); }
  [[nodiscard]] const Config& config() const { return world().config(); }
  [[nodiscard]] double now() const { return world().now(); }
  [[nodiscard]] SMPISIM_INLINE Rank& rank(RankId id) const;
  [[nodiscard]] SMPISIM_INLINE Algorithms& algorithms();

  /// `observer` must live until `run` returns.
  SMPISIM_INLINE void observe(Observer& observer);

  /// A few lines on the call that each unfinished rank is in, or made last. It may be asked at any time.
  [[nodiscard]] SMPISIM_INLINE std::string describe_ranks() const;

  /// Says how to find the file and line of a Location that is an address.
  SMPISIM_INLINE void set_resolver(std::function<Location(const void* address)> resolver);

  /// Adds `ranks` ranks that run `program`, which is kept alive. Rank r lives on `hosts[r % hosts.size()]`, or without
  /// that list ranks fill the cores of the platform's hosts in order; placement.hpp makes other lists. Each launch is a
  /// job of its own, with its own world communicator.
  SMPISIM_INLINE void launch(int ranks, Program program, std::span<const HostId> hosts = {});

  /// Adds an actor that is no MPI rank, before or during the run. `behaviour` is kept alive.
  SMPISIM_INLINE Actor& spawn(const Host& host, Behaviour behaviour);

  /// Runs once, to the end. Throws Deadlock, or the first exception to leave a rank, with all ranks torn down.
  SMPISIM_INLINE Report run();

 private:
  virtual void start_counters() {}
  virtual void stop_counters() {}

  SMPISIM_INLINE void require_not_started(const char* what) const;

  std::unique_ptr<detail::SimulationState> state_;
};

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/mpi/simulation_base.ipp"
#endif
