// The observer that finds the critical path and the profile of a run. A simulation can have one at a time.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "smpisim/analysis/conclusions.hpp"
#include "smpisim/analysis/explanation.hpp"
#include "smpisim/analysis/tracker.hpp"
#include "smpisim/mpi/observer.hpp"

namespace smpisim {

class Analysis : public Observer {
 public:
  Analysis() = default;

  /// Empty until the run has ended, by finishing or by failing.
  [[nodiscard]] const Explanation& explanation() const { return explanation_; }

  void on_run_begin(World& world) override { begin(world, nullptr, 0); }

  void on_run_end(World& world, bool completed) override {
    if (!tracker_) return;
    world.set_wait_observer(nullptr);
    site_names_ = detail::name_sites(world, tracker_->ledger.sites());
    explanation_ = detail::conclude(world, *tracker_, site_names_, completed);
    tracker_.reset();
  }

  void on_call_begin(const Rank& rank, const CallInfo& call) final { tracker_->begin_call(rank.id(), call); }
  void on_call_end(const Rank& rank, const CallInfo& call) final { tracker_->end_call(rank.id(), call); }
  void on_compute_begin(const Rank& rank, double flops) final { tracker_->begin_computation(rank, flops); }
  void on_compute(const Rank& rank, double begin, double end) final {
    tracker_->end_computation(rank.id(), end - begin);
  }

  void on_send_posted(Transfer& transfer) final { tracker_->post_send(transfer); }
  void on_receive_posted(Transfer& transfer, const Envelope& pattern) final {
    tracker_->post_receive(transfer, pattern);
  }
  void on_transfer_begin(Transfer& transfer, const Interconnect& /*network*/) final {
    tracker_->begin_transfer(transfer);
  }
  void on_transfer_end(Transfer& transfer) final { tracker_->end_transfer(transfer); }
  void on_background_begin(Pending& task) final { tracker_->begin_background(task); }
  void on_background_end(Pending& task) final { tracker_->end_background(task); }
  void on_release(Pending& pending) final {
    if (tracker_) tracker_->release(pending);
  }

 protected:
  void begin(World& world, detail::ActivityListener* listener, std::size_t trail_points) {
    if (world.wait_observer() != nullptr) throw_usage_error(Misuse::other, "a simulation can have only one analysis");
    world.set_wait_observer(&tracker_.emplace(world, listener, trail_points));
  }

  /// By SiteId.
  [[nodiscard]] const std::vector<CallTime>& site_names() const { return site_names_; }

 private:
  std::optional<detail::Tracker> tracker_;
  std::vector<CallTime> site_names_;
  Explanation explanation_;
};

}  // namespace smpisim
