// `smpisim platform`: checks a platform file and sums it up, or prints the route between two of its hosts.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "cli/commands.hpp"
#include "runtime/session/session.hpp"
#include "runtime/session/setup.hpp"
#include "smpisim/io/quantities.hpp"
#include "smpisim/platform/names.hpp"
#include "smpisim/xml/hostfile.hpp"

namespace smpisim::cli {
namespace {

std::string host_text(const Host& host) {
  return fmt::format("{} of {}{}{}", count_text(static_cast<std::size_t>(host.cores()), "core"),
                     rate_text(host.speed(), "flop/s"),
                     host.pstate_count() > 1 ? fmt::format(", {} pstates", host.pstate_count()) : "",
                     host.speed_profile() != nullptr ? ", with a profile" : "");
}

bool has_profile(const LinkSpec& link) { return link.bandwidth_profile != nullptr || link.latency_profile != nullptr; }

std::string link_text(const LinkSpec& link) {
  return fmt::format("{}, {}{}{}", rate_text(link.bandwidth, "B/s"), duration_text(link.latency),
                     link.fatpipe ? ", fat pipe" : "", has_profile(link) ? ", with a profile" : "");
}

/// Sorts ids 0 to count - 1 into kinds, and gives a row to each of the commonest: its count, figures and first name.
template <class Key, class Figures, class Name>
std::string census(std::string_view heading, std::uint32_t count, Key key_of, Figures figures_of, Name name_of) {
  constexpr std::size_t most_rows = 8;
  struct Kind {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };
  std::map<decltype(key_of(0)), Kind> by_key;
  for (std::uint32_t id = 0; id < count; ++id) ++by_key.try_emplace(key_of(id), Kind{id}).first->second.count;
  std::vector<Kind> kinds;
  for (const auto& entry : by_key) kinds.push_back(entry.second);
  std::ranges::sort(kinds, {}, [](const Kind& kind) { return std::pair{~kind.count, kind.first}; });

  std::string text = count == 0 ? "" : fmt::format("{}\n", heading);
  for (std::size_t row = 0; row < std::min(kinds.size(), most_rows); ++row) {
    const Kind& kind = kinds[row];
    text += fmt::format("{:>10}  {} ({}{})\n", kind.count, figures_of(kind.first), name_of(kind.first),
                        kind.count > 1 ? ", ..." : "");
    count -= kind.count;
  }
  if (count > 0) text += fmt::format("{:>10}  of {}\n", count, count_text(kinds.size() - most_rows, "other kind"));
  return text;
}

std::string inventory(const Platform& platform) {
  const auto host_key = [&](HostId id) {
    const Host host = platform.host(id);
    return std::tuple{host.speed(), host.cores(), host.pstate_count(), host.speed_profile() != nullptr};
  };
  const auto link_key = [&](LinkId id) {
    const LinkSpec& link = platform.link_spec(id);
    return std::tuple{link.bandwidth, link.latency, link.fatpipe, has_profile(link)};
  };
  return census(
             "Hosts", platform.host_count(), host_key, [&](HostId id) { return host_text(platform.host(id)); },
             [&](HostId id) { return platform.host(id).name(); }) +
         census(
             "Links", platform.link_count() - 1, link_key, [&](LinkId id) { return link_text(platform.link_spec(id)); },
             [&](LinkId id) { return platform.link_name(id); });
}

double bottleneck(const Route& route) {
  double least = infinity;
  for (const Hop& hop : route.hops()) least = std::min(least, hop.spec->bandwidth);
  return least;
}

std::string bottleneck_text(double bandwidth) {
  return bandwidth == infinity ? "unlimited" : rate_text(bandwidth, "B/s");
}

struct Span {
  double least = infinity;
  double most = 0;

  void add(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  template <class Format>
  [[nodiscard]] std::string text(Format format) const {
    return format(least) == format(most) ? format(least) : format(least) + " to " + format(most);
  }
};

/// Routes every ordered pair of distinct hosts, or a seeded sample when they are too many.
class RouteSurvey {
 public:
  explicit RouteSurvey(const Platform& platform) : platform_{platform} {
    const std::uint64_t hosts = platform.host_count();
    pairs_ = hosts * (hosts - 1);
    std::mt19937_64 random;
    while (tried_ < std::min(pairs_, most_pairs) && hops_ < most_hops && missing_ < most_missing) {
      const std::uint64_t pair = pairs_ <= most_pairs ? tried_ : random() % pairs_;
      const std::uint64_t from = pair % hosts;
      try_route(static_cast<HostId>(from), static_cast<HostId>((from + 1 + pair / hosts) % hosts));
    }
  }

