// The definitions of boundary.hpp.
#pragma once

#include "smpisim/call/boundary.hpp"

namespace smpisim::detail {

std::string CallBoundary::describe(const CallSummary& call) const {
  return concat(rank_.name(), ": ", environment_.describe(call));
}

void CallBoundary::reject_with(const CallSummary& call, Misuse rule, std::initializer_list<TextPart> parts) const {
  throw_joined(describe(call), rule, parts);
}

Task<> CallBoundary::charge(double flops) {
  if (environment_.listener == nullptr) return rank_.compute(flops);
  return observed_computation(*this, rank_.compute(flops), flops);
}

bool CallBoundary::pause_burst() {
  if (rank_.engine().is_halted() || !std::exchange(is_in_burst_, false)) return false;
  environment_.meter->pause(rank_.id());
  ++environment_.burst.pauses;
  return true;
}

void CallBoundary::resume_burst() {
  --environment_.burst.pauses;
  is_in_burst_ = true;
  environment_.meter->start(rank_.id());
}

void CallBoundary::set_measured(bool measured) {
  if (!measured) close_burst(call_.where, call_.where);
  is_measured_ = measured;
  if (measured) open_burst();
}

void CallBoundary::open_burst() {
  if (environment_.meter == nullptr || !is_measured_ || std::exchange(is_in_burst_, true)) return;
  // The frames of the next call are made before the burst ends, and must not cost it a page fault.
  thread_frames.pool.touch_spare();
  environment_.burst.rank = rank_.id();
  environment_.burst.began = rank_.now();
  environment_.meter->start(rank_.id());
}

double CallBoundary::close_burst(Location after, Location before) {
  OpenBurst& burst = environment_.burst;
  double flops = 0;
  if (std::exchange(is_in_burst_, false)) {
    flops = environment_.meter->stop(rank_.id(), after, before);
    if (burst.rank != rank_.id() || burst.began != rank_.now()) refuse_burst();
  }
  if (burst.sampled_seconds == 0) return flops;
  const Pricing& pricing = environment_.pricing;
  return flops + pricing.flops_of(pricing.adjusted(std::exchange(burst.sampled_seconds, 0), after, before));
}

void CallBoundary::refuse_call() const {
  const OpenBurst& burst = environment_.burst;
  if (burst.sampled_loops == 0) reject(call_, Misuse::other, "no call may be made while the rank is Unmeasured");
  reject(call_, Misuse::other, "no MPI call may be made inside the sampled block at ", burst.sampled_loop.file(), ':',
         burst.sampled_loop.line());
}

void CallBoundary::refuse_burst() const {
  const char* const why =
      " blocked outside any call while its code was being measured: await such a task through Rank::block";
  rank_.engine().fail(std::make_exception_ptr(UsageError{concat(rank_.name(), why)}));
}

Task<> CallBoundary::observed_computation(CallBoundary& self, Task<> computation, double flops) {
  const double begin = self.rank_.now();
  self.environment_.listener->on_compute_begin(self.rank_.id(), flops);
  co_await std::move(computation);
  self.environment_.listener->on_compute_end(self.rank_.id(), begin);
}

}  // namespace smpisim::detail
