// Fits the SMPI model to measurements of two ranks.
//
// A ping-pong takes os + latency + transfer + or, and an exchange ois + latency + sharing x transfer + or. The
// overheads come from the calls' own times; the factors then make the ping-pong right, and ois the exchange. What a
// collective takes beyond its simulated messages is its local cost. Each is kept to what its cause can account for;
// what is then left unexplained is for the verdict to report.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

#include "smpisim/study/experiments.hpp"
#include "smpisim/study/fitted_platform.hpp"
#include "smpisim/study/segment_fit.hpp"

namespace smpisim::detail {

class ModelFitter {
 public:
  ModelFitter(const Measurements& measurements, ExperimentBench& bench)
      : given_{measurements}, bench_{bench}, pingpong_{measurements.curve(Experiment::pingpong)} {}

  FittedPlatform fit() && {
    result_.origin = given_.library + (given_.host.empty() ? "" : " on " + given_.host);
    fit_thresholds();
    fit_overheads();
    fit_wire();
    fit_resends();
    fit_sharing();
    fit_exchange();
    fit_polls();
    fit_processor();
    choose_selector();
    fit_collectives();
    return std::move(result_);
  }

 private:
  using Curve = Measurements::Curve;
  static constexpr std::size_t envelope = NetworkConfig{}.envelope_bytes;
  static constexpr std::size_t most_segments = 4;     ///< of a table, on each side of the threshold
  static constexpr double most_cache_gain = 4;        ///< in bandwidth, over the largest messages
  static constexpr double slowest_local_byte = 2e-9;  ///< seconds to copy or to reduce one

  template <class Value>
  void set(std::string key, const Value& value, bool is_for_simgrid = true) {
    result_.options.push_back({std::move(key), fmt::to_string(value), is_for_simgrid});
  }
  static std::string number(double value) { return fmt::format("{:.6g}", value); }

  template <class Row>
  static std::string table_text(const SegmentTable& table, Row row) {
    std::vector<std::string> rows;
    for (const Segment& segment : table.segments()) rows.push_back(row(segment));
    return fmt::format("{}", fmt::join(rows, ";"));
  }

  void set_cost(std::string key, const SegmentTable& table, bool is_for_simgrid = true) {
    const auto row = [](const Segment& at) {
      return fmt::format("{}:{:.6g}:{:.6g}", at.threshold, at.constant, at.per_byte);
    };
    if (!table.empty()) set(std::move(key), table_text(table, row), is_for_simgrid);
  }

  /// Fits `point(bytes, seconds)` over the sizes of `curve`, on each side of the threshold apart. A size whose
  /// repeats disagree more than most counts for less.
  template <class Point>
  [[nodiscard]] SegmentTable fit_table(const Curve& curve, Point point, FitRules rules = {.may_fall = false}) const {
    rules.most_segments = most_segments;
    SegmentTable table;
    for (const bool is_small : {true, false}) {
      std::vector<FitPoint> points;
      std::vector<double> errors;
      for (const auto& [bytes, sample] : curve) {
        if ((bytes < given_.threshold) != is_small || sample.median <= 0) continue;
        points.push_back(point(bytes, sample.median));
        errors.push_back(sample.error());
      }
      rules.noise = std::clamp(quantile(errors, 0.5), 0.005, 0.02);
      for (std::size_t i = 0; i < points.size(); ++i) points[i].scale *= std::max(1.0, errors[i] / (2 * rules.noise));
      std::vector<Segment> segments = fit_segments(points, rules);
      if (!is_small && !segments.empty()) {
        segments.front().threshold = std::max<std::int64_t>(static_cast<std::int64_t>(given_.threshold) - 1, 0);
      }
      for (const Segment& segment : segments) table.insert(segment);
    }
    return table;
  }

  /// For a size that was left out, the next larger one stands in, or else the largest.
  static double median_near(const Curve& curve, std::size_t bytes) {
    if (curve.empty()) return infinity;
    const auto at = curve.lower_bound(bytes);
    return (at == curve.end() ? std::prev(at) : at)->second.median;
  }

