// The figures of a report, as the JSON that its page draws.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "smpisim/analysis/activity.hpp"
#include "smpisim/analysis/explanation_text.hpp"
#include "smpisim/mpi/world.hpp"

namespace smpisim::detail {

class ReportData {
 public:
  using Json = nlohmann::json;

  ReportData(const Explanation& run, ActivityRecord& activity) : run_{run}, activity_{activity} {}

  [[nodiscard]] Json make(const World& world, const std::vector<CallTime>& sites) const {
    Json data;
    data["makespan"] = run_.makespan;
    data["ticks"] = ticks_in_run;
    data["completed"] = run_.completed;
    data["messages"] = run_.messages;
    data["ranks"] = run_.profile.ranks.size();
    data["groupSize"] = activity_.group_size();
    data["verdict"] = verdict(run_);
    data["warning"] = run_.buffered_send ? buffering_warning(*run_.buffered_send) : "";
    data["path"] = path();
    data["profile"] = profile();
    data["timeline"] = activity_.timeline ? binned_timeline() : exact_timeline(sites);
    data["arrows"] = arrows();
    data["traffic"] = traffic();
    data["links"] = links();
    data["counters"] = counters(world.counters());
    return data;
  }

 private:
  /// Times in long lists are whole numbers of ticks, which are short to write.
  static constexpr double ticks_in_run = 1e10;
  static constexpr std::size_t links_drawn = 16;
  static constexpr std::size_t counters_drawn = 32;
  /// In a binned timeline, a share from 0 to `levels` is the character that far after `first_level`.
  static constexpr double levels = 32;
  static constexpr char first_level = ']';

  [[nodiscard]] std::int64_t ticks(double seconds) const {
    return run_.makespan > 0 ? std::llround(std::min(seconds / run_.makespan, 1.0) * ticks_in_run) : 0;
  }

  /// The end of a name says most.
  static std::string cut(const std::string& name) {
    constexpr std::size_t longest = 80;
    return name.size() > longest ? "..." + name.substr(name.size() - longest) : name;
  }

  static Json calls(const std::vector<CallTime>& calls) {
    Json rows = Json::array();
    for (const CallTime& call : calls) {
      rows.push_back(Json::array({call.call, cut(call.line), call.parts.seconds, call.count, call.bytes}));
    }
    return rows;
  }

  [[nodiscard]] Json path() const {
    Json path;
    path["parts"] = run_.path.parts.seconds;
    path["messages"] = run_.path.messages;
    path["lines"] = calls(run_.path.lines);
    path["links"] = path["estimates"] = Json::array();
    for (const CriticalPath::Link& link : run_.path.links) {
      path["links"].push_back(Json::array({cut(link.name), link.transfer, link.contention}));
    }
    for (const auto& [change, gain] : estimates(run_.path)) path["estimates"].push_back(Json::array({change, gain}));
    std::vector<std::int64_t> trail;
    for (const PathPoint& point : run_.path.trail) trail.insert(trail.end(), {ticks(point.time), point.rank});
    path["trail"] = trail;
    path["sampledEvery"] = run_.path.sampled_every;
    return path;
  }

  [[nodiscard]] Json profile() const {
    Json profile;
    profile["parts"] = run_.profile.parts.seconds;
    profile["calls"] = calls(run_.profile.calls);
    profile["lines"] = calls(run_.profile.lines);
    std::vector<Breakdown> groups(activity_.groups);
    for (RankId rank = 0; rank < run_.profile.ranks.size(); ++rank) {
      groups[rank >> activity_.group_shift] += run_.profile.ranks[rank];
    }
    profile["groups"] = profile["algorithms"] = Json::array();
    for (const Breakdown& group : groups) profile["groups"].push_back(group.seconds);
    for (const TimeProfile::Algorithm& used : run_.profile.algorithms) {
      profile["algorithms"].push_back(
          Json::array({used.call, cut(used.line), used.name, size_range_text(used), used.count}));
    }
    const Imbalance load = imbalance(run_.profile);
    profile["imbalance"] = Json::array({load.busiest, load.most, load.mean});
    return profile;
  }

