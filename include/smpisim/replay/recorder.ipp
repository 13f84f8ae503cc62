// The definitions of recorder.hpp.
#pragma once

#include <algorithm>

#include "smpisim/replay/record/collectives.hpp"
#include "smpisim/replay/record/contexts.hpp"
#include "smpisim/replay/record/local_calls.hpp"
#include "smpisim/replay/record/messages.hpp"
#include "smpisim/replay/record/recorded_requests.hpp"
#include "smpisim/replay/record/timing_dependence.hpp"
#include "smpisim/replay/recorder.hpp"

namespace smpisim {

namespace detail::ti {

/// A rank that is stuck ends with the call that it is stuck in.
inline void end_rank(RankRecorder& recorder) {
  if (recorder.rank.is_finished()) recorder.line(calls::finalize);
  if (recorder.is_probing) record_probe(recorder, recorder.rank.last_call(), std::nullopt);
  if (recorder.completing == &calls::waitany) recorder.line(calls::waitany) << recorder.open_requests();
}

}  // namespace detail::ti

Recorder::~Recorder() = default;

Recorder::Recorder(std::size_t memory_budget)
    : memory_budget_{memory_budget}, requests_{std::make_unique<detail::ti::RecordedRequests>()} {}

void Recorder::on_run_begin(World& world) {
  if (world.rank_count() > 0 && std::cmp_not_equal(world.rank(0).world_context().group.size(), world.rank_count())) {
    throw_usage_error(Misuse::other, "a time-independent trace holds the ranks of one launch");
  }
  recording_.emplace(world.rank_count(), memory_budget_);
  ranks_.reserve(world.rank_count());
  for (RankId id = 0; id < world.rank_count(); ++id) ranks_.emplace_back(*recording_, world.rank(id)).line(calls::init);
}

void Recorder::on_run_end(World& /*world*/, bool completed) {
  if (!recording_) return;
  requests_->close(ranks_);
  for (RankRecorder& recorder : ranks_) detail::ti::end_rank(recorder);
  recording_->finish(completed);
  ranks_ = std::vector<RankRecorder>{};
  has_ended_ = true;
}

void Recorder::on_compute_begin(const Rank& rank, double flops) {
  RankRecorder& recorder = ranks_[rank.id()];
  const World& world = rank.simulation();
  end_opaque_time(recorder);
  detail::ti::locate(recorder, rank.last_call());
  (recorder.line(calls::compute) << flops)
      .mark(detail::ti::Key::exact, !world.config().simulate_computation || world.pricing().has_speed_ups());
}

void Recorder::on_compute(const Rank& rank, double /*begin*/, double end) { ranks_[rank.id()].opaque_since = end; }

void Recorder::on_call_begin(const Rank& rank, const CallInfo& call) {
  RankRecorder& recorder = ranks_[rank.id()];
  end_opaque_time(recorder);
  detail::ti::locate(recorder, call);
  std::size_t requests = 0;
  switch (call.type->family()) {
    case CallFamily::local:
      detail::ti::record_local(recorder, call);
      break;
    case CallFamily::point_to_point:
      detail::ti::record_point_to_point(recorder, call);
      break;
    case CallFamily::probe:
      recorder.is_probing = true;
      break;
    case CallFamily::completion:
      requests = requests_->begin_completion(recorder, call);
      break;
    case CallFamily::collective:
      detail::ti::CollectiveRecorder{recorder, call}.record();
      break;
    case CallFamily::communicator:
      detail::ti::record_communicator_call(recorder, call);
      break;
    case CallFamily::one_sided:
      detail::ti::record_access(recorder, call);
      break;
    case CallFamily::window:
      detail::ti::record_window_call(recorder, call);
      break;
    case CallFamily::shmem:
      recorder.refuse(call);
  }
  if (const char* how = detail::ti::timing_dependence_of(recorder, call, requests)) depends(recorder, call, how);
  recorder.opaque_since = rank.now();
}

void Recorder::on_call_end(const Rank& rank, const CallInfo& call) {
  RankRecorder& recorder = ranks_[rank.id()];
  if (!recorder.opaque_calls.empty() && recorder.opaque_calls.back() == call.type) {
    end_opaque_time(recorder);
    recorder.opaque_calls.pop_back();
  } else {
    if (recorder.is_probing) detail::ti::record_probe(recorder, call, call.result.status);
    detail::ti::record_context_result(recorder, call);
  }
  if (call.type->kind == call_kinds::PointToPoint::start) {
    const RequestList started = call.details.as<RequestList>();
    for (std::size_t i = 0; i < started.size(); ++i) requests_->open(started[i], recorder.starting[i]);
  } else if (!recorder.starting.empty() && call.result.request != nullptr) {
    requests_->open(*call.result.request, recorder.starting.front());
  }
  recorder.starting.clear();
  recorder.opaque_since = rank.now();
  recorder.receiving = {};
  recorder.completing = nullptr;
  recorder.is_located = recorder.is_probing = false;
}

void Recorder::on_match(Transfer& transfer) { requests_->note_match(ranks_, transfer); }

void Recorder::on_release(const RequestInfo& request) {
  RankRecorder& recorder = ranks_[request.owner->id()];
  if (requests_->release(recorder, request) || request.is_internal || request.kind != RequestInfo::Kind::receive)
    return;
  recorder.amend(outcome_of(recorder.receiving, request));
}

void Recorder::end_opaque_time(RankRecorder& recorder) {
  if (recorder.opaque_calls.empty() || recorder.rank.now() <= recorder.opaque_since) return;
  (recorder.line(calls::sleep) << recorder.rank.now() - recorder.opaque_since).mark(detail::ti::Key::exact);
  depends(recorder, {recorder.opaque_calls.back(), recorder.rank.last_call().where},
          "is recorded as the time that it took");
}

void Recorder::depends(const RankRecorder& recorder, const CallSummary& call, const char* how) {
  const std::pair kind{call.type, how};
  if (std::ranges::find(dependent_kinds_, kind) != dependent_kinds_.end()) return;
  dependent_kinds_.push_back(kind);
  dependence_.push_back(recorder.rank.simulation().describe(call) + ' ' + how);
}

}  // namespace smpisim