  [[nodiscard]] double last_per_byte() const {
    const auto& [largest, slowest] = *pingpong_.rbegin();
    return slowest.median / static_cast<double>(largest + envelope);
  }
  [[nodiscard]] double least_per_byte() const { return last_per_byte() / most_cache_gain; }

  [[nodiscard]] Curve detached_pingpong() const { return {pingpong_.begin(), pingpong_.lower_bound(given_.threshold)}; }

  /// If even a late receive takes as long as the whole trip, the message had not left.
  void fit_thresholds() {
    eager_below_ = given_.threshold;
    const Curve receives = given_.curve(Experiment::recv);
    for (auto at = pingpong_.lower_bound(given_.threshold); at != pingpong_.begin();) {
      --at;
      if (receives.at(at->first).median < 0.9 * at->second.median) break;
      eager_below_ = at->first;
    }
    // One noisy size next to the threshold is no protocol.
    if (eager_below_ > given_.threshold / 2) eager_below_ = given_.threshold;
    set("smpi/async-small-thresh", eager_below_);
    set("smpi/send-is-detached-thresh", given_.threshold);
  }

  /// A lone call is cold, and may overlap the transfer. So no overhead is let exceed a message's time in a stream, nor
  /// the two of them its time in a ping-pong.
  void fit_overheads() {
    const Curve sends = given_.curve(Experiment::send);
    const Curve isends = given_.curve(Experiment::isend);
    const Curve receives = given_.curve(Experiment::recv);
    const Curve stream = given_.curve(Experiment::stream);
    send_ = fit_table(detached_pingpong(), [&](std::size_t bytes, double trip) {
      // A send that outlasts the trip has waited for an acknowledgement, which is no work of its own.
      const double own = (sends.at(bytes).median < 0.9 * trip ? sends : isends).at(bytes).median;
      return FitPoint{bytes, std::min({own, median_near(stream, bytes), 0.9 * trip}), trip};
    });
    // Nor may they leave a message less time on the wire than the smallest has.
    double least_wire = -1;
    receive_ = fit_table(detached_pingpong(), [&](std::size_t bytes, double trip) {
      const double own = bytes < eager_below_ ? receives.at(bytes).median : 0;
      const double rest = trip - send_.cost(bytes);
      const double overhead = std::min({own, median_near(stream, bytes), rest - 0.08 * trip});
      if (least_wire < 0) least_wire = rest - overhead;
      return FitPoint{bytes, std::min(overhead, rest - least_wire - least_per_byte() * static_cast<double>(bytes)),
                      trip};
    });
    set_cost("smpi/os", send_);
    set_cost("smpi/or", receive_);
  }

  [[nodiscard]] double paid(const SegmentTable& overhead, std::size_t bytes) const {
    return bytes < given_.threshold ? overhead.cost(bytes) : 0;
  }