  [[nodiscard]] std::string text() const {
    if (tried_ == missing_) return {};
    return fmt::format("Routes, over {} pairs of hosts\n     links  {}\n   latency  {}\nbottleneck  {}\n",
                       tried_ == pairs_ ? fmt::format("all {}", pairs_) : fmt::format("{} of the {}", tried_, pairs_),
                       length_.text([](double links) { return fmt::format("{}", links); }),
                       latency_.text(duration_text), bandwidth_.text(bottleneck_text));
  }

  [[nodiscard]] std::string warning() const {
    if (missing_ == 0) return {};
    return fmt::format("warning: {} of the {} pairs tried have no route, for instance:\n  {}\n", missing_, tried_,
                       first_missing_);
  }

 private:
  static constexpr std::uint64_t most_pairs = std::uint64_t{1} << 20;
  static constexpr std::uint64_t most_hops = std::uint64_t{1} << 26;
  static constexpr std::uint64_t most_missing = 10'000;

  void try_route(HostId from, HostId to) {
    ++tried_;
    try {
      platform_.route(from, to, route_);
    } catch (const InputError& error) {
      if (missing_++ == 0) first_missing_ = error.what();
      return;
    }
    hops_ += route_.hops().size();
    length_.add(static_cast<double>(route_.hops().size()));
    latency_.add(route_.latency());
    bandwidth_.add(bottleneck(route_));
  }

  const Platform& platform_;
  Route route_;
  std::uint64_t pairs_ = 0;
  std::uint64_t tried_ = 0;
  std::uint64_t hops_ = 0;
  std::uint64_t missing_ = 0;
  std::string first_missing_;
  Span length_;
  Span latency_;
  Span bandwidth_;
};

std::string loopback_note(const Platform& platform) {
  for (HostId id = 0; id < platform.host_count(); ++id) {
    if (!platform.loops_through_network(id)) continue;
    return fmt::format("note: host {} has no loopback, so ranks that share it talk through its network link\n",
                       platform.host(id).name());
  }
  return {};
}

std::string summary(const Setup& setup, const std::string& hostfile) {
  const Platform& platform = setup.platform;
  const RouteSurvey survey{platform};
  std::string text =
      fmt::format("{}: {}\n{}{}", setup.platform_name, platform.description(), inventory(platform), survey.text());
  if (!platform.settings().empty()) text += "Options\n";
  for (const Setting& setting : platform.settings()) text += fmt::format("  {}:{}\n", setting.key, setting.value);
  if (!hostfile.empty()) {
    std::vector<HostId> hosts = setup.placement;
    std::ranges::sort(hosts);
    const auto distinct = static_cast<std::size_t>(std::unique(hosts.begin(), hosts.end()) - hosts.begin());
    text += fmt::format("{}: {} on {}\n", hostfile, count_text(setup.placement.size(), "slot"),
                        count_text(distinct, "host"));
  }
  for (const std::string& note : setup.notes) text += fmt::format("note: {}\n", note);
  return text + loopback_note(platform) + survey.warning();
}

std::string route_text(const Platform& platform, const std::string& from, const std::string& to) {
  Route route;
  const HostId source = known_host(from, platform);
  platform.route(source, known_host(to, platform), route);
  std::string text =
      fmt::format("{} to {}: {}, latency {}, bottleneck {}\n", from, to, count_text(route.hops().size(), "link"),
                  duration_text(route.latency()), bottleneck_text(bottleneck(route)));
  std::size_t width = 0;
  for (const Hop& hop : route.hops()) width = std::max(width, platform.link_name(hop.link).size());
  for (const Hop& hop : route.hops()) {
    text += fmt::format("  {:<{}}  {}\n", platform.link_name(hop.link), width, link_text(*hop.spec));
  }
  if (route.extra_latency > 0) text += fmt::format("  plus {} by coordinates\n", duration_text(route.extra_latency));
  return text;
}

class PlatformCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.argument("FILE", session_.platform, "A platform in SimGrid's XML");
    flags.add("--from", "HOST", from_, "Print the route from this host...");
    flags.add("--to", "HOST", to_, "...to this one, instead of the summary");
    flags.add("-hostfile,-machinefile", "FILE", session_.hostfile, "Check this hostfile too");
  }

  int run() override {
    if (session_.platform.empty()) throw InputError{"the platform's file name is empty"};
    if (from_.empty() != to_.empty()) throw InputError{"a route needs both --from and --to"};
    const Setup setup = make_setup(session_, {}, 1);
    print_output(from_.empty() ? summary(setup, session_.hostfile) : route_text(setup.platform, from_, to_));
    return status_done;
  }

 private:
  SessionFlags session_;
  std::string from_;
  std::string to_;
};

}  // namespace

std::unique_ptr<Command> make_platform_command() { return std::make_unique<PlatformCommand>(); }

}  // namespace smpisim::cli
