#include "runtime/session/setup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "smpisim/config/option_lookup.hpp"
#include "smpisim/platform/crossbar.hpp"
#include "smpisim/xml/hostfile.hpp"
#include "smpisim/xml/load_platform.hpp"

namespace smpisim::cli {

namespace {

Platform built_in_platform(const SessionFlags& flags, int ranks) {
  if (ranks == 0) throw InputError{"give the number of ranks with -np, or a platform with -platform"};
  Platform standard = default_platform(ranks);
  if (!flags.bandwidth && !flags.latency) return standard;
  Crossbar crossbar{.hosts = ranks};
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

/// A message between two ranks of one host is slower than a remote one if the host has no loopback.
void warn_of_missing_loopback(Setup& setup) {
  if (setup.config.network.model == NetworkModel::constant) return;
  std::vector<HostId> hosts(static_cast<std::size_t>(setup.ranks));
  if (setup.placement.empty() && hosts.size() <= setup.platform.host_count()) return;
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
  setup.placement_name = flags.hostfile;
  apply_platform(setup, needless);
  if (!flags.hostfile.empty()) setup.placement = load_hostfile(flags.hostfile, setup.platform);
  if (ranks == 0) {
    setup.ranks = static_cast<int>(setup.placement.empty() ? setup.platform.host_count() : setup.placement.size());
  }
  if (!needless.empty()) setup.notes.push_back(fmt::format("not needed, so ignored: {}", fmt::join(needless, ", ")));
  warn_of_missing_loopback(setup);
  warn_of_idle_options(setup);
  return setup;
}

}  // namespace smpisim::cli
