// Records what a report draws, in bounded memory: in full while the run is small, and as aggregates from then on.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "smpisim/analysis/ledger.hpp"
#include "smpisim/analysis/path_history.hpp"
#include "smpisim/analysis/time_bins.hpp"
#include "smpisim/flow/machine.hpp"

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

  ActivityRecord(Machine& machine, RankId ranks)
      : group_shift{static_cast<unsigned>(std::bit_width((std::max(ranks, 1U) - 1) / most_groups))},
        groups{(ranks + group_size() - 1) >> group_shift},
        traffic(std::size_t{groups} * groups),
        link_use{std::clamp<std::size_t>(std::bit_floor(link_cells / machine.platform().link_count()), 8, 256)},
        machine_{machine},
        link_lanes_{machine.platform().link_count()} {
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

  void on_arrival(const Transfer& transfer, const Step& step, HostId from, HostId to) override {
    const RankId sender = transfer.send().owner->id();
    const RankId receiver = transfer.destination->id();
    Traffic& cell = traffic[(sender >> group_shift) * groups + (receiver >> group_shift)];
    cell.bytes += transfer.bytes;
    ++cell.messages;
    if (arrows.size() <= most_arrows) arrows.push_back({step.begin, step.end, sender, receiver});
    add_to_links(transfer.bytes, step, from, to);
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

  void add_to_links(std::size_t bytes, const Step& step, HostId from, HostId to) {
    Interconnect& network = machine_.network();
    const TransferTerms& terms = network.quote(from, to, bytes);
    for (const Hop& hop : network.route()) {
      const double bandwidth = network.bandwidth(*hop.spec);
      if (hop.spec->fatpipe || bandwidth <= 0) continue;
      const double seconds = terms.wire_bytes / terms.bandwidth_factor / bandwidth;
      link_use.add(lane_of(hop.link), step.begin + step.first, step.end, seconds);
    }
  }

  Machine& machine_;
  SparseArray<std::uint32_t> link_lanes_;  // plus one
};

}  // namespace smpisim::detail
