// Records what a report draws, in bounded memory: in full while the run is small, and as aggregates from then on.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "smpisim/analysis/path_history.hpp"
#include "smpisim/analysis/time_accounts.hpp"
#include "smpisim/analysis/time_bins.hpp"
#include "smpisim/flow/interconnect.hpp"

namespace smpisim::detail {

class ActivityRecord final : public ActivityListener {
 public:
  static constexpr std::size_t most_intervals = 200'000;
  static constexpr std::size_t most_arrows = 20'000;
  static constexpr RankId most_groups = 256;
  static constexpr std::size_t timeline_cells = 1U << 18U;
  static constexpr std::size_t link_cells = 1U << 22U;

  struct Arrow {
    double begin;
    double end;
    RankId from;
    RankId to;
  };
  struct Traffic {
    std::uint64_t bytes = 0;
    std::uint64_t messages = 0;
  };

  ActivityRecord(const World& world, RankId ranks)
      : group_shift{static_cast<unsigned>(std::bit_width((std::max(ranks, 1U) - 1) / most_groups))},
        groups{(ranks + group_size() - 1) >> group_shift},
        traffic(std::size_t{groups} * groups),
        link_use{std::clamp<std::size_t>(std::bit_floor(link_cells / world.platform().link_count()), 8, 256)},
        network_{world.network()},
        link_lanes_{world.platform().link_count()} {
    if (ranks > most_intervals / 4) aggregate();
  }

  /// Consecutive ranks are drawn together, in groups of this many.
  [[nodiscard]] RankId group_size() const { return RankId{1} << group_shift; }

  /// The lane of `link_use` for a link that carried bytes.
  [[nodiscard]] std::size_t lane_of(LinkId link) {
    if (link_lanes_[link] == 0) link_lanes_[link] = static_cast<std::uint32_t>(link_use.add_lane() + 1);
    return link_lanes_[link] - 1;
  }

  void on_interval(const Interval& interval) override {
    if (timeline) return add_to_timeline(interval);
    intervals.push_back(interval);
    if (intervals.size() > most_intervals) aggregate();
  }

  void on_arrival(Transfer& transfer, const PathStep& step) override {
    const RankId sender = transfer.sender->id();
    const RankId receiver = transfer.destination->id();
    Traffic& cell = traffic[(sender >> group_shift) * groups + (receiver >> group_shift)];
    cell.bytes += transfer.bytes;
    ++cell.messages;
    if (arrows.size() <= most_arrows) arrows.push_back({step.begin, step.end, sender, receiver});
    add_to_links(transfer.path, step);
  }

  unsigned group_shift;
  RankId groups;
  std::vector<Interval> intervals;   ///< until there are too many
  std::optional<TimeBins> timeline;  ///< from then on: seconds, in a lane for each group and part
  std::vector<Arrow> arrows;         ///< one more than `most_arrows` means that some are missing
  std::vector<Traffic> traffic;      ///< by the sender's group, then the receiver's
  TimeBins link_use;                 ///< seconds at full bandwidth, as if each transfer kept an even rate

 private:
  void aggregate() {
    timeline.emplace(std::min<std::size_t>(std::bit_floor(timeline_cells / groups), 16'384), groups * all_parts.size());
    for (const Interval& interval : std::exchange(intervals, {})) add_to_timeline(interval);
  }

  void add_to_timeline(const Interval& interval) {
    const std::size_t lane =
        (interval.rank >> group_shift) * all_parts.size() + static_cast<std::size_t>(interval.part);
    timeline->add(lane, interval.begin, interval.end, interval.end - interval.begin);
  }

  void add_to_links(const TransferPath& path, const PathStep& step) {
    const TransferTerms& terms = path.terms;
    for (const Hop& hop : path.route) {
      const double bandwidth = network_.bandwidth(*hop.spec);
      if (hop.spec->fatpipe || bandwidth <= 0) continue;
      const double seconds = terms.wire_bytes / terms.bandwidth_factor / bandwidth;
      link_use.add(lane_of(hop.link), step.begin + step.fixed, step.end, seconds);
    }
  }

  const Interconnect& network_;
  SparseArray<std::uint32_t> link_lanes_;  // plus one
};

}  // namespace smpisim::detail
