// The definitions of analysis.hpp.
#pragma once

#include "smpisim/analysis/analysis.hpp"
#include "smpisim/analysis/conclusions.hpp"
#include "smpisim/analysis/tracker.hpp"

namespace smpisim {

Analysis::Analysis() = default;
Analysis::Analysis(Analysis&& other) noexcept = default;
Analysis& Analysis::operator=(Analysis&& other) noexcept = default;
Analysis::~Analysis() = default;

void Analysis::on_run_end(World& world, bool completed) {
  if (!tracker_) return;
  site_names_ = detail::name_sites(world, tracker_->accounts.sites());
  explanation_ = detail::conclude(world, *tracker_, site_names_, completed);
  tracker_.reset();
}

void Analysis::begin(const World& world, detail::ActivityListener* listener, std::size_t trail_points) {
  tracker_ = std::make_unique<detail::Tracker>(world, listener, trail_points);
}

void Analysis::on_call_begin(const Rank& rank, const CallInfo& call) { tracker_->begin_call(rank.id(), call); }

void Analysis::on_call_end(const Rank& rank, const CallInfo& call) { tracker_->end_call(rank.id(), call); }

void Analysis::on_compute_begin(const Rank& rank, double flops) { tracker_->begin_computation(rank, flops); }

void Analysis::on_compute(const Rank& rank, double begin, double end) {
  tracker_->end_computation(rank.id(), end - begin);
}

void Analysis::on_send_posted(Transfer& transfer) { tracker_->post_send(transfer); }

void Analysis::on_receive_posted(Transfer& transfer, const Envelope& pattern) {
  tracker_->post_receive(transfer, pattern);
}

void Analysis::on_transfer_begin(Transfer& transfer, const Interconnect& /*network*/) {
  tracker_->begin_transfer(transfer);
}

void Analysis::on_transfer_end(Transfer& transfer) { tracker_->end_transfer(transfer); }

void Analysis::on_message_end(Transfer& transfer) { tracker_->end_message(transfer); }

void Analysis::on_background_begin(const RequestInfo& task) { tracker_->begin_task(task.task_slot); }

void Analysis::on_background_end(const RequestInfo& task) { tracker_->end_task(task.task_slot); }

void Analysis::on_release(const RequestInfo& request) { tracker_->release(request); }

void Analysis::on_block(std::uint32_t wait) { tracker_->block(wait); }

void Analysis::on_unblock(std::uint32_t wait, std::uint32_t task_slot) { tracker_->unblock(wait, task_slot); }

void Analysis::on_resume(std::uint32_t wait) { tracker_->resume(wait); }

}  // namespace smpisim
