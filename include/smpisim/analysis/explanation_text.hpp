// An Explanation as text for a terminal.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/analysis/verdict.hpp"

namespace smpisim {

namespace detail {

inline constexpr std::size_t rows_shown = 5;

template <class Item>
std::span<const Item> first_of(const std::vector<Item>& items, std::size_t count = rows_shown) {
  return {items.data(), std::min(count, items.size())};
}

/// "latency 61%, transfer 39%", leaving out the parts below 1%.
inline std::string mix_text(Breakdown parts) {
  const double total = parts.total();
  std::vector<std::string> shares;
  for (Part part = parts.largest(); parts[part] > total / 100; part = parts.largest()) {
    shares.push_back(fmt::format("{} {}", name_of(part), share_text(parts[part], total)));
    parts[part] = 0;
  }
  return fmt::format("{}", fmt::join(shares, ", "));
}

inline void add_row(std::string& text, double seconds, double whole, std::string_view what) {
  fmt::format_to(std::back_inserter(text), "  {:>10} {:>6}  {}\n", duration_text(seconds), share_text(seconds, whole),
                 what);
}

inline void add_parts(std::string& text, const Breakdown& parts, double divisor) {
  for (const Part part : all_parts) {
    const std::string_view name = part == Part::waiting ? "waiting for a late partner" : name_of(part);
    if (parts[part] > 0) add_row(text, parts[part] / divisor, parts.total() / divisor, name);
  }
}

inline void add_calls(std::string& text, std::string_view heading, const std::vector<CallTime>& calls, double whole,
                      double divisor) {
  text += heading;
  for (const CallTime& call : first_of(calls)) {
    if (call.parts.total() == 0) break;
    const bool only_computes = call.parts[Part::compute] == call.parts.total();
    add_row(text, call.parts.total() / divisor, whole / divisor,
            only_computes ? call.text() : fmt::format("{} ({})", call.text(), mix_text(call.parts)));
  }
}

inline void add_path(std::string& text, const Explanation& run) {
  text += fmt::format("\nCritical path: {}, through {}\n", duration_text(run.makespan),
                      count_text(run.path.messages, "message"));
  add_parts(text, run.path.parts, 1);
  add_calls(text, "Lines that weigh most on it\n", run.path.lines, run.makespan, 1);
  if (!run.path.links.empty()) text += "Links that weigh most on it\n";
  for (const CriticalPath::Link& link : first_of(run.path.links, 3)) {
    Breakdown parts;
    parts[Part::transfer] = link.transfer;
    parts[Part::contention] = link.contention;
    add_row(text, parts.total(), run.makespan, fmt::format("{} ({})", link.name, mix_text(parts)));
  }
  text += "Estimated gains, if the path stays the same ('smpisim compare' simulates them)\n";
  for (const Estimate& estimate : estimates(run.path)) add_row(text, estimate.gain, run.makespan, estimate.change);
}

inline std::string size_range_text(const TimeProfile::Algorithm& algorithm) {
  const std::string most = size_text(static_cast<double>(algorithm.most_bytes));
  return algorithm.least_bytes == algorithm.most_bytes
             ? most
             : size_text(static_cast<double>(algorithm.least_bytes)) + " to " + most;
}

inline void add_profile(std::string& text, const Explanation& run) {
  const TimeProfile& profile = run.profile;
  const auto ranks = static_cast<double>(profile.ranks.size());
  text += "\nProfile: the time of the average rank\n";
  add_parts(text, profile.parts, ranks);
  add_calls(text, "By call\n", profile.calls, profile.parts.total(), ranks);
  if (std::ranges::any_of(profile.lines, [](const CallTime& call) { return !call.line.empty(); })) {
    add_calls(text, "By line\n", profile.lines, profile.parts.total(), ranks);
  }
  if (const Imbalance load = imbalance(profile); load.most > 0 && ranks > 1) {
    text += fmt::format("Imbalance: rank {} computes longest, {}, which is {:.3g} times the average\n", load.busiest,
                        duration_text(load.most), load.most / load.mean);
  }
  if (!profile.algorithms.empty()) text += "Collective algorithms\n";
  for (const TimeProfile::Algorithm& algorithm : first_of(profile.algorithms, 2 * rows_shown)) {
    text += fmt::format("  {}: {} ({})\n", CallTime{algorithm.call, algorithm.line}.text(), algorithm.name,
                        size_range_text(algorithm));
  }
  if (!profile.links.empty()) text += "Busiest links, as time at full bandwidth\n";
  for (const TimeProfile::Link& link : first_of(profile.links, 3)) {
    add_row(text, link.busy, run.makespan, fmt::format("{} ({})", link.name, size_text(link.bytes)));
  }
}

}  // namespace detail

/// The verdict, the critical path and the profile. The warning of `buffered_send` is not part of it.
inline std::string explanation_text(const Explanation& run) {
  std::string text = fmt::format("{}\n", fmt::join(verdict(run), "\n"));
  if (run.path.lines.empty()) return text;
  detail::add_path(text, run);
  if (run.profile.parts.total() > 0) detail::add_profile(text, run);
  return text;
}

}  // namespace smpisim