  void fit_wire() {
    const auto on_wire = [&](std::size_t bytes, double trip) {
      return trip - paid(send_, bytes) - paid(receive_, bytes);
    };
    const auto& [smallest, quickest] = *pingpong_.begin();
    const double first_latency = std::max(on_wire(smallest, quickest.median), 0.05 * quickest.median);
    FitRules rules{.added_bytes = envelope,
                   .least_constant = first_latency / 2,
                   .least_slope = least_per_byte(),
                   .may_fall = false};
    // A handshake takes a few trips. Caches make the time of large messages uneven, but that is no latency, which
    // other flows could hide.
    rules.most_constant = std::min(16 * quickest.median, 64 * first_latency);
    if (const auto large = pingpong_.lower_bound(given_.threshold); large != pingpong_.end()) {
      rules.most_constant = std::clamp(1.5 * large->second.median, rules.least_constant, rules.most_constant);
    }
    const Curve stream = given_.curve(Experiment::stream);
    const auto point_at = [&](std::size_t bytes, double trip) {
      FitPoint point{bytes, on_wire(bytes, trip), trip, 16 * last_per_byte()};
      // A step between two small sizes is no bandwidth: no transfer outlasts its turn in a stream, noise apart.
      if (stream.contains(bytes)) {
        point.most_slope =
            std::min(point.most_slope, 1.1 * stream.at(bytes).median / static_cast<double>(bytes + envelope));
      }
      return point;
    };
    wire_ = fit_table(pingpong_, point_at, rules);
    result_.latency = wire_.segments().front().constant;
    result_.bandwidth = 1 / wire_.segments().back().per_byte;
    const auto set_factor = [&](const char* key, auto factor) {
      set(key, table_text(wire_, [&](const Segment& line) {
            const bool is_first = &line == wire_.segments().data();
            return fmt::format("{}:{:.6g}", is_first ? 0 : line.threshold + std::int64_t{envelope}, factor(line));
          }));
    };
    set_factor("smpi/lat-factor", [&](const Segment& line) { return line.constant / result_.latency; });
    set_factor("smpi/bw-factor", [&](const Segment& line) { return 1 / line.per_byte / result_.bandwidth; });
    // These describe TCP on a wide network. The factors hold whatever of it was measured.
    set("network/TCP-gamma", 0);
    set("network/crosstraffic", 0);
    set("network/weight-S", 0);
  }

  [[nodiscard]] const Segment& line_of(std::size_t bytes) const {
    const Segment* line = wire_.segments().data();
    for (const Segment& next : wire_.segments()) line = std::cmp_less(next.threshold, bytes) ? &next : line;
    return *line;
  }
  [[nodiscard]] double latency(std::size_t bytes) const { return line_of(bytes).constant; }
  [[nodiscard]] double transfer(std::size_t bytes) const {
    return line_of(bytes).per_byte * static_cast<double>(bytes + envelope);
  }

  /// The two directions share what all large sizes agree that they do. Where some repeats are far quicker than most,
  /// the others took turns, which is no limit of the host's.
  void fit_sharing() {
    std::vector<double> ratios;
    for (const auto& [bytes, sample] : given_.curve(Experiment::exchange)) {
      if (bytes < given_.threshold || transfer(bytes) <= latency(bytes)) continue;
      const double seconds = sample.quick < 0.8 * sample.median ? sample.quick : sample.median;
      ratios.push_back((seconds - latency(bytes)) / transfer(bytes));
    }
    const double sharing = std::min(quantile(ratios, 0.15), 2.0);
    if (sharing < 1.05) return;
    sharing_ = sharing;
    result_.two_way_bandwidth = 2 * result_.bandwidth / sharing;
  }

  /// The rest of an exchange goes to ois, as far as it can be the call's own work: a detached send copies its data,
  /// and a rendezvous only starts a handshake. Any more would slow every other use of MPI_Isend.
  void fit_exchange() {
    const Curve isends = given_.curve(Experiment::isend);
    const Curve exchange = given_.curve(Experiment::exchange);
    const Curve reexchange = given_.curve(Experiment::reexchange);
    const auto beyond_latency = [&](std::size_t bytes, double seconds) {
      return seconds - latency(bytes) - paid(receive_, bytes);
    };
    set_cost("smpi/ois", fit_table(exchange, [&](std::size_t bytes, double seconds) {
               double rest = beyond_latency(bytes, seconds) - sharing_ * transfer(bytes);
               if (const auto again = reexchange.find(bytes); again != reexchange.end()) {
                 // One overhead serves both kinds of exchange, with the same relative error.
                 const double unchanged = again->second.median;
                 const double other =
                     beyond_latency(bytes, unchanged) - sharing_ * transfer(bytes) / resend_.factor(bytes);
                 rest = std::lerp(other, rest, unchanged / (unchanged + seconds));
               }
               if (bytes >= given_.threshold)
                 return FitPoint{bytes, std::min(rest, latency(given_.threshold)), seconds, 0};
               const double most =
                   std::max(median_near(isends, bytes), send_.cost(bytes)) + pingpong_.begin()->second.median;
               return FitPoint{bytes, std::min(rest, most), seconds, slowest_local_byte};
             }));
  }

