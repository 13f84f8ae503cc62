// Runs only the first iterations of a loop, measures them, and charges the rank for all. What the loop computes is
// then garbage, and its counters show only the iterations that ran.
#pragma once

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

/// One visit of a sampled loop: call `next` before each iteration. The loop's estimate joins the burst when this is
/// destroyed, and is charged at the rank's next call. Until then a call is a UsageError. Loops may be nested.
class Sampler {
 public:
  Sampler(Rank& rank, const SampleRule& rule, Location where = Location::current())
      : rank_{rank},
        boundary_{detail::endpoint_of(rank).boundary()},
        burst_{boundary_.environment().burst},
        limit_{rule.limit},
        threshold_{rule.threshold},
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

  /// Whether to run one more of the loop's `iterations`. If not, all of them are charged; a loop that is left in
  /// another way is charged for those that it began.
  bool next(std::uint64_t iterations) {
    const Unmeasured unmeasured{rank_};
    end_iteration();
    is_in_iteration_ = charged_iterations_ < iterations && statistics_->wants_more(limit_, threshold_);
    charged_iterations_ = is_in_iteration_ ? charged_iterations_ + 1 : iterations;
    restart_clock();
    return is_in_iteration_;
  }

 private:
  /// Since the last time, with the estimates of any loops within.
  double take_work() {
    if (uses_meter_) return boundary_.environment().meter->take_work();
    return samples_->clock.stop() + std::exchange(burst_.sampled_seconds, 0);
  }

  void end_iteration() {
    const double work = take_work();
    if (std::exchange(is_in_iteration_, false)) statistics_->add(work);
  }

  void restart_clock() {
    if (!uses_meter_) samples_->clock.start();
  }

  Rank& rank_;
  detail::CallBoundary& boundary_;
  detail::OpenBurst& burst_;
  std::int64_t limit_;
  double threshold_;
  bool uses_meter_;
  bool is_nested_ = false;
  bool is_in_iteration_ = false;
  std::uint64_t charged_iterations_ = 0;
  double work_before_ = 0;
  detail::Samples* samples_ = nullptr;
  SampleStatistics* statistics_ = nullptr;
};

/// `for (std::size_t i : sampled(self, n, {.limit = 20, .threshold = 0.01}))` stands for a loop from 0 to n - 1.
class SampledLoop {
 public:
  struct Iterator {
    std::size_t operator*() const { return index; }
    void operator++() { ++index; }
    bool operator!=(std::default_sentinel_t /*end*/) const { return loop->sampler_.next(loop->iterations_); }

    SampledLoop* loop;
    std::size_t index;
  };

  SampledLoop(Rank& rank, std::size_t iterations, const SampleRule& rule, Location where)
      : iterations_{iterations}, sampler_{rank, rule, where} {}

  Iterator begin() { return {this, 0}; }
  static std::default_sentinel_t end() { return {}; }

 private:
  std::size_t iterations_;
  Sampler sampler_;
};

[[nodiscard]] inline SampledLoop sampled(Rank& rank, std::size_t iterations, const SampleRule& rule = {},
                                         Location where = Location::current()) {
  return {rank, iterations, rule, where};
}

}  // namespace smpisim
