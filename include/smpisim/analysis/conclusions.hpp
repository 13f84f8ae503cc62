// From the records of a run to its Explanation: names are looked up, alike entries merged, and lists sorted.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <range/v3/algorithm/stable_sort.hpp>
#include <range/v3/range/conversion.hpp>
#include <range/v3/view/indices.hpp>
#include <range/v3/view/transform.hpp>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/analysis/explanation.hpp"
#include "smpisim/analysis/tracker.hpp"

namespace smpisim::detail {

inline constexpr std::size_t most_listed = 100;

/// Of equal weights, the earlier comes first.
template <class Item, class Weight>
void keep_heaviest(std::vector<Item>& items, Weight weight) {
  ranges::stable_sort(items, ranges::greater{}, weight);
  if (items.size() > most_listed) items.erase(items.begin() + most_listed, items.end());
}

/// By SiteId, with no figures yet.
inline std::vector<CallTime> name_sites(const World& world, const SiteTable& sites) {
  return ranges::views::indices(sites.size()) | ranges::views::transform([&](std::size_t id) {
           const Site& site = sites[static_cast<SiteId>(id)];
           return CallTime{.call = site.type->name, .line = line_text(world, site.where)};
         }) |
         ranges::to_vector;
}

/// Two sites have one name if the compiler made several calls of one line, or if `with_lines` is false.
inline std::vector<CallTime> merged(const std::vector<CallTime>& sites, bool with_lines) {
  std::vector<CallTime> sums;
  std::map<std::pair<std::string, std::string>, std::size_t> positions;
  for (const CallTime& site : sites) {
    if (site.count == 0 && site.parts.total() == 0) continue;
    const bool is_burst = site.call == code_before_call.name;
    CallTime name{.call = is_burst && (!with_lines || site.line.empty()) ? "measured code" : site.call,
                  .line = with_lines ? site.line : ""};
    const auto [entry, is_new] = positions.try_emplace({name.call, name.line}, sums.size());
    if (is_new) sums.push_back(std::move(name));
    CallTime& sum = sums[entry->second];
    sum.parts += site.parts;
    sum.count += site.count;
    sum.bytes += site.bytes;
  }
  keep_heaviest(sums, [](const CallTime& sum) { return sum.parts.total(); });
  return sums;
}

inline CriticalPath conclude_path(const World& world, Digest digest, std::vector<CallTime> sites) {
  CriticalPath path;
  std::map<LinkId, std::pair<double, double>> links;
  for (const auto& [subject, index, amount] : digest.weights) {
    const double seconds = std::max(amount, 0.0);  // rounding may leave a hair less than nothing
    switch (subject) {
      case Digest::Subject::site:
        sites[index / all_parts.size()].parts[all_parts[index % all_parts.size()]] += seconds;
        path.parts[all_parts[index % all_parts.size()]] += seconds;
        break;
      case Digest::Subject::link_transfer:
        links[index].first = seconds;
        break;
      case Digest::Subject::link_contention:
        links[index].second = seconds;
        break;
      case Digest::Subject::rank:
        path.computers.push_back({index, seconds});
        break;
      case Digest::Subject::window:
        path.window_bound = seconds;
        break;
      case Digest::Subject::messages:
        path.messages = static_cast<std::uint64_t>(amount);
        break;
    }
  }
  std::vector<std::pair<LinkId, std::pair<double, double>>> heaviest{links.begin(), links.end()};
  keep_heaviest(heaviest, [](const auto& link) { return link.second.first + link.second.second; });
  for (const auto& [id, seconds] : heaviest) {
    path.links.push_back({world.platform().link_name(id), seconds.first, seconds.second});
  }
  keep_heaviest(path.computers, [](const CriticalPath::Computer& rank) { return rank.seconds; });
  path.calls = merged(sites, false);
  path.lines = merged(sites, true);
  path.trail = std::move(digest.trail);
  path.sampled_every = digest.sampled_every;
  return path;
}

inline std::vector<TimeProfile::Algorithm> conclude_algorithms(const TimeAccounts& accounts,
                                                               const std::vector<CallTime>& sites) {
  std::vector<TimeProfile::Algorithm> algorithms;
  std::map<std::pair<std::string, std::string>, std::size_t> positions;
  for (std::size_t id = 0; id < sites.size(); ++id) {
    for (const TimeAccounts::Algorithm& used : accounts.by_site()[id].algorithms) {
      const auto [entry, is_new] = positions.try_emplace({sites[id].call, used.name}, algorithms.size());
      if (is_new) algorithms.push_back({sites[id].call, sites[id].line, used.name, 0, used.least_bytes, 0});
      TimeProfile::Algorithm& sum = algorithms[entry->second];
      if (sum.line != sites[id].line) sum.line.clear();
      sum.count += used.count;
      sum.least_bytes = std::min(sum.least_bytes, used.least_bytes);
      sum.most_bytes = std::max(sum.most_bytes, used.most_bytes);
    }
  }
  keep_heaviest(algorithms, [](const TimeProfile::Algorithm& algorithm) { return algorithm.count; });
  return algorithms;
}

inline TimeProfile conclude_profile(Findings& findings, std::vector<CallTime> sites) {
  TimeProfile profile;
  for (std::size_t id = 0; id < sites.size(); ++id) {
    const TimeAccounts::Account& account = findings.accounts.by_site()[id];
    sites[id].parts = account.parts;
    sites[id].count = account.count;
    sites[id].bytes = account.bytes;
    profile.parts += account.parts;
  }
  profile.core_sharing = findings.core_sharing;
  profile.ranks = std::move(findings.accounts.ranks());
  profile.calls = merged(sites, false);
  profile.lines = merged(sites, true);
  profile.algorithms = conclude_algorithms(findings.accounts, sites);
  profile.links = findings.links.busiest(most_listed);
  return profile;
}

inline Explanation conclude(const World& world, Tracker& tracker, const std::vector<CallTime>& sites, bool completed) {
  Explanation result;
  result.completed = completed;
  result.makespan = tracker.history[tracker.last_head()].end;
  result.messages = world.messages_sent();
  if (!completed) tracker.book_unfinished(result.makespan);
  result.path = conclude_path(world, tracker.history.finish(tracker.last_head()), sites);
  if (!result.path.trail.empty() && tracker.last_rank() != no_rank) {
    result.path.trail.push_back({result.makespan, tracker.last_rank()});
  }
  result.profile = conclude_profile(tracker, sites);
  if (const auto send = completed ? tracker.buffering.finding() : std::nullopt) {
    result.buffered_send = {send->rank,  send->destination,        send->tag,
                            send->bytes, sites[send->site].text(), send->cycle};
  }
  return result;
}

}  // namespace smpisim::detail
