// The Meter of one counter policy. The source runs all the time, and each rank is credited with what it counts during
// that rank's bursts.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "smpisim/config/compute_config.hpp"
#include "smpisim/measure/burst_clock.hpp"
#include "smpisim/measure/counter_source.hpp"
#include "smpisim/measure/counter_totals.hpp"
#include "smpisim/measure/meter.hpp"
#include "smpisim/measure/pricing.hpp"

namespace smpisim {

template <CounterSource Source>
class SourceMeter final : public Meter {
 public:
  /// Throws InputError if `config` weighs an event that the source does not count.
  SourceMeter(Source source, const ComputeConfig& config, const Pricing& pricing, CounterTotals& totals)
      : source_{std::move(source)},
        pricing_{pricing},
        totals_{totals},
        is_timed_{config.charge == Charge::timed},
        burst_overhead_{config.burst_overhead} {
    if constexpr (counts) {
      for (const auto& name : source_.names()) add_column(std::string{name});
    }
    if (config.charge == Charge::counted) weigh(config.weights);
  }

  [[nodiscard]] Source& source() { return source_; }
  [[nodiscard]] bool is_needed() const { return is_timed_ || !columns_.empty(); }

  /// While no burst is being measured: counts one more event, and returns its index among the totals.
  std::size_t add_event(const std::string& name) {
    source_.add_event(name);
    return add_column(name);
  }

  // The clock is innermost, because reading counters takes far longer than reading it.
  void start(std::uint32_t /*rank*/) override {
    if constexpr (counts) {
      if (!columns_.empty()) source_.read(at_start_);
    }
    if (is_timed_) clock_.start();
  }

  void pause([[maybe_unused]] std::uint32_t rank) override {
    if (is_timed_) work_ += std::max(clock_.stop() - burst_overhead_, 0.0);
    if constexpr (counts) {
      if (!columns_.empty()) credit(rank);
    }
  }

  double stop(std::uint32_t rank, Location after, Location before) override {
    pause(rank);
    const double work = pricing_.adjusted(take_work(), after, before);
    return is_timed_ ? pricing_.flops_of(work) : work;
  }

  double take_work() override { return std::exchange(work_, 0); }
  void set_work(double work) override { work_ = work; }

 private:
  using Charge = ComputeConfig::Charge;
  static constexpr bool counts = !std::is_same_v<Source, NoCounters>;

  struct Column {
    std::size_t index;
    double flops;
  };

  std::size_t add_column(const std::string& name) {
    if (std::find(totals_.names().begin(), totals_.names().end(), name) != totals_.names().end()) {
      throw_input_error("the event '", name, "' is named twice");
    }
    columns_.push_back({totals_.add_event(name), 0});
    at_start_.push_back(0);
    at_stop_.push_back(0);
    return columns_.back().index;
  }

  void weigh(const std::vector<WeightedEvent>& weights) {
    if constexpr (counts) {
      if (weights.empty()) throw InputError{"counted computation needs at least one event"};
      for (const auto& [event, flops] : weights) {
        if (!(flops >= 0 && flops < std::numeric_limits<double>::infinity())) {
          throw_input_error("the event '", event, "' cannot be worth ", flops, " flops");
        }
        columns_[totals_.index_of(event)].flops += flops;
      }
    } else {
      throw InputError{"counted computation needs counters: give the Simulation PapiCounters or another source"};
    }
  }

  void credit(std::uint32_t rank) {
    source_.read(at_stop_);
    const std::span<std::int64_t> totals = totals_.of(rank);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const std::int64_t count = at_stop_[i] - at_start_[i];
      totals[columns_[i].index] += count;
      work_ += columns_[i].flops * static_cast<double>(std::max(count, std::int64_t{0}));
    }
  }

  Source source_;
  const Pricing& pricing_;
  CounterTotals& totals_;
  bool is_timed_;
  double burst_overhead_;
  double work_ = 0;
  BurstClock<> clock_;
  std::vector<Column> columns_;
  std::vector<std::int64_t> at_start_;
  std::vector<std::int64_t> at_stop_;
};

}  // namespace smpisim
