// Records a run as a time-independent trace, which replays to the same times under the same platform and options.
//
// It also records how each race ended: which message a wildcard took, and which request a test or a waitany found.
// A replay under another platform, placement or algorithm keeps to those outcomes, and so cannot lose its way.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/replay/record_collectives.hpp"
#include "smpisim/replay/record_contexts.hpp"
#include "smpisim/replay/record_messages.hpp"
#include "smpisim/replay/request_ledger.hpp"

namespace smpisim {

/// Serves one run, of one launch. Actors that are no ranks are left out.
class Recorder final : public Observer {
  using Scribe = detail::ti::Scribe;
  using Key = detail::ti::Key;

 public:
  explicit Recorder(std::size_t memory_budget = detail::RankSpool::default_budget) : memory_budget_{memory_budget} {}

  /// Once the run has ended, even in a deadlock or an error.
  [[nodiscard]] bool has_recording() const { return has_ended_; }
  [[nodiscard]] const Recording& recording() const {
    if (!has_ended_ || !recording_) throw_usage_error(Misuse::other, "the recorder has not seen a run to its end");
    return *recording_;
  }

  /// The first call of each kind whose outcome was a matter of timing, such as "recv (a.c:12) takes any source".
  /// If there is none, the program would make the same calls on any platform, unless it acts on a clock.
  [[nodiscard]] std::span<const std::string> timing_dependence() const { return dependence_; }

  void on_run_begin(World& world) override {
    recording_.emplace(world.endpoint_count(), memory_budget_);
    scribes_.reserve(world.endpoint_count());
    for (RankId id = 0; id < world.endpoint_count(); ++id) {
      Scribe& scribe = scribes_.emplace_back(*recording_, static_cast<Rank&>(world.endpoint(id)));
      if (std::cmp_not_equal(scribe.rank.world().size(), world.endpoint_count())) {
        throw_usage_error(Misuse::other, "a time-independent trace holds the ranks of one launch");
      }
      scribe.line("init");
    }
    writes_locations_ = world.config().tracing.call_location;
    is_running_ = true;
  }

  void on_run_end(World& /*world*/, bool /*completed*/) override {
    if (!std::exchange(is_running_, false)) return;
    requests_.close(scribes_);
    for (Scribe& scribe : scribes_) end_rank(scribe);
    recording_->finish();  // NOLINT(bugprone-unchecked-optional-access): it is made when the run begins
    scribes_ = std::vector<Scribe>{};
    has_ended_ = true;
  }

  void on_compute_begin(const Rank& rank, double flops) override {
    Scribe& scribe = scribes_[rank.id()];
    World& world = rank.simulation();
    end_opaque_time(scribe);
    locate(scribe, rank.last_call());
    (scribe.line("compute") << flops)
        .mark(Key::exact, !world.config().simulate_computation || world.pricing().has_speed_ups());
  }

  void on_compute(const Rank& rank, double /*begin*/, double end) override { scribes_[rank.id()].opaque_since = end; }

  void on_call_begin(const Rank& rank, const CallInfo& call) override {
    Scribe& scribe = scribes_[rank.id()];
    end_opaque_time(scribe);
    locate(scribe, call);
    if (!record(scribe, call)) scribe.opaque_calls.push_back(call.type);
    scribe.opaque_since = rank.now();
  }

  void on_call_end(const Rank& rank, const CallInfo& call) override {
    Scribe& scribe = scribes_[rank.id()];
    const void* const result = rank.simulation().call_result;
    if (!scribe.opaque_calls.empty() && scribe.opaque_calls.back() == call.type) {
      end_opaque_time(scribe);
      scribe.opaque_calls.pop_back();
    } else if (call.type->family == CallFamily::probe) {
      record_probe(scribe, call, detail::ti::probe_result(call, result));
    } else if (call.type->family == CallFamily::one_sided) {
      record_one_sided_result(scribe, call);
    } else if (call.type->family == CallFamily::communicator && call.details != nullptr) {
      scribe.note_made(detail::ti::details_of<CommCreation>(call).created.context);
    }
    open_requests(scribe, call, result);
    scribe.opaque_since = rank.now();
    scribe.receiving = {};
    scribe.completing = nullptr;
    scribe.is_located = scribe.is_probing = false;
  }

  void on_receive_posted(Transfer& transfer, const Envelope& /*pattern*/) override {
    if (!is_running_ || !transfer.is_probed) return;
    Scribe& scribe = scribes_[transfer.destination->id()];
    record_mrecv(scribe, scribe.rank.last_call(), transfer.bytes);
  }

  void on_match(Transfer& transfer) override {
    if (is_running_) requests_.note_match(scribes_, transfer);
  }

  void on_release(Pending& pending) override {
    if (!is_running_ || pending.owner == nullptr) return;
    Scribe& scribe = scribes_[pending.owner->id()];
    if (requests_.release(scribe, pending) || pending.is_internal || pending.kind != Pending::Kind::receive) return;
    scribe.amend(outcome_of(scribe.receiving, pending));
  }

