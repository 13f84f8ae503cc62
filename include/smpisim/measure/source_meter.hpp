// The Meter of one counter policy. The source runs all the time, and each rank is credited with what it counts during
// that rank's bursts, less what it counts in an empty one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "smpisim/config/compute_config.hpp"
#include "smpisim/measure/burst_clock.hpp"
#include "smpisim/measure/counter_source.hpp"
#include "smpisim/measure/counter_totals.hpp"
#include "smpisim/measure/meter.hpp"
#include "smpisim/measure/overhead.hpp"
#include "smpisim/measure/pricing.hpp"

namespace smpisim {

template <CounterSource Source, class Clocks = detail::SystemClocks>
class SourceMeter final : public Meter {
 public:
  /// Throws InputError if `config` weighs an event that the source does not count.
  SourceMeter(Source source, const ComputeConfig& config, const Pricing& pricing, CounterTotals& totals)
      : source_{std::move(source)},
        pricing_{pricing},
        totals_{totals},
        is_timed_{config.charge == Charge::timed},
        given_overhead_{config.burst_overhead} {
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
    is_calibrated_ = false;
    return add_column(name);
  }

  void start(std::uint32_t rank) override {
    rank_ = rank;
    is_open_ = true;
    if (!is_held_) begin();
  }

  void pause(std::uint32_t /*rank*/) override {
    if (is_open_ && !is_held_) end();
    is_open_ = false;
  }

  double stop(std::uint32_t rank, Location after, Location before) override {
    pause(rank);
    const double work = pricing_.adjusted(take_work(), after, before);
    return is_timed_ ? pricing_.flops_of(work) : work;
  }

  double take_work() override { return std::exchange(work_, 0); }
  void set_work(double work) override { work_ = work; }

  double hold() override {
    const double seconds = is_open_ && !is_held_ ? end() : 0;
    is_held_ = true;
    return seconds;
  }

  void release() override {
    is_held_ = false;
    if (is_open_) begin();
  }

  void set_empty_call(void (*call)()) override {
    empty_call_ = call;
    is_calibrated_ = false;
  }

 private:
  using Charge = ComputeConfig::Charge;
  static constexpr bool counts = !std::is_same_v<Source, NoCounters>;

  struct Column {
    std::size_t index;
    double flops;
    std::int64_t overhead = 0;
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

  // The clock is innermost, because reading counters takes far longer than reading it.
  void begin() {
    if (!is_calibrated_) [[unlikely]] {
      calibrate();
    }
    if constexpr (counts) {
      if (!columns_.empty()) source_.read(at_start_);
    }
    if (is_timed_) clock_.start();
  }

  /// Returns the seconds that it has added to the burst.
  double end() {
    const double elapsed = is_timed_ ? clock_.stop() : 0;
    if constexpr (counts) {
      if (!columns_.empty()) source_.read(at_stop_);
    }
    if (is_calibrating_) [[unlikely]] {
      note_empty_burst(elapsed);
      return 0;
    }
    const double seconds = std::max(elapsed - overhead_, 0.0);
    work_ += seconds;
    if constexpr (counts) credit();
    return seconds;
  }

  void credit() {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      std::int64_t count = at_stop_[i] - at_start_[i];
      count -= std::clamp(count, std::int64_t{0}, columns_[i].overhead);
      totals_.of(rank_)[columns_[i].index] += count;
      work_ += columns_[i].flops * static_cast<double>(std::max(count, std::int64_t{0}));
    }
  }

  /// Measures empty bursts. It waits for the first real one, because only then is the source sure to be running.
  [[gnu::noinline]] void calibrate() {
    constexpr int bursts = 256;
    is_calibrated_ = is_calibrating_ = true;
    for (Column& column : columns_) column.overhead = std::numeric_limits<std::int64_t>::max();
    Meter* const volatile self = this;  // called as others call it, and not inlined
    self->release();
    for (int burst = 0; burst < bursts; ++burst) {
      if (empty_call_ != nullptr) {
        empty_call_();
      } else {
        self->hold();
        self->release();
      }
    }
    is_calibrating_ = false;
    overhead_ = given_overhead_.value_or(detail::typical_of(std::exchange(empty_seconds_, {})));
  }

  [[gnu::noinline]] void note_empty_burst(double seconds) {
    empty_seconds_.push_back(seconds);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      columns_[i].overhead = std::clamp(at_stop_[i] - at_start_[i], std::int64_t{0}, columns_[i].overhead);
    }
  }

  Source source_;
  const Pricing& pricing_;
  CounterTotals& totals_;
  bool is_timed_;
  bool is_open_ = false;
  bool is_calibrated_ = false;
  bool is_calibrating_ = false;
  std::uint32_t rank_ = 0;
  std::optional<double> given_overhead_;
  double overhead_ = 0;
  std::vector<double> empty_seconds_;
  void (*empty_call_)() = nullptr;
  double work_ = 0;
  BurstClock<Clocks> clock_;
  std::vector<Column> columns_;
  std::vector<std::int64_t> at_start_;
  std::vector<std::int64_t> at_stop_;
};

}  // namespace smpisim
