// The lines of the calls on communicators and windows.
#pragma once

#include <algorithm>
#include <cstddef>

#include "smpisim/replay/record/rank_recorder.hpp"

namespace smpisim::detail::ti {

/// Writes `members` as runs of ranks of `parent`.
inline void add_group(Line line, const Group& members, const Group& parent) {
  const auto rank_at = [&](int member) { return parent.rank_of(members[member]); };
  for (int begin = 0, end = 0; begin < members.size(); begin = end) {
    const int first = rank_at(begin);
    const int stride = begin + 1 < members.size() ? rank_at(begin + 1) - first : 1;
    for (end = begin + 1; end < members.size() && rank_at(end) - rank_at(end - 1) == stride;) ++end;
    line << first << end - begin << stride;
  }
}

inline void add_members(Line line, const RankRecorder& recorder, const Context& parent, const CommCreation& given) {
  if (given.leading_ranks > 0) line << 0 << given.leading_ranks << 1;
  if (parent.is_inter() || given.group.contains(recorder.rank.id())) add_group(line, given.group, parent.group);
}

inline void write_creation(RankRecorder& recorder, const CallInfo& call, const CommCreation& given) {
  const Context& parent = *call.context;
  const CallType& type = *call.type;
  switch (type.kind.as<Communicator>()) {
    case Communicator::dup:
    case Communicator::dup_and_barrier:
    case Communicator::free:
      recorder.line(type);
      return;
    case Communicator::split:
    case Communicator::split_type:
      recorder.line(type) << given.color << given.key;
      return;
    case Communicator::create:
      return add_members(recorder.line(type), recorder, parent, given);
    case Communicator::create_group:
      add_members(recorder.line(type), recorder, parent, given);
      recorder.last_line().key(Key::tag, call.tag);
      return;
    case Communicator::create_inter: {
      const int peer = parent.group[call.peer] == recorder.rank.id() ? recorder.number_of(*given.peer) : 0;
      (recorder.line(type) << call.peer << given.remote_leader << call.tag).key(Key::peer, peer);
      return;
    }
    case Communicator::merge:
      recorder.line(type) << given.color;
  }
}

inline void record_communicator_call(RankRecorder& recorder, const CallInfo& call) {
  const int comm = recorder.number_of(*call.context);
  if (call.type->kind == Communicator::free) {
    recorder.line(*call.type).key(Key::comm, comm);
    return recorder.forget(*call.context);
  }
  write_creation(recorder, call, call.details.as<CommCreation>());
  const int made = recorder.next_made();
  recorder.last_line().key(Key::made, made);
  recorder.end_on(comm);
  if (call.type->is_immediate()) recorder.starting.push_back(recorder.number_request());
  if (call.type->kind == Communicator::dup_and_barrier) recorder.line(calls::barrier).key(Key::comm, made);
}

inline void record_access(RankRecorder& recorder, const CallInfo& call) {
  if (call.peer != proc_null) {
    const auto& given = call.details.as<WindowCall>();
    const int window = recorder.number_of(*call.context);
    (recorder.line(*call.type) << call.peer << std::max<std::ptrdiff_t>(given.target.displacement, 0) << call.bytes
                               << byte_code)
        .mark(Key::reads, call.type->kind == OneSided::get_accumulate && given.op.code() == OpCode::no_op)
        .key(Key::win, window);
  }
  if (call.type->is_immediate())
    recorder.starting.push_back(call.peer != proc_null ? recorder.number_request() : RecordedRequest{});
}

inline void record_window_call(RankRecorder& recorder, const CallInfo& call) {
  if (call.peer == proc_null) return;
  const int number = recorder.number_of(*call.context);
  const WindowCall* const given = call.details;
  Line line = recorder.line(*call.type);
  switch (call.type->kind.as<WindowControl>()) {
    case WindowControl::create:
    case WindowControl::create_shared:
      line.key(Key::made, recorder.next_made()).mark(Key::shared, call.type->kind == WindowControl::create_shared);
      return recorder.end_on(number);
    case WindowControl::free:
      recorder.forget(*call.context);
      break;
    case WindowControl::fence:
      line << given->assertions;
      break;
    case WindowControl::lock:
      line << call.peer << (given->lock == LockType::exclusive ? 1 : 0);
      break;
    case WindowControl::unlock:
    case WindowControl::flush:
    case WindowControl::flush_local:
      line << call.peer;
      break;
    case WindowControl::post:
    case WindowControl::start:
      add_group(line, given->group, call.context->group);
      break;
    case WindowControl::complete:
    case WindowControl::wait:
    case WindowControl::test:
    case WindowControl::lock_all:
    case WindowControl::unlock_all:
    case WindowControl::flush_all:
    case WindowControl::flush_local_all:
    case WindowControl::sync:
      break;
  }
  line.key(Key::win, number);
}

/// At the end of any call.
inline void record_context_result(RankRecorder& recorder, const CallInfo& call) {
  recorder.note_made(call.result.created);
  if (const CommCreation* given = call.details; given != nullptr && call.result.request != nullptr)
    recorder.note_made(*given->duplicate);
  if (call.type->kind == OneSided::compare_and_swap && call.peer != proc_null)
    recorder.last_line().mark(Key::reads, !call.result.succeeded);
  if (call.type->kind == WindowControl::test && call.result.succeeded) {
    const int window = recorder.number_of(*call.context);
    recorder.line(calls::win_wait).key(Key::win, window);
  }
}

}  // namespace smpisim::detail::ti
