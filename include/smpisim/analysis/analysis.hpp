// The observer that finds the critical path and the profile of a run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "smpisim/analysis/explanation.hpp"
#include "smpisim/base/linkage.hpp"
#include "smpisim/call/observer.hpp"

namespace smpisim {

namespace detail {
class ActivityListener;
class Tracker;
}  // namespace detail

class Analysis : public Observer {
 public:
  SMPISIM_INLINE Analysis();
  SMPISIM_INLINE Analysis(Analysis&& other) noexcept;
  SMPISIM_INLINE Analysis& operator=(Analysis&& other) noexcept;
  SMPISIM_INLINE ~Analysis() override;

  /// Empty until the run has ended, by finishing or by failing.
  [[nodiscard]] const Explanation& explanation() const { return explanation_; }

  [[nodiscard]] Interests interests() const override { return {.waits = true}; }
  void on_run_begin(World& world) override { begin(world, nullptr, 0); }
  SMPISIM_INLINE void on_run_end(World& world, bool completed) override;

 protected:
  SMPISIM_INLINE void begin(const World& world, detail::ActivityListener* listener, std::size_t trail_points);

  /// By SiteId.
  [[nodiscard]] const std::vector<CallTime>& site_names() const { return site_names_; }

 private:
  SMPISIM_INLINE void on_call_begin(const Rank& rank, const CallInfo& call) final;
  SMPISIM_INLINE void on_call_end(const Rank& rank, const CallInfo& call) final;
  SMPISIM_INLINE void on_compute_begin(const Rank& rank, double flops) final;
  SMPISIM_INLINE void on_compute(const Rank& rank, double begin, double end) final;
  SMPISIM_INLINE void on_send_posted(Transfer& transfer) final;
  SMPISIM_INLINE void on_receive_posted(Transfer& transfer, const Envelope& pattern) final;
  SMPISIM_INLINE void on_transfer_begin(Transfer& transfer, const Interconnect& /*network*/) final;
  SMPISIM_INLINE void on_transfer_end(Transfer& transfer) final;
  SMPISIM_INLINE void on_message_end(Transfer& transfer) final;
  SMPISIM_INLINE void on_background_begin(const RequestInfo& task) final;
  SMPISIM_INLINE void on_background_end(const RequestInfo& task) final;
  SMPISIM_INLINE void on_release(const RequestInfo& request) final;
  SMPISIM_INLINE void on_block(std::uint32_t wait) final;
  SMPISIM_INLINE void on_unblock(std::uint32_t wait, std::uint32_t task_slot) final;
  SMPISIM_INLINE void on_resume(std::uint32_t wait) final;

  std::unique_ptr<detail::Tracker> tracker_;
  std::vector<CallTime> site_names_;
  Explanation explanation_;
};

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/analysis/analysis.ipp"
#endif
