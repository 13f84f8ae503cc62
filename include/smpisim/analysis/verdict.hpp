// Says in plain sentences what bounds a run, and what a better machine might gain.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/analysis/explanation.hpp"
#include "smpisim/io/quantities.hpp"

namespace smpisim {

/// It holds while the critical path stays the same one, so the real gain may be smaller.
struct Estimate {
  std::string_view change;
  double gain;  ///< seconds
};

inline std::array<Estimate, 3> estimates(const CriticalPath& path) {
  const Breakdown& parts = path.parts;
  // A TCP window lets through its size in each round trip, so those transfers gain from latency and not bandwidth.
  return {
      {{"half the latency", (parts[Part::latency] + path.window_bound) / 2},
       {"twice the bandwidth", std::max(0.0, parts[Part::transfer] + parts[Part::contention] - path.window_bound) / 2},
       {"twice the speed", parts[Part::compute] / 2}}};
}

/// How unevenly the ranks compute.
struct Imbalance {
  RankId busiest = 0;
  double most = 0;
  double mean = 0;
};

inline Imbalance imbalance(const TimeProfile& profile) {
  Imbalance result;
  for (RankId rank = 0; rank < profile.ranks.size(); ++rank) {
    const double seconds = profile.ranks[rank][Part::compute];
    result.mean += seconds / static_cast<double>(profile.ranks.size());
    if (seconds <= result.most) continue;
    result.most = seconds;
    result.busiest = rank;
  }
  return result;
}

namespace detail {

inline std::string_view phrase_for(Part part) {
  constexpr std::array phrases{"computation", "sleeping",           "waiting",       "latency",
                               "bandwidth",   "network contention", "call overhead", "polling"};
  return phrases[static_cast<std::size_t>(part)];
}

inline std::string bound_sentence(const Explanation& run) {
  Breakdown parts = run.path.parts;
  const Part first = parts.largest();
  std::string text = fmt::format("{} by {}, which is {} of its critical path",
                                 parts[first] > run.makespan / 2 ? "The run is bound" : "The run is held back most",
                                 phrase_for(first), share_text(parts[first], run.makespan));
  parts[first] = 0;
  if (const Part second = parts.largest(); parts[second] >= run.makespan / 20) {
    text += fmt::format("; {} is another {}", phrase_for(second), share_text(parts[second], run.makespan));
  }
  return text + '.';
}

/// The line that weighs most on a part, or the kind of call if no line stands out, as in a replayed trace.
inline std::string source_of(const CriticalPath& path, Part part) {
  const auto weight = [part](const CallTime& call) { return call.parts[part]; };
  const CallTime& line = *std::ranges::max_element(path.lines, {}, weight);
  const CallTime& source = part == Part::compute || weight(line) > path.parts[part] / 5
                               ? line
                               : *std::ranges::max_element(path.calls, {}, weight);
  return fmt::format("{} comes from {}", share_text(weight(source), path.parts[part]), source.text());
}

inline std::string place_sentence(const Explanation& run) {
  const CriticalPath& path = run.path;
  const Part bound = path.parts.largest();
  const std::string text =
      fmt::format("Of the {} on the path, {}", bound == Part::transfer ? "transfer time" : phrase_for(bound),
                  source_of(path, bound));
  if (bound == Part::compute && !path.computers.empty() && run.profile.ranks.size() > 1) {
    const auto [rank, seconds] = path.computers.front();
    return fmt::format("{}, and rank {} does {}.", text, rank, share_text(seconds, path.parts[bound]));
  }
  if (bound == Part::latency)
    return fmt::format("{}; the path is a chain of {}.", text, count_text(path.messages, "message"));
  if (bound == Part::polling) return text + "; smpi/test and smpi/iprobe set what each poll costs.";
  if (bound == Part::transfer && path.window_bound > path.parts[bound] / 2) {
    return text + ", and the TCP window (network/TCP-gamma) sets the rate.";
  }
  if ((bound == Part::transfer || bound == Part::contention) && !path.links.empty()) {
    const auto seconds = bound == Part::transfer ? &CriticalPath::Link::transfer : &CriticalPath::Link::contention;
    const CriticalPath::Link& link = *std::ranges::max_element(path.links, {}, seconds);
    return fmt::format("{}, and {} is spent on link {}.", text, share_text(link.*seconds, path.parts[bound]),
                       link.name);
  }
  return text + '.';
}

/// Empty if the ranks neither wait nor share cores to speak of.
inline std::string balance_sentence(const Explanation& run) {
  const TimeProfile& profile = run.profile;
  if (profile.core_sharing > profile.parts.total() / 20) {
    return fmt::format("Ranks share cores, which accounts for {} of their computing time.",
                       share_text(profile.core_sharing, profile.parts[Part::compute]));
  }
  if (profile.parts[Part::waiting] < profile.parts.total() / 20 || profile.ranks.size() < 2) return "";
  const std::string text = fmt::format("Ranks spend {} of their time waiting for a late partner",
                                       share_text(profile.parts[Part::waiting], profile.parts.total()));
  const Imbalance load = imbalance(profile);
  if (load.most < 1.05 * load.mean || load.most - load.mean < run.makespan / 20) return text + '.';
  return fmt::format("{}, and the work is uneven: rank {} computes {:.3g} times as long as the average.", text,
                     load.busiest, load.most / load.mean);
}

inline std::string estimate_sentence(const Explanation& run) {
  auto gains = estimates(run.path);
  std::ranges::sort(gains, std::ranges::greater{}, &Estimate::gain);
  const auto share = [&](std::size_t i) { return share_text(gains[i].gain, run.makespan); };
  return fmt::format("As a first-order estimate, {} would save {} of the run, {} {} and {} {}.", gains[0].change,
                     share(0), gains[1].change, share(1), gains[2].change, share(2));
}

}  // namespace detail

/// Three or four sentences for a run that finished and took time.
inline std::vector<std::string> verdict(const Explanation& run) {
  if (!run.completed) return {fmt::format("The run did not finish: it stopped at {}.", duration_text(run.makespan))};
  if (run.path.lines.empty()) return {"The run takes no simulated time."};
  std::vector<std::string> sentences{detail::bound_sentence(run), detail::place_sentence(run),
                                     detail::balance_sentence(run), detail::estimate_sentence(run)};
  std::erase(sentences, "");
  return sentences;
}

inline std::string buffering_warning(const BufferedSend& send) {
  const std::string fate = send.cycle == 0 ? "is never received"
                           : send.cycle == 1
                               ? "would wait for that same rank to receive it"
                               : fmt::format("would close a cycle of {} ranks that wait for one another", send.cycle);
  return fmt::format(
      "the program finished only because its sends were buffered, which MPI does not promise: rank {}'s {} ({} to rank "
      "{}, tag {}) {}; --cfg=smpi/send-is-detached-thresh:0 shows the deadlock",
      send.rank, send.call, count_text(send.bytes, "byte"), send.destination, send.tag, fate);
}

}  // namespace smpisim