  /// For each rank, pairs of a length and of a site's number times the number of parts plus the part.
  [[nodiscard]] Json exact_timeline(const std::vector<CallTime>& sites) const {
    std::vector<std::vector<std::int64_t>> rows(run_.profile.ranks.size());
    std::vector<std::int64_t> ends(rows.size());
    for (const Interval& interval : activity_.intervals) {
      const std::int64_t end = ticks(interval.end);
      const auto code = static_cast<std::int64_t>(interval.site * all_parts.size()) + static_cast<int>(interval.part);
      rows[interval.rank].insert(rows[interval.rank].end(), {end - std::exchange(ends[interval.rank], end), code});
    }
    Json timeline;
    timeline["rows"] = rows;
    timeline["sites"] = Json::array();
    for (const CallTime& site : sites) timeline["sites"].push_back(cut(site.text()));
    return timeline;
  }

  /// For each group, a character for each bin and part.
  [[nodiscard]] Json binned_timeline() const {
    TimeBins& bins = *activity_.timeline;
    const std::size_t count = bins.cover(run_.makespan);
    Json timeline;
    timeline["width"] = bins.width();
    for (std::size_t group = 0; group < activity_.groups; ++group) {
      const std::size_t members =
          std::min<std::size_t>(activity_.group_size(), run_.profile.ranks.size() - group * activity_.group_size());
      std::string row;
      for (std::size_t bin = 0; bin < count; ++bin) {
        const double whole = length_of(bins, bin) * static_cast<double>(members);
        double sum = 0;
        long written = 0;  // rounding the running sum keeps the shares from exceeding the whole
        for (std::size_t part = 0; part < all_parts.size(); ++part) {
          sum += bins.lane(group * all_parts.size() + part)[bin];
          const long level = std::lround(std::min(sum / whole, 1.0) * levels);
          row += static_cast<char>(first_level + level - std::exchange(written, level));
        }
      }
      timeline["bins"].push_back(row);
    }
    return timeline;
  }

  /// The last bin is cut short by the end of the run.
  [[nodiscard]] double length_of(const TimeBins& bins, std::size_t bin) const {
    return std::min(bins.width(), run_.makespan - bins.width() * static_cast<double>(bin));
  }

  [[nodiscard]] Json arrows() const {
    std::vector<std::int64_t> numbers;
    if (activity_.arrows.size() > ActivityRecord::most_arrows || activity_.timeline) return numbers;
    for (const auto& [begin, end, from, to] : activity_.arrows) {
      numbers.insert(numbers.end(), {ticks(begin), ticks(end), from, to});
    }
    return numbers;
  }

  /// Triples of a cell's number, its bytes and its messages.
  [[nodiscard]] Json traffic() const {
    std::vector<std::uint64_t> numbers;
    for (std::size_t cell = 0; cell < activity_.traffic.size(); ++cell) {
      const auto [bytes, messages] = activity_.traffic[cell];
      if (messages > 0) numbers.insert(numbers.end(), {cell, bytes, messages});
    }
    return numbers;
  }

  [[nodiscard]] Json links() const {
    TimeBins& bins = activity_.link_use;
    const std::size_t count = bins.cover(run_.makespan);
    Json links;
    links["width"] = bins.width();
    links["rows"] = Json::array();
    for (const TimeProfile::Link& link : first_of(run_.profile.links, links_drawn)) {
      const std::size_t lane = activity_.lane_of(link.id);
      std::vector<long> percents;
      for (std::size_t bin = 0; bin < count; ++bin) {
        percents.push_back(std::lround(100 * std::min(bins.lane(lane)[bin] / length_of(bins, bin), 1.0)));
      }
      links["rows"].push_back(Json::array({cut(link.name), link.bytes, link.busy, percents}));
    }
    return links;
  }

  /// For each counter, its name and the sum of each group.
  [[nodiscard]] Json counters(const CounterTotals& totals) const {
    Json counters = Json::array();
    for (std::size_t event = 0; event < std::min(totals.names().size(), counters_drawn); ++event) {
      std::vector<double> sums(activity_.groups);
      for (RankId rank = 0; rank < run_.profile.ranks.size(); ++rank) {
        sums[rank >> activity_.group_shift] += static_cast<double>(totals.of(rank)[event]);
      }
      counters.push_back(Json::array({cut(totals.names()[event]), sums}));
    }
    return counters;
  }

  const Explanation& run_;
  ActivityRecord& activity_;
};

}  // namespace smpisim::detail