  void fit_resends() {
    const SegmentTable shares =
        fit_table(given_.curve(Experiment::resend),
                  [&](std::size_t bytes, double seconds) {
                    return FitPoint{bytes, (seconds - latency(bytes)) / transfer(bytes), seconds / transfer(bytes)};
                  },
                  {.has_slope = false, .may_fall = false});
    if (std::ranges::none_of(shares.segments(), [](const Segment& share) { return share.constant < 0.85; })) return;
    for (const Segment& share : shares.segments()) {
      resend_.insert({share.threshold, 1 / std::clamp(share.constant, 1 / most_cache_gain, 1.0)});
    }
    const auto row = [](const Segment& at) { return fmt::format("{}:{:.4g}", at.threshold, at.constant); };
    set("smpisim/resend-factor", table_text(resend_, row), false);
  }

  void fit_polls() {
    // A poll that took no time would never let the clock move.
    const auto cost = [&](Experiment call) { return number(std::max(given_.single(call).median, 1e-8)); };
    set("smpi/init", number(given_.single(Experiment::first).median));
    set("smpi/wtime", cost(Experiment::wtime));
    set("smpi/test", cost(Experiment::test));
    set("smpi/iprobe", cost(Experiment::iprobe));
    set("smpi/grow-injected-times", "no");
  }

  /// Two timings of one processor differ by noise, which would enter every prediction; so only a clear difference does.
  void fit_processor() {
    const Sample alone = given_.single(Experiment::alone);
    const Sample together = given_.single(Experiment::together);
    const Sample here = given_.single(Experiment::simulator_flop);
    if (alone.median > 0) {
      const double doubt = std::max(0.05, 3 * std::hypot(alone.error(), together.error()));
      result_.speed = 1 / (together.median > alone.median * (1 + doubt) ? together : alone).median;
    }
    const auto short_name = [](const std::string& host) { return host.substr(0, host.find('.')); };
    const bool is_elsewhere = short_name(given_.host) != short_name(given_.simulator_host) && here.median > 0;
    const double flop = (is_elsewhere ? here : alone).median;
    set("smpi/host-speed", number(flop > 0 ? 1 / flop : result_.speed) + "f");
  }

  /// Two ranks say nothing about which algorithm a library uses on many, so only its name chooses the selector.
  void choose_selector() {
    const auto names = [&](const char* word) { return given_.library.find(word) != std::string::npos; };
    if (names("Open MPI")) {
      set("smpi/coll-selector", "openmpi", false);
    } else if (names("MPICH") || names("MVAPICH") || names("Intel")) {
      set("smpi/coll-selector", "mpich");
    }
  }

  /// A local cost is a call's fixed work, and copying and reducing. It must not stand in for a wait on the network.
  void fit_collectives() {
    const Scenario messages_only = result_.scenario();
    for (const Experiment experiment : repeated_experiments) {
      if (!is_collective(experiment) || experiment == Experiment::bcast) continue;  // which does nothing but send
      const Curve curve = given_.curve(experiment);
      const auto point_at = [&](std::size_t bytes, double seconds) {
        const double most = curve.begin()->second.median + slowest_local_byte * static_cast<double>(bytes);
        const double rest = seconds - bench_.time(messages_only, experiment, bytes);
        return FitPoint{bytes, std::min(rest, most), seconds, slowest_local_byte};
      };
      // It may fall where the algorithm changes.
      set_cost(fmt::format("smpisim/{}-cost", name_of(experiment)), fit_table(curve, point_at, {.may_fall = true}),
               false);
    }
  }

  const Measurements& given_;
  ExperimentBench& bench_;
  Curve pingpong_;
  std::size_t eager_below_ = 0;
  double sharing_ = 1;  ///< how many times longer a transfer takes beside its opposite
  SegmentTable send_;
  SegmentTable receive_;
  SegmentTable resend_;
  SegmentTable wire_;  ///< the latency, and the seconds of each byte with the envelope
  FittedPlatform result_;
};

}  // namespace smpisim::detail
