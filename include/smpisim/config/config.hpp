// Everything about a run other than its platform and its program. The defaults describe a real MPI.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "smpisim/config/compute_config.hpp"
#include "smpisim/config/network_config.hpp"
#include "smpisim/config/protocol_config.hpp"

namespace smpisim {

/// Seconds that some calls cost, so that a polling loop moves the clock.
struct InjectedCosts {
  double init = 0;              ///< smpi/init
  double wtime = 1e-8;          ///< smpi/wtime
  double test = 2e-8;           ///< smpi/test; this and the next are Open MPI's, over shared memory
  double iprobe = 3e-8;         ///< smpi/iprobe
  double iprobe_cpu_usage = 1;  ///< smpi/iprobe-cpu-usage: the fraction of a core that a probe uses
  bool grow = false;            ///< smpi/grow-injected-times: the k-th failure in a row costs k times as much
  bool like_waits = true;       ///< smpisim/polls-like-waits
};

/// What a blocking collective does besides its messages, such as copying and reducing: seconds by the bytes of a block.
/// They delay the root, or every rank if there is none.
struct CollectiveCosts {
  SegmentTable barrier, reduce, allreduce, gather, scatter, allgather, alltoall;

  bool operator==(const CollectiveCosts&) const = default;
};

/// What the trace writers are asked for; option_table.hpp describes each field. The simulation itself ignores them.
struct TracingConfig {
  enum class Format { paje, ti, chrome };

  bool enabled = false;
  Format format = Format::paje;
  std::string filename{};  ///< empty means the usual name of the format
  std::string comment{};
  std::string comment_file{};
  std::optional<std::size_t> precision{};  ///< decimals of a time stamp
  bool computing = false;
  bool sleeping = false;
  bool internals = false;
  bool display_sizes = false;
  bool call_location = false;
  bool group = false;
  bool platform = false;
  bool topology = true;
  bool utilisation = false;
  bool disable_destroy = false;
  bool disable_link = false;
  bool disable_power = false;
  bool one_file = false;
};

/// For programs built by the compiler wrappers, whose ranks have stacks and error handlers.
struct ProcessConfig {
  std::size_t stack_kib = 8192;  ///< contexts/stack-size
  bool errors_are_fatal = true;  ///< smpi/errors-are-fatal: the first error handler of the world
  /// smpisim/calendar-start, in seconds since 1970. Empty means the present in a timed run, and else 0.
  std::optional<double> calendar_start{};
  std::size_t cache_share = std::size_t{4} << 20;  ///< smpisim/cache-share: the largest working set to keep warm
};

enum class Defaults { smpisim, simgrid };

struct Config {
  /// The defaults of SimGrid's smpirun, and so its times. This is all that `smpisim/defaults:simgrid` stands for.
  static Config simgrid() {
    Config config;
    config.defaults = Defaults::simgrid;
    config.network.model = NetworkModel::smpi;
    config.network.follows_links = false;
    config.protocol.backlog_bytes = 0;
    config.costs = {.test = 1e-4, .iprobe = 1e-4, .grow = true, .like_waits = false};
    config.poll_limit = 10'000'000;
    config.shared_memory = false;
    config.simgrid_collectives = true;
    config.fill_hosts = false;
    config.spread_samples = false;
    config.compute.cpu_threshold = 1e-6;
    config.compute.burst_overhead = 0;
    config.process.calendar_start = 0;
    config.process.cache_share = 0;
    return config;
  }

  static Config of(Defaults defaults) { return defaults == Defaults::simgrid ? simgrid() : Config{}; }

  /// No overheads, correction factors or envelope: a lone message takes latency + size / bandwidth.
  static Config ideal() {
    Config config;
    config.network.model = NetworkModel::raw;
    config.network.envelope_bytes = 0;
    config.costs.wtime = 0;
    return config;
  }

  Defaults defaults = Defaults::smpisim;  ///< where the fields came from; writing it changes none of them
  ComputeConfig compute{};
  NetworkConfig network{};
  ProtocolConfig protocol{};
  InjectedCosts costs{};
  CollectiveCosts collective_costs{};
  /// Names of collective algorithms by operation ("bcast"), and the selector under "coll-selector".
  std::map<std::string, std::string> algorithms{};
  bool simgrid_collectives = false;   ///< smpisim/simgrid-collectives: which algorithms serve where none is named
  double precision = 1e-9;            ///< surf/precision: events closer than this many seconds are simultaneous
  double speed_scale = 1;             ///< a what-if: multiplies every host's speed
  bool finalization_barrier = false;  ///< smpi/finalization-barrier
  bool simulate_computation = true;   ///< smpi/simulate-computation: if not, replay skips `compute` lines too
  bool absolute_paths = false;        ///< smpi/trace-call-use-absolute-path: in traces and adjustment files
  bool shared_memory = true;          ///< smpisim/shared-memory: within a host that a platform file gives no loopback
  std::optional<double> loopback_bandwidth{};  ///< network/loopback-bw: of a host that has no route to itself
  std::optional<double> loopback_latency{};    ///< network/loopback-lat
  std::string papi_events{};                   ///< smpi/papi-events
  /// smpisim/poll-limit: failed polls, with all else idle, that are a deadlock. It is more than an int can count.
  std::size_t poll_limit = std::size_t{1} << 33U;
  std::size_t packet_bytes = 1500;  ///< network/packet-bytes: for the network counters alone
  ProcessConfig process{};
  bool fill_hosts = true;      ///< smpisim/fill-hosts: ranks fill a host's cores before the next host
  bool spread_samples = true;  ///< smpisim/spread-samples: a sampled loop runs iterations from all of its range
  TracingConfig tracing{};
  /// The values that `set_option` was given, by key. A platform's own settings never replace these.
  std::map<std::string, std::string> given_options{};
};

}  // namespace smpisim
