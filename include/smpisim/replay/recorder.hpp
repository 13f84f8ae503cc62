// Records a run as a time-independent trace, which replays to the same times under the same platform and options.
//
// It also records how each race ended: which message a wildcard took, and which request a test or a waitany found.
// A replay under another platform, placement or algorithm keeps to those outcomes, and so cannot lose its way.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/base/linkage.hpp"
#include "smpisim/call/observer.hpp"
#include "smpisim/replay/format/recording.hpp"

namespace smpisim {

namespace detail::ti {
class RankRecorder;
class RecordedRequests;
}  // namespace detail::ti

/// Serves one run, of one launch. Actors that are no ranks are left out.
class Recorder final : public Observer {
 public:
  SMPISIM_INLINE explicit Recorder(std::size_t memory_budget = detail::RankSpool::default_budget);

  SMPISIM_INLINE ~Recorder() override;

  /// Once the run has ended, even in a deadlock or an error.
  [[nodiscard]] bool has_recording() const { return has_ended_; }
  [[nodiscard]] const Recording& recording() const {
    if (!has_ended_ || !recording_) throw_usage_error(Misuse::other, "the recorder has not seen a run to its end");
    return *recording_;
  }

  /// The first call of each kind whose outcome was a matter of timing, such as "recv (a.c:12) takes any source".
  /// If there is none, the program would make the same calls on any platform, unless it acts on a clock.
  [[nodiscard]] std::span<const std::string> timing_dependence() const { return dependence_; }

  [[nodiscard]] Interests interests() const override { return {.routes = false}; }

  SMPISIM_INLINE void on_run_begin(World& world) override;

  SMPISIM_INLINE void on_run_end(World& /*world*/, bool completed) override;

 private:
  using RankRecorder = detail::ti::RankRecorder;

  SMPISIM_INLINE void on_compute_begin(const Rank& rank, double flops) override;

  SMPISIM_INLINE void on_compute(const Rank& rank, double /*begin*/, double end) override;

  SMPISIM_INLINE void on_call_begin(const Rank& rank, const CallInfo& call) override;

  SMPISIM_INLINE void on_call_end(const Rank& rank, const CallInfo& call) override;

  SMPISIM_INLINE void on_match(Transfer& transfer) override;

  SMPISIM_INLINE void on_release(const RequestInfo& request) override;

  /// The time spent in a call that the format has no word for is kept as a sleep.
  SMPISIM_INLINE void end_opaque_time(RankRecorder& recorder);

  SMPISIM_INLINE void depends(const RankRecorder& recorder, const CallSummary& call, const char* how);

  std::size_t memory_budget_;
  std::optional<Recording> recording_;
  std::vector<RankRecorder> ranks_;
  std::unique_ptr<detail::ti::RecordedRequests> requests_;
  std::vector<std::pair<const CallType*, const char*>> dependent_kinds_;
  std::vector<std::string> dependence_;
  bool has_ended_ = false;
};

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/replay/recorder.ipp"
#endif
