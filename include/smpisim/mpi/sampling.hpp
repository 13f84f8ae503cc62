// Runs only a few iterations of a loop, measures them, and charges the rank for all. What the loop computes is
// then garbage, and its counters show only the iterations that ran.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "smpisim/measure/burst_clock.hpp"
#include "smpisim/measure/sample_statistics.hpp"
#include "smpisim/mpi/unmeasured.hpp"
#include "smpisim/p2p/message_layer.hpp"

namespace smpisim {

/// Statistics belong to a source line and a tag, and last from one visit of the loop to the next.
struct SampleRule {
  std::int64_t limit = 10;  ///< the most iterations to run
  double threshold = -1;    ///< enough have run once the mean's relative error is below this
  bool is_global = false;   ///< whether all ranks share the statistics, so that a later one may run no iteration
  std::string_view tag{};
};

namespace detail {

struct Samples {
  using ByRank = std::unordered_map<std::uint32_t, SampleStatistics>;

  SampleStatistics& of(Location where, std::string_view tag, std::uint32_t rank) {
    auto site = sites.find(std::tuple{where.line(), std::string_view{where.file()}, tag});
    if (site == sites.end()) site = sites.try_emplace({where.line(), where.file(), std::string{tag}}).first;
    return site->second[rank];
  }

  std::map<std::tuple<std::uint32_t, std::string, std::string>, ByRank, std::less<>> sites;
  BurstClock<> clock;  ///< for when the meter does not weigh bursts
};

}  // namespace detail

/// One visit of a sampled loop: call `step` before each iteration. The loop's estimate joins the burst when this is
/// destroyed, and is charged at the rank's next call. Until then a call is a UsageError. Loops may be nested.
class Sampler {
 public:
  Sampler(Rank& rank, const SampleRule& rule, Location where = Location::current())
      : rank_{rank},
        boundary_{detail::endpoint_of(rank).boundary()},
        burst_{boundary_.environment().burst},
        limit_{std::max<std::int64_t>(rule.limit, 1)},
        threshold_{rule.threshold},
        spreads_{rank.simulation().config().spread_samples},
        uses_meter_{boundary_.is_in_burst() &&
                    rank.simulation().config().compute.charge != ComputeConfig::Charge::declared} {
    const Unmeasured unmeasured{rank_};
    samples_ = &detail::message_layer_of(rank.simulation()).shared<detail::Samples>();
    is_nested_ = burst_.sampled_loops++ > 0;
    if (!is_nested_) burst_.sampled_loop = where;
    work_before_ = uses_meter_ || is_nested_ ? take_work() : std::exchange(burst_.sampled_seconds, 0);
    statistics_ = &samples_->of(where, rule.tag, rule.is_global ? UINT32_MAX : rank.id());
    boundary_.environment().is_watched = true;
    restart_clock();
  }
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;

  ~Sampler() {
    const Unmeasured unmeasured{rank_};
    end_iteration();
    const double estimate = statistics_->mean() * static_cast<double>(charged_iterations_);
    --burst_.sampled_loops;
    if (uses_meter_) {
      boundary_.environment().meter->set_work(work_before_ + estimate);
    } else if (is_nested_ || boundary_.is_measured()) {
      burst_.sampled_seconds = work_before_ + estimate;
    }
    restart_clock();
  }

  /// What to do with the next of the loop's `iterations`: at 1 run it; at 0 leave the loop, which is charged in full;
  /// and else skip one fewer than that many and ask again. A loop that is left in another way is charged as far as it
  /// came.
  std::uint64_t step(std::uint64_t iterations) {
    const Unmeasured unmeasured{rank_};
    end_iteration();
    std::uint64_t skipped = 0;
    if (!std::exchange(has_skipped_, false)) {
      stretch_ = next_stretch(iterations - std::min(covered_, iterations));
      if (stretch_ != 0) skipped = covered_ + stretch_ / 2 - charged_iterations_;
      covered_ += stretch_;
    }
    has_skipped_ = skipped != 0;
    is_in_iteration_ = stretch_ != 0 && !has_skipped_;
    charged_iterations_ = stretch_ == 0 ? iterations : charged_iterations_ + std::max<std::uint64_t>(skipped, 1);
    restart_clock();
    return stretch_ == 0 ? 0 : skipped + 1;
  }

 private:
  /// For how many of the `remaining` iterations the next sample stands, being the middle one of them; 0 for no sample.
  /// The first iterations of a loop say nothing of a trend, even if they agree, so they get only half of the samples.
  std::uint64_t next_stretch(std::uint64_t remaining) {
    if (remaining == 0) return 0;
    const bool wants_more = statistics_->wants_more(limit_, threshold_);
    const std::int64_t taken = statistics_->count();
    if (wants_more && (!spreads_ || taken < limit_ / 2)) return 1;
    auto samples = static_cast<std::uint64_t>(limit_ - std::min(taken, limit_));
    if (!wants_more) {
      samples = spreads_ && covered_ != 0 ? std::min(samples, checks_left_) : 0;
      if (samples == 0) return 0;
      --checks_left_;  // the last one stands for all that remains
    }
    return (remaining - 1) / samples + 1;
  }

  /// Since the last time, with the estimates of any loops within.
  double take_work() {
    if (uses_meter_) return boundary_.environment().meter->take_work();
    return samples_->clock.stop() + std::exchange(burst_.sampled_seconds, 0);
  }

  void end_iteration() {
    const double work = take_work();
    if (std::exchange(is_in_iteration_, false)) statistics_->add(work, stretch_);
  }

  void restart_clock() {
    if (!uses_meter_) samples_->clock.start();
  }

  Rank& rank_;
  detail::CallBoundary& boundary_;
  detail::OpenBurst& burst_;
  std::int64_t limit_;
  double threshold_;
  bool spreads_;
  bool uses_meter_;
  bool is_nested_ = false;
  bool is_in_iteration_ = false;
  bool has_skipped_ = false;
  std::uint64_t checks_left_ = 3;         ///< samples for the rest of the loop, once the threshold is met
  std::uint64_t charged_iterations_ = 0;  ///< those that have begun or been skipped
  std::uint64_t covered_ = 0;             ///< those that this visit's samples stand for
  std::uint64_t stretch_ = 1;             ///< those that the latest one does
  double work_before_ = 0;
  detail::Samples* samples_ = nullptr;
  SampleStatistics* statistics_ = nullptr;
};

/// `for (std::size_t i : sampled(self, n, {.limit = 20, .threshold = 0.01}))` stands for a loop from 0 to n - 1.
class SampledLoop {
 public:
  struct Iterator {
    std::size_t operator*() const { return loop->index_; }
    void operator++() const { ++loop->index_; }
    bool operator!=(std::default_sentinel_t /*end*/) const { return loop->advance(); }

    SampledLoop* loop;
  };

  SampledLoop(Rank& rank, std::size_t iterations, const SampleRule& rule, Location where)
      : iterations_{iterations}, sampler_{rank, rule, where} {}

  Iterator begin() { return {this}; }
  static std::default_sentinel_t end() { return {}; }

 private:
  bool advance() {
    std::uint64_t step = sampler_.step(iterations_);
    for (; step > 1; step = sampler_.step(iterations_)) index_ += step - 1;
    return step == 1;
  }

  std::size_t index_ = 0;
  std::size_t iterations_;
  Sampler sampler_;
};

[[nodiscard]] inline SampledLoop sampled(Rank& rank, std::size_t iterations, const SampleRule& rule = {},
                                         Location where = Location::current()) {
  return {rank, iterations, rule, where};
}

}  // namespace smpisim