 private:
  /// False for a local call that the format has no word for.
  bool record(Scribe& scribe, const CallInfo& call) {
    switch (call.type->family) {
      case CallFamily::local:
        return record_local(scribe, call);
      case CallFamily::point_to_point:
        record_point_to_point(scribe, call);
        if (takes_any_source(scribe)) depends(scribe, call, "takes any source");
        return true;
      case CallFamily::completion:
        note_completion(scribe, call, requests_.begin_completion(scribe, call));
        return true;
      case CallFamily::probe:
        scribe.is_probing = true;
        if (call.is(calls::iprobe) || call.is(calls::improbe)) depends(scribe, call, "polls");
        if (call.peer == any_source) depends(scribe, call, "takes any source");
        return true;
      case CallFamily::collective:
        if (call.details != nullptr && detail::ti::CollectiveScribe{scribe, call}.record()) return true;
        break;
      case CallFamily::communicator:
        record_communicator_call(scribe, call);
        return true;
      case CallFamily::one_sided:
        if (call.is(calls::win_test) || call.is(calls::win_sync)) depends(scribe, call, "polls");
        if (detail::ti::fetches(call) || call.is(calls::compare_and_swap))
          depends(scribe, call, "fetches a value that others change");
        if (record_one_sided(scribe, call)) return true;
        break;
    }
    scribe.refuse(call);
  }

  static bool record_local(Scribe& scribe, const CallInfo& call) {
    World& world = scribe.rank.simulation();
    if (call.is(calls::sleep)) {
      (scribe.line("sleep") << detail::ti::details_of<double>(call)).mark(Key::exact, world.pricing().has_speed_ups());
    } else if (call.is(calls::wtime)) {
      (scribe.line("sleep") << world.config().costs.wtime).mark(Key::wtime);
    } else if (call.is(calls::migrate)) {
      const auto& host = detail::ti::details_of<Host>(call);
      scribe.line("migrate").word(host.name()).key(Key::host, host.id());
    } else {
      return call.is(calls::init) || call.is(calls::finalize) || call.is(calls::compute);  // a replay pays these itself
    }
    return true;
  }

  static bool takes_any_source(const Scribe& scribe) {
    const auto is_open = [](const detail::ti::RecordedRequest& receive) { return receive.name.source == any_source; };
    return is_open(scribe.receiving) || std::ranges::any_of(scribe.starting, is_open);
  }

  void note_completion(const Scribe& scribe, const CallInfo& call, std::size_t requests) {
    if (call.is(calls::cancel)) return depends(scribe, call, "races with a match");
    if (call.is(calls::wait) || call.is(calls::wait_all) || requests == 0) return;
    if (!call.is(calls::wait_any) && !call.is(calls::wait_some)) return depends(scribe, call, "polls");
    if (requests > 1) depends(scribe, call, "takes whichever request ends first");
  }

  void open_requests(Scribe& scribe, const CallInfo& call, const void* result) {
    if (call.is(calls::start) || call.is(calls::start_all)) {
      const auto& started = detail::ti::details_of<std::span<Request>>(call);
      for (std::size_t i = 0; i < started.size(); ++i) requests_.open(started[i], scribe.starting[i]);
    } else if (!scribe.starting.empty() && result != nullptr) {
      requests_.open(*static_cast<const Request*>(result), scribe.starting.front());
    }
    scribe.starting.clear();
  }

  /// The time spent in a call that the format has no word for is kept as a sleep.
  void end_opaque_time(Scribe& scribe) {
    if (scribe.opaque_calls.empty() || scribe.rank.now() <= scribe.opaque_since) return;
    (scribe.line("sleep") << scribe.rank.now() - scribe.opaque_since).mark(Key::exact);
    depends(scribe, {scribe.opaque_calls.back(), scribe.rank.last_call().where},
            "is recorded as the time that it took");
  }

  void locate(Scribe& scribe, const CallInfo& call) const {
    if (!writes_locations_ || std::exchange(scribe.is_located, true)) return;
    const World& world = scribe.rank.simulation();
    const Location where = world.resolve(call.where);
    std::string_view file = where.file();
    if (!world.config().absolute_paths) file.remove_prefix(file.rfind('/') + 1);
    if (where.has_line()) scribe.line("location").word(file) << where.line();
  }

  /// A rank that is stuck ends with the call that it is stuck in.
  static void end_rank(Scribe& scribe) {
    if (scribe.rank.is_finished()) scribe.line("finalize");
    if (scribe.is_probing) record_probe(scribe, scribe.rank.last_call(), std::nullopt);
    if (scribe.completing == &calls::wait_any) scribe.line("waitAny") << scribe.open_requests();
  }

  void depends(const Scribe& scribe, const CallInfo& call, const char* how) {
    const std::pair kind{call.type, how};
    if (std::ranges::find(dependent_kinds_, kind) != dependent_kinds_.end()) return;
    dependent_kinds_.push_back(kind);
    dependence_.push_back(scribe.rank.simulation().describe(call) + ' ' + how);
  }

  std::size_t memory_budget_;
  std::optional<Recording> recording_;
  std::vector<Scribe> scribes_;
  detail::ti::RequestLedger requests_;
  std::vector<std::pair<const CallType*, const char*>> dependent_kinds_;
  std::vector<std::string> dependence_;
  bool writes_locations_ = false;
  bool is_running_ = false;
  bool has_ended_ = false;
};

}  // namespace smpisim
