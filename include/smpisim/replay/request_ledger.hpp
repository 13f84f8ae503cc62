// Follows each recorded request from the line that starts it to the wait, test or free that ends it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "smpisim/replay/scribe.hpp"

namespace smpisim::detail::ti {

inline Outcome outcome_of(const RecordedRequest& request, const Pending& pending) {
  Outcome outcome{request.line};
  if (request.line == 0 || pending.kind == Pending::Kind::background) return outcome;
  const Transfer& transfer = Transfer::of(pending);
  outcome.cancelled = transfer.is_cancelled;
  if (pending.kind != Pending::Kind::receive || !transfer.is_matched) return outcome;
  if (transfer.bytes > transfer.room) outcome.room = transfer.bytes;
  if (request.has_wildcard) {
    outcome.source = transfer.envelope.source;
    outcome.tag = transfer.envelope.tag;
  }
  return outcome;
}

class RequestLedger {
 public:
  void open(const Request& request, const RecordedRequest& recorded) {
    if (request.active() != nullptr) open_.insert_or_assign(request.active(), recorded);
  }

  /// Writes what is known of a wait or a test when it begins. Returns how many requests it can tell apart by timing.
  std::size_t begin_completion(Scribe& scribe, const CallInfo& call) {
    if (call.is(calls::cancel)) return 0;
    const bool only_waits = call.is(calls::wait) || call.is(calls::wait_all) || call.is(calls::wait_any);
    scribe.completing = call.type;
    given_.clear();
    bool has_collective = false;
    for (const Request& request : details_of<std::span<Request>>(call)) {
      if (const auto found = open_.find(request.active()); found != open_.end()) {
        prepare(scribe, found->second, request, only_waits);
        has_collective = has_collective || request.active()->kind == Pending::Kind::background;
      }
    }
    if (given_.empty()) return 0;
    if (call.is(calls::wait_all) && given_.size() > 1 && given_.size() == scribe.open_requests()) {
      scribe.line("waitall") << given_.size();
    } else if (call.is(calls::wait) || call.is(calls::wait_all)) {
      for (const RecordedRequest* request : given_)
        scribe.line_on("wait", *request).mark(Key::more, request != given_.back());
    } else if (call.is(calls::test)) {
      scribe.line_on("test", *given_.front());
    } else if (!call.is(calls::wait_any) || has_collective) {
      // A waitany is otherwise just the wait that follows; but watching a collective pays part of its overheads.
      Line line = scribe.line(call.type->name);
      for (const RecordedRequest* request : given_) line << request->number;
      line.mark(Key::listed, call.is(calls::wait_any));
    }
    return given_.size();
  }

  /// False if `pending` is no request, but part of a blocking call.
  bool release(Scribe& scribe, const Pending& pending) {
    const auto found = open_.find(&pending);
    if (found == open_.end()) return false;
    const RecordedRequest request = found->second;
    open_.erase(found);
    if (request.number == RecordedRequest::unwritten) return true;
    if (scribe.completing == nullptr) {
      let_go(scribe, request, pending);
      return true;
    }
    scribe.amend(outcome_of(request, pending));
    // Whatever ended a waitany or a test is waited for by name, so that every replay takes the same course.
    if (scribe.completing != &calls::wait && scribe.completing != &calls::wait_all) scribe.line_on("wait", request);
    scribe.release(request);
    return true;
  }

  void note_match(std::span<Scribe> scribes, const Transfer& transfer) {
    if (unmatched_.empty()) return;
    if (const auto node = unmatched_.extract(&transfer.receive())) {
      scribes[node.mapped().first].amend(outcome_of(node.mapped().second, transfer.receive()));
    }
  }

  /// A replay waits for what is left when a rank ends, which a program does not.
  void close(std::span<Scribe> scribes) {
    std::vector<std::pair<const Pending*, RecordedRequest>> left{open_.begin(), open_.end()};
    std::ranges::sort(left, {}, [](const auto& entry) { return entry.second.line; });
    for (const auto& [pending, request] : left) {
      if (request.number == RecordedRequest::unwritten) continue;
      Scribe& scribe = scribes[pending->owner->id()];
      if (scribe.rank.is_finished() && pending->kind != Pending::Kind::background) {
        let_go(scribe, request, *pending);
      } else {
        scribe.amend(outcome_of(request, *pending));
      }
    }
    // What never met a message must not take one in a replay with other timing.
    for (const auto& [pending, entry] : unmatched_)
      scribes[entry.first].amend({.line = entry.second.line, .cancelled = true});
  }

 private:
  void prepare(Scribe& scribe, RecordedRequest& recorded, const Request& request, bool only_waits) {
    if (recorded.number == RecordedRequest::unwritten) {
      if (only_waits) return;
      scribe.line(request.active()->kind == Pending::Kind::send ? "isend" : "irecv")
          << proc_null << 0 << 0 << byte_code;
      recorded = scribe.number_request({proc_null, proc_null, 0});
    }
    if (request.status().cancelled && !std::exchange(recorded.is_cancel_written, true)) {
      scribe.line("cancel") << recorded.number;
    }
    given_.push_back(&recorded);
  }

  void let_go(Scribe& scribe, const RecordedRequest& request, const Pending& pending) {
    if (pending.kind == Pending::Kind::receive && !pending.done && !Transfer::of(pending).is_matched) {
      unmatched_.insert_or_assign(&pending, std::pair{scribe.rank.id(), request});
    } else {
      scribe.amend(outcome_of(request, pending));
    }
    scribe.line("free") << request.number;
    scribe.release(request);
  }

  std::unordered_map<const Pending*, RecordedRequest> open_;
  std::unordered_map<const Pending*, std::pair<RankId, RecordedRequest>> unmatched_;  // receives that were let go
  std::vector<const RecordedRequest*> given_;
};

}  // namespace smpisim::detail::ti
