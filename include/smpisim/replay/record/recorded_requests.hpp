// Follows each recorded request from the line that starts it to the wait, test or free that ends it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "smpisim/replay/record/rank_recorder.hpp"

namespace smpisim::detail::ti {

inline Outcome outcome_of(const RecordedRequest& request, const RequestInfo& info) {
  Outcome outcome{request.line};
  if (request.line == 0 || info.transfer == nullptr) return outcome;
  Transfer& transfer = *info.transfer;
  outcome.cancelled = transfer.is_cancelled;
  if (info.kind == RequestInfo::Kind::send || !transfer.is_matched) return outcome;
  if (transfer.bytes > transfer.room) outcome.room = transfer.bytes;
  if (request.has_wildcard) {
    outcome.source = transfer.envelope.source;
    outcome.tag = transfer.envelope.tag;
  }
  return outcome;
}

class RecordedRequests {
 public:
  void open(const Request& request, const RecordedRequest& recorded) {
    const RequestInfo info = request.info();
    if (info.kind != RequestInfo::Kind::none) open_.insert_or_assign(info.id, Entry{recorded, info});
  }

  /// Writes what is known of a wait or a test when it begins. Returns how many requests it can tell apart by timing.
  std::size_t begin_completion(RankRecorder& recorder, const CallInfo& call) {
    const auto kind = call.type->kind.as<Completion>();
    if (kind == Completion::cancel) return 0;
    recorder.completing = call.type;
    given_.clear();
    bool has_task = false;
    for (const Request& request : call.details.as<RequestList>()) {
      if (const auto found = open_.find(request.info().id); found != open_.end()) {
        prepare(recorder, found->second, !call.type->has(call_traits::polls));
        has_task = has_task || found->second.info.kind == RequestInfo::Kind::background;
      }
    }
    if (!given_.empty()) write_completion(recorder, *call.type, has_task);
    return given_.size();
  }

  /// False if it is no request, but part of a blocking call.
  bool release(RankRecorder& recorder, const RequestInfo& info) {
    const auto node = open_.extract(info.id);
    if (!node) return false;
    const RecordedRequest& request = node.mapped().recorded;
    if (request.number == RecordedRequest::unwritten) return true;
    if (recorder.completing == nullptr) {
      let_go(recorder, node.mapped());
      return true;
    }
    recorder.amend(outcome_of(request, info));
    // Whatever ended a waitany or a test is waited for by name, so that every replay takes the same course.
    if (recorder.completing->kind != Completion::wait && recorder.completing->kind != Completion::wait_all)
      recorder.line_on(calls::wait, request);
    recorder.release(request);
    return true;
  }

  void note_match(std::span<RankRecorder> recorders, Transfer& transfer) {
    if (unmatched_.empty()) return;
    if (const auto node = unmatched_.extract(transfer.id)) {
      recorders[transfer.destination->id()].amend(outcome_of(node.mapped().recorded, node.mapped().info));
    }
  }

  /// A replay waits for what is left when a rank ends, which a program does not.
  void close(std::span<RankRecorder> recorders) {
    std::vector<const Entry*> left;
    for (const auto& [id, entry] : open_) {
      if (entry.recorded.number != RecordedRequest::unwritten) left.push_back(&entry);
    }
    std::ranges::sort(left, {}, [](const Entry* entry) { return entry->recorded.line; });
    for (const Entry* entry : left) {
      RankRecorder& recorder = recorders[entry->info.owner->id()];
      if (recorder.rank.is_finished() &&
          (entry->info.kind != RequestInfo::Kind::background || entry->info.transfer != nullptr)) {
        let_go(recorder, *entry);
      } else {
        recorder.amend(outcome_of(entry->recorded, entry->info));
      }
    }
    // What never met a message must not take one in a replay with other timing.
    for (const auto& [id, entry] : unmatched_)
      recorders[entry.info.owner->id()].amend({.line = entry.recorded.line, .cancelled = true});
  }

 private:
  struct Entry {
    RecordedRequest recorded;
    RequestInfo info;  ///< from when it was started; its transfer stays up to date
  };

  void prepare(RankRecorder& recorder, Entry& entry, bool only_waits) {
    RecordedRequest& recorded = entry.recorded;
    if (recorded.number == RecordedRequest::unwritten) {
      if (only_waits) return;
      recorder.line(entry.info.kind == RequestInfo::Kind::send ? calls::isend : calls::irecv)
          << proc_null << 0 << 0 << byte_code;
      recorded = recorder.number_request({proc_null, proc_null, 0});
    }
    if (entry.info.transfer != nullptr && entry.info.transfer->is_cancelled &&
        !std::exchange(recorded.is_cancel_written, true)) {
      recorder.line(calls::cancel) << recorded.number;
    }
    given_.push_back(&recorded);
  }

  void write_completion(RankRecorder& recorder, const CallType& call, bool has_task) const {
    switch (call.kind.as<Completion>()) {
      case Completion::wait:
      case Completion::wait_all:
        if (given_.size() > 1 && given_.size() == recorder.open_requests()) {
          recorder.line(calls::waitall) << given_.size();
          return;
        }
        for (const RecordedRequest* request : given_)
          recorder.line_on(calls::wait, *request).mark(Key::more, request != given_.back());
        return;
      case Completion::test:
        recorder.line_on(call, *given_.front());
        return;
      case Completion::wait_any:
        // It is just the wait that follows, unless it watches a task, whose overheads it then spends in part.
        if (has_task) list_requests(recorder.line(call)).mark(Key::listed);
        return;
      case Completion::wait_some:
      case Completion::test_all:
      case Completion::test_any:
      case Completion::test_some:
      case Completion::get_status:
        list_requests(recorder.line(call));
        return;
      case Completion::cancel:
        return;  // it is written once it has turned out to succeed
    }
  }

  Line list_requests(Line line) const {
    for (const RecordedRequest* request : given_) line << request->number;
    return line;
  }

  void let_go(RankRecorder& recorder, const Entry& entry) {
    Transfer* const transfer = entry.info.transfer;
    if (entry.info.kind != RequestInfo::Kind::send && transfer != nullptr && !transfer->is_matched &&
        !transfer->is_cancelled) {
      unmatched_.insert_or_assign(transfer->id, entry);
    } else {
      recorder.amend(outcome_of(entry.recorded, entry.info));
    }
    recorder.line("free") << entry.recorded.number;
    recorder.release(entry.recorded);
  }

  std::unordered_map<std::uintptr_t, Entry> open_;
  std::unordered_map<std::uint64_t, Entry> unmatched_;  // receives that were let go, by their message
  std::vector<const RecordedRequest*> given_;
};

}  // namespace smpisim::detail::ti
