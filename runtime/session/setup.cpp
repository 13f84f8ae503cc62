#include "runtime/session/setup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "smpisim/config/option_lookup.hpp"
#include "smpisim/data/group.hpp"
#include "smpisim/mpi/placement.hpp"
#include "smpisim/platform/crossbar.hpp"
#include "smpisim/xml/hostfile.hpp"
#include "smpisim/xml/load_platform.hpp"

namespace smpisim::cli {

namespace {

Platform built_in_platform(const SessionFlags& flags, int ranks) {
  if (ranks == 0) throw InputError{"give the number of ranks with -np, or a platform with -platform"};
  Platform standard = default_platform(ranks);
  if (!flags.bandwidth && !flags.latency && flags.ranks_per_host == 0) return standard;
  Crossbar crossbar{.hosts = ranks};
  if (flags.ranks_per_host != 0) {
    crossbar.cores = flags.ranks_per_host;
    if (flags.hostfile.empty()) crossbar.hosts = (ranks - 1) / flags.ranks_per_host + 1;
  }
  crossbar.bandwidth = flags.bandwidth.value_or(crossbar.bandwidth);
  crossbar.latency = flags.latency.value_or(crossbar.latency);
  Platform platform = make_platform(crossbar);
  for (const Setting& setting : standard.settings()) platform.add_setting(setting);
  return platform;
}

void apply_platform(Setup& setup, std::vector<std::string>& needless) {
  const bool model_given = setup.config.given_options.contains("network/model");
  setup.platform.configure(setup.config);
  Config scratch;
  for (const Setting& setting : setup.platform.settings()) {
    if (!model_given && detail::same_key(setting.key, "network/model")) setup.model_origin = setting.where;
    if (!set_option(scratch, setting.key, setting.value)) needless.push_back(setting.key);
  }
  setup.platform.set_loopback(setup.config);
  setup.notes.assign(setup.platform.notes().begin(), setup.platform.notes().end());
}

std::string placement_rule(const SessionFlags& flags) {
  std::vector<std::string> parts{flags.hostfile.empty() ? "in the platform's order" : "by " + flags.hostfile};
  if (flags.ranks_per_host != 0) parts.push_back(fmt::format("{} a host", flags.ranks_per_host));
  if (flags.is_by_node.value_or(false)) parts.emplace_back("the hosts in turn");
  return fmt::to_string(fmt::join(parts, ", "));
}

/// Also counts the ranks, if nothing has.
void place_ranks(Setup& setup, const SessionFlags& flags) {
  setup.placement_name = placement_rule(flags);
  const bool is_by_node = flags.is_by_node.value_or(false);
  if (!flags.hostfile.empty()) setup.placement = load_hostfile(flags.hostfile, setup.platform);
  if (!flags.hostfile.empty() && !flags.is_by_node && flags.ranks_per_host == 0) {
    if (setup.ranks == 0) setup.ranks = static_cast<int>(setup.placement.size());
    return;
  }
  // A rule that is given means the same under any defaults.
  Slots slots = flags.hostfile.empty() ? Slots{setup.platform, flags.is_by_node ? Config{} : setup.config}
                                       : Slots{setup.platform, setup.placement};
  const auto per_host = static_cast<std::size_t>(flags.ranks_per_host);
  if (per_host != 0) slots.set_per_host(per_host);
  const std::size_t ranks = setup.ranks != 0 ? static_cast<std::size_t>(setup.ranks) : slots.count();
  if (ranks > static_cast<std::size_t>(max_ranks)) {
    throw_input_error("a simulation has from 1 to ", max_ranks, " ranks; cannot launch ", ranks);
  }
  if (flags.limits_ranks && ranks > per_host * slots.host_count()) {
    throw_input_error(ranks, " ranks do not fit on ", count_text(slots.host_count(), "host"), " with ", per_host,
                      " on each; -ppn would start again from the first host");
  }
  setup.ranks = static_cast<int>(ranks);
  setup.placement = is_by_node ? slots.by_node(ranks) : slots.by_slot(ranks);
}

/// A message between two ranks of one host is slower than a remote one if the host has no loopback.
void warn_of_missing_loopback(Setup& setup) {
  if (setup.config.network.model == NetworkModel::constant) return;
  std::vector<HostId> hosts(static_cast<std::size_t>(setup.ranks));
  for (int rank = 0; rank < setup.ranks; ++rank) hosts[static_cast<std::size_t>(rank)] = setup.host_of(rank);
  std::ranges::sort(hosts);
  for (auto shared = std::adjacent_find(hosts.begin(), hosts.end()); shared != hosts.end();
       shared = std::adjacent_find(std::upper_bound(shared, hosts.end(), *shared), hosts.end())) {
    if (!setup.platform.loops_through_network(*shared)) continue;
    setup.warnings.push_back(
        fmt::format("ranks that share host {} talk through its network link, for it has no loopback; to give it a "
                    "shared-memory path, set loopback_bw and loopback_lat on its cluster",
                    setup.platform.host(*shared).name()));
    return;
  }
}

void warn_of_idle_options(Setup& setup) {
  const Config& config = setup.config;
  for (const auto& [key, value] : config.given_options) {
    if (key.starts_with("tracing/") && !config.tracing.enabled) {
      setup.warnings.push_back(key + " does nothing without -trace, -trace-ti or -trace-chrome");
    }
    const bool needs_links = key == "smpi/bw-factor" || key == "network/weight-S" || key == "network/TCP-gamma" ||
                             key == "network/crosstraffic" || key.starts_with("network/loopback");
    if (needs_links && config.network.model == NetworkModel::constant) {
      setup.warnings.push_back(key + " does nothing under the Constant model");
    }
  }
}

}  // namespace

Setup make_setup(const SessionFlags& flags, Config base, int default_ranks) {
  std::vector<std::string> needless = flags.needless;
  for (const auto& [key, value] : flags.settings) {
    if (!set_option(base, key, value)) needless.push_back(key);
  }
  const bool built_in = flags.platform.empty();
  if (!built_in && (flags.bandwidth || flags.latency)) {
    throw InputError{"-bandwidth and -latency describe the built-in platform, so they cannot go with -platform"};
  }
  const int ranks = flags.ranks > 0 ? flags.ranks : default_ranks;
  Setup setup{{built_in ? built_in_platform(flags, ranks) : load_platform(flags.platform), std::move(base)}, ranks};
  setup.platform_name = built_in ? "built-in" : flags.platform;
  apply_platform(setup, needless);
  place_ranks(setup, flags);
  if (!needless.empty()) setup.notes.push_back(fmt::format("not needed, so ignored: {}", fmt::join(needless, ", ")));
  warn_of_missing_loopback(setup);
  warn_of_idle_options(setup);
  return setup;
}

}  // namespace smpisim::cli
