// The one table of all options. Setting them, `smpisim options` and docs/options.md all come from it.
#pragma once

#include <array>
#include <string_view>

#include "smpisim/config/config.hpp"
#include "smpisim/config/option_field.hpp"

namespace smpisim {

struct Option {
  const char* key;  ///< as SimGrid 3.32 spells it
  detail::OptionField field;
  const char* help;
  const char* when_empty = "";  ///< describes the default of a field that starts empty
  const char* alias = "";       ///< the other spelling, mostly that of SimGrid 4.1
};

// clang-format off

/// Every option that sets a field, bound to the fields of `config`.
[[gnu::cold]] inline auto option_table(Config& config) {
  using namespace detail;
  NetworkConfig& network = config.network;
  ProtocolConfig& protocol = config.protocol;
  ComputeConfig& compute = config.compute;
  InjectedCosts& costs = config.costs;
  CollectiveCosts& local = config.collective_costs;
  TracingConfig& tracing = config.tracing;
  return std::to_array<Option>({
      {"smpisim/defaults", &config.defaults,
       "smpisim, which describe a real MPI, or simgrid, which give SimGrid's times. An option that is set wins"},

      {"network/model", &network.model,
       "SMPI, LV08, CM02, raw or Constant; auto is raw, or SMPI if one of the next two is given"},
      {"smpi/lat-factor", {&network.latency_factor, non_negative},
       "Multiplies a route's latency: a number, or BYTES:FACTOR;... Under Constant, the seconds of every transfer",
       "the model's", "network/latency-factor"},
      {"smpi/bw-factor", {&network.bandwidth_factor, positive},
       "Multiplies a transfer's rate: a number, or BYTES:FACTOR;...", "the model's", "network/bandwidth-factor"},
      {"network/weight-S", {&network.weight_s, byte_count},
       "Bytes; each link adds this over its bandwidth to the penalty by which flows share", "the model's"},
      {"network/TCP-gamma", {&network.tcp_gamma, byte_count},
       "Bytes; caps a flow at this over twice its route's latency, unless 0", "the model's"},
      {"network/crosstraffic", &network.cross_traffic, "A flow also loads its return route, at 5%", "the model's"},
      {"smpisim/follow-links", &network.follows_links, "A transfer speeds up when the profile of its link does"},
      {"network/envelope-bytes", {&network.envelope_bytes, byte_count}, "Bytes sent with every message"},
      {"network/packet-bytes", {&config.packet_bytes, byte_count},
       "The most bytes in a packet, for the network counters; it changes no time"},
      {"smpisim/shared-memory", &config.shared_memory,
       "The ranks of a host that has no loopback talk through shared memory, and not through its links"},
      {"network/loopback-bw", {&config.loopback_bandwidth, byte_rate},
       "Bytes a second within a host that has no route to itself", "4e+10, or 1e+10 without shared memory"},
      {"network/loopback-lat", {&config.loopback_latency, duration}, "Latency within such a host",
       "2e-07, or 0 without shared memory"},
      {"surf/precision", {&config.precision, resolution}, "Events closer than this many seconds are simultaneous", "",
       "precision/timing"},

      {"smpi/async-small-thresh", {&protocol.eager_below, byte_count},
       "Messages of fewer bytes leave before their receive is posted"},
      {"smpi/send-is-detached-thresh", {&protocol.detached_below, byte_count},
       "Sends of fewer bytes return without waiting for the receiver; 0 turns buffering off"},
      {"smpisim/backlog-bytes", {&protocol.backlog_bytes, byte_count},
       "Such sends do wait while this many bytes are unreceived by a rank that is outside MPI; 0 for no limit"},
      {"smpi/os", {&protocol.send_overhead, any_time},
       "Overhead of a blocking send: seconds, or BYTES:SECONDS:SECONDS_PER_BYTE;... A host's property wins", "0"},
      {"smpi/ois", {&protocol.isend_overhead, any_time}, "Overhead of a non-blocking send, likewise", "0"},
      {"smpi/or", {&protocol.receive_overhead, any_time}, "Overhead of receiving a detached message, likewise", "0"},
      {"smpisim/resend-factor", {&protocol.resend_factor, positive},
       "Multiplies the rate of a buffer that is sent again unchanged: a number, or BYTES:FACTOR;...", "1"},
      {"smpisim/simgrid-collectives", &config.simgrid_collectives,
       "Where no algorithm is named, use SimGrid's default and not Open MPI's, and flat non-blocking collectives"},
      {"smpisim/allreduce-cost", {&local.allreduce, duration},
       "What each rank of an MPI_Allreduce does besides messages: seconds, or a table as for smpi/os", "0"},
      {"smpisim/allgather-cost", {&local.allgather, duration}, "Likewise, by the bytes of one block", "0"},
      {"smpisim/alltoall-cost", {&local.alltoall, duration}, "Likewise", "0"},
      {"smpisim/barrier-cost", {&local.barrier, duration}, "Likewise", "0"},
      {"smpisim/reduce-cost", {&local.reduce, duration}, "Likewise, for the root", "0"},
      {"smpisim/gather-cost", {&local.gather, duration}, "Likewise, for the root", "0"},
      {"smpisim/scatter-cost", {&local.scatter, duration}, "Likewise, for the root", "0"},

      {"smpi/init", {&costs.init, duration}, "Seconds that MPI_Init takes"},
      {"smpi/wtime", {&costs.wtime, duration}, "Seconds that reading a clock takes"},
      {"smpi/test", {&costs.test, duration}, "Seconds that MPI_Test takes"},
      {"smpi/iprobe", {&costs.iprobe, duration}, "Seconds that MPI_Iprobe takes"},
      {"smpi/iprobe-cpu-usage", {&costs.iprobe_cpu_usage, fraction}, "The fraction of a core that a probe uses"},
      {"smpi/grow-injected-times", &costs.grow, "The k-th failed test or probe in a row takes k times as long"},
      {"smpisim/polls-like-waits", &costs.like_waits,
       "A call polls once for all its requests, MPI_Probe waits, and a rank that only spins skips to its next event"},
      {"smpisim/poll-limit", {&config.poll_limit, non_negative},
       "This many failed tests and probes, while nothing else happens, are a deadlock; 0 for no limit"},
      {"smpi/finalization-barrier", &config.finalization_barrier, "MPI_Finalize holds a barrier", "",
       "smpi/barrier-finalization"},

      {"smpi/simulate-computation", &config.simulate_computation,
       "Charge the code between MPI calls, and the compute lines of a trace"},
      {"smpi/host-speed", {&compute.host_speed, flop_rate},
       "The flops that one measured second is worth, such as 20Gf", "the speed of the first host"},
      {"smpi/cpu-threshold", {&compute.cpu_threshold, any_time},
       "Measured bursts of fewer seconds are dropped; all are, if it is negative"},
      {"smpisim/burst-overhead", {&compute.burst_overhead, duration},
       "Seconds that timing itself adds to each burst, and that are taken off it", "measured"},
      {"smpisim/cache-share", {&config.process.cache_share, byte_count},
       "Bytes of cache that a real core has; a rank's data that fits is warmed before a timed burst. 0 for never"},
      {"smpisim/spread-samples", &config.spread_samples,
       "A sampled loop runs iterations from all of its range, and not only the first"},
      {"smpi/comp-adjustment-file", &compute.adjustment_file, "CSV file of speed-ups between pairs of source lines"},
      {"smpi/papi-events", &config.papi_events, "PAPI events to count for each rank: default:EVENT:EVENT..."},
      {"smpi/flops-per-event", &compute.weights,
       "Charge computation by PAPI counters and not by time: EVENT=FLOPS;EVENT=FLOPS..."},

      {"smpisim/fill-hosts", &config.fill_hosts,
       "Without a hostfile, ranks fill a host's cores before the next host, and do not take the hosts in turn"},
      {"smpisim/calendar-start", {&config.process.calendar_start, calendar_date},
       "The date at which a program starts, in seconds since 1970", "now if computation is timed, else 0"},
      {"contexts/stack-size", {&config.process.stack_kib, stack_size}, "KiB of stack reserved for each rank"},
      {"smpi/errors-are-fatal", &config.process.errors_are_fatal,
       "The first error handler is MPI_ERRORS_ARE_FATAL and not MPI_ERRORS_RETURN"},

      {"tracing", &tracing.enabled, "Write a trace", "", "tracing/smpi"},
      {"tracing/smpi/format", &tracing.format, "Paje, TI (time-independent, for replay) or Chrome (for Perfetto)"},
      {"tracing/filename", &tracing.filename, "Where the trace goes", "smpi_simgrid.trace, .txt or .json"},
      {"tracing/smpi/format/ti-one-file", &tracing.one_file, "Put all ranks of a time-independent trace in one file"},
      {"tracing/precision", {&tracing.precision, decimals}, "Decimals of a time stamp", "9"},
      {"tracing/comment", &tracing.comment, "A comment for the top of the trace"},
      {"tracing/comment-file", &tracing.comment_file, "A file to copy there as a comment"},
      {"tracing/smpi/computing", &tracing.computing, "Show computation as a state"},
      {"tracing/smpi/sleeping", &tracing.sleeping, "Show sleeps as a state"},
      {"tracing/smpi/internals", &tracing.internals, "Show the messages inside collectives"},
      {"tracing/smpi/display-sizes", &tracing.display_sizes, "Give the bytes of calls and messages"},
      {"smpi/trace-call-location", &tracing.call_location, "Give the source file and line of each call"},
      {"smpi/trace-call-use-absolute-path", &config.absolute_paths,
       "Keep the folders of source files, in traces and in the adjustment file"},
      {"tracing/smpi/group", &tracing.group, "Group ranks under their hosts"},
      {"tracing/platform", &tracing.platform, "Show hosts and links, with their capacities"},
      {"tracing/platform/topology", &tracing.topology, "With the platform, show how it is connected"},
      {"tracing/uncategorized", &tracing.utilisation, "Show the utilisation of hosts and links", "",
       "tracing/categorized"},
      {"tracing/disable-destroy", &tracing.disable_destroy, "Leave out the end of each container"},
      {"tracing/disable_link", &tracing.disable_link, "Leave out the capacities of links"},
      {"tracing/disable_power", &tracing.disable_power, "Leave out the capacities of hosts"},
  });
}

/// Each of these sets the entry of `Config::algorithms` that follows its "smpi/".
inline constexpr auto algorithm_options = std::to_array<std::string_view>({
    "smpi/coll-selector", "smpi/barrier", "smpi/bcast", "smpi/reduce", "smpi/allreduce", "smpi/gather", "smpi/scatter",
    "smpi/allgather", "smpi/allgatherv", "smpi/alltoall", "smpi/alltoallv", "smpi/reduce_scatter", "smpi/coll-nonblocking"});

/// These tune SimGrid itself, or its logs, and no prediction depends on them.
inline constexpr auto needless_options = std::to_array<std::string_view>({
    "bmf/max-iterations", "bmf/precision", "contexts/factory", "contexts/guard-size", "contexts/nthreads",
    "contexts/synchro", "cpu/maxmin-selective-update", "cpu/optim", "debug/breakpoint", "debug/clean-atexit",
    "debug/stacktrace", "debug/verbose-exit", "disk/model", "disk/solver", "exception/cutpath", "help-nostop",
    "host/solver", "maxmin/precision", "network/maxmin-selective-update", "network/optim", "ns3/TcpModel", "ns3/seed",
    "precision/work-amount", "smpi/IB-penalty-factors", "smpi/auto-shared-malloc-thresh", "smpi/display-allocs",
    "smpi/display-timing", "smpi/keep-temps", "smpi/list-leaks", "smpi/pedantic", "smpi/privatization",
    "smpi/shared-malloc-blocksize", "smpi/shared-malloc-hugepage", "smpi/tmpdir", "tracing/actor", "tracing/vm"});

/// Refused unless given the one value that changes nothing.
struct UnsupportedOption {
  std::string_view key;
  std::string_view harmless_value;
  std::string_view reason;
};

inline constexpr auto unsupported_options = std::to_array<UnsupportedOption>({
    {"cpu/model", "Cas01", "cores are always shared fairly"},
    {"cpu/solver", "maxmin", "sharing is always max-min"},
    {"network/solver", "maxmin", "sharing is always max-min"},
    {"host/model", "default", "parallel tasks are not simulated"},
    {"maxmin/concurrency-limit", "-1", "any number of flows may share a link"},
    {"path", "./", "the files that a platform names are looked for beside it"},
    {"plugin", "", "SimGrid's plugins do not run here; write an Observer"},
    {"smpi/barrier-collectives", "no", "call MPI_Barrier where the ranks should meet"},
    {"smpi/buffering", "", "use smpi/send-is-detached-thresh, which turns buffering off at 0"},
    {"smpi/privatize-libs", "", "link those libraries statically to make their globals private"},
    {"smpi/shared-malloc", "global", "shared allocations always fold onto one block"},
    {"smpi/hostfile", "", "use -hostfile"},
    {"smpi/np", "", "use -np"},
    {"smpi/map", "0", "use -map"},
    {"smpi/replay", "", "use smpisim replay"},
    {"tracing/basic", "no", "today's Paje tools refuse its field names"},
});

// clang-format on

}  // namespace smpisim
