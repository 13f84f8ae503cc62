// The lines of the calls on communicators and windows.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <numeric>

#include "smpisim/mpi/window.hpp"
#include "smpisim/replay/scribe.hpp"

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

/// A topology changes no time, so it is written as the plainer call that costs the same.
inline void write_creation(Scribe& scribe, const CallInfo& call, const CommCreation& given) {
  const Context& parent = *call.context;
  if (call.is(calls::comm_split) || call.is(calls::cart_sub)) {
    scribe.line("comm_split") << given.color << given.key;
  } else if (call.is(calls::comm_split_type)) {
    scribe.line("comm_split_type") << given.color << given.key;
  } else if (call.is(calls::comm_create) || call.is(calls::comm_create_group)) {
    const Line line = scribe.line(call.type->name);
    if (parent.is_inter() || given.group.contains(scribe.rank.id())) add_group(line, given.group, parent.group);
    if (call.is(calls::comm_create_group)) scribe.last_line().key(Key::tag, call.tag);
  } else if (call.is(calls::cart_create) || call.is(calls::graph_create)) {
    const int nodes = call.is(calls::cart_create)
                          ? std::reduce(given.dims.begin(), given.dims.end(), 1, std::multiplies{})
                          : static_cast<int>(given.dims.size());
    Line line = scribe.line("comm_create");
    if (nodes > 0) line << 0 << nodes << 1;
  } else if (call.is(calls::intercomm_create)) {
    const bool leads = parent.group[call.peer] == scribe.rank.id();
    const int peer = leads ? scribe.number_of(*given.peer) : 0;
    (scribe.line("intercomm_create") << call.peer << given.remote_leader << call.tag).key(Key::peer, peer);
  } else if (call.is(calls::intercomm_merge)) {
    scribe.line("intercomm_merge") << given.color;
  } else {
    scribe.line(call.is(calls::comm_idup) ? "comm_idup" : "comm_dup");
  }
}

inline void record_communicator_call(Scribe& scribe, const CallInfo& call) {
  const int comm = scribe.number_of(*call.context);
  if (call.is(calls::comm_free)) {
    scribe.line("comm_free").key(Key::comm, comm);
    return scribe.forget(*call.context);
  }
  write_creation(scribe, call, details_of<CommCreation>(call));
  const int made = scribe.next_made();
  scribe.last_line().key(Key::made, made);
  scribe.end_on(comm);
  if (call.is(calls::comm_idup)) scribe.starting.push_back(scribe.number_request());
  if (call.is(calls::dist_graph_create)) scribe.line("barrier").key(Key::comm, made);
}

inline bool creates_window(const CallInfo& call) {
  return call.is(calls::win_create) || call.is(calls::win_allocate) || call.is(calls::win_allocate_shared) ||
         call.is(calls::win_create_dynamic);
}

struct WindowLine {
  enum class Fields : std::uint8_t { none, access, request_access, assertions, lock, target, group };

  const CallType* call;
  const char* action;
  Fields fields;
};

inline const WindowLine* window_line_of(const CallInfo& call) {
  using enum WindowLine::Fields;
  static constexpr auto lines = std::to_array<WindowLine>({
      {&calls::put, "Put", access},
      {&calls::get, "Get", access},
      {&calls::accumulate, "Accumulate", access},
      {&calls::get_accumulate, "Get_accumulate", access},
      {&calls::fetch_and_op, "Get_accumulate", access},
      {&calls::compare_and_swap, "Compare_and_swap", access},
      {&calls::rput, "Rput", request_access},
      {&calls::rget, "Rget", request_access},
      {&calls::raccumulate, "Raccumulate", request_access},
      {&calls::rget_accumulate, "Rget_accumulate", request_access},
      {&calls::win_fence, "Win_fence", assertions},
      {&calls::win_lock, "Win_lock", lock},
      {&calls::win_unlock, "Win_unlock", target},
      {&calls::win_flush, "Win_flush", target},
      {&calls::win_flush_local, "Win_flush_local", target},
      {&calls::win_post, "Win_post", group},
      {&calls::win_start, "Win_start", group},
      {&calls::win_lock_all, "Win_lock_all", none},
      {&calls::win_unlock_all, "Win_unlock_all", none},
      {&calls::win_flush_all, "Win_flush_all", none},
      {&calls::win_flush_local_all, "Win_flush_local_all", none},
      {&calls::win_complete, "Win_complete", none},
      {&calls::win_test, "Win_test", none},
      {&calls::win_wait, "Win_wait", none},
      {&calls::win_sync, "Win_sync", none},
      {&calls::win_free, "Win_free", none},
  });
  const auto* const found = std::ranges::find(lines, call.type, &WindowLine::call);
  return found == lines.end() ? nullptr : found;
}

inline bool fetches(const CallInfo& call) {
  return call.is(calls::get_accumulate) || call.is(calls::fetch_and_op) || call.is(calls::rget_accumulate);
}

/// False for a call that is not known here.
inline bool record_one_sided(Scribe& scribe, const CallInfo& call) {
  using Fields = WindowLine::Fields;
  if (creates_window(call)) {
    const int comm = scribe.number_of(*call.context);
    scribe.line("Win_create").key(Key::made, scribe.next_made()).mark(Key::shared, call.is(calls::win_allocate_shared));
    scribe.end_on(comm);
    return true;
  }
  const WindowLine* const known = window_line_of(call);
  if (known == nullptr) return false;
  if (call.peer == proc_null) {
    if (known->fields == Fields::request_access) scribe.starting.emplace_back();
    return true;
  }
  const auto& given = details_of<WindowCall>(call);
  const int window = scribe.number_of(*call.context);
  Line line = scribe.line(known->action);
  if (known->fields == Fields::access || known->fields == Fields::request_access) {
    line << call.peer << std::max<std::ptrdiff_t>(given.target.displacement, 0) << call.bytes << byte_code;
    line.mark(Key::reads, fetches(call) && given.op.code() == OpCode::no_op);
  }
  if (known->fields == Fields::assertions) line << given.assertions;
  if (known->fields == Fields::lock) line << call.peer << (given.lock == LockType::exclusive ? 1 : 0);
  if (known->fields == Fields::target) line << call.peer;
  if (known->fields == Fields::group) add_group(line, given.group, call.context->group);
  line.key(Key::win, window);
  if (known->fields == Fields::request_access) scribe.starting.push_back(scribe.number_request());
  if (call.is(calls::win_free)) scribe.forget(*call.context);
  return true;
}

inline void record_one_sided_result(Scribe& scribe, const CallInfo& call) {
  if (creates_window(call)) return scribe.note_made(details_of<WindowCreation>(call).created);
  if (call.is(calls::compare_and_swap) && call.peer != proc_null) {
    scribe.last_line().mark(Key::reads, !details_of<WindowCall>(call).succeeded);
  }
  if (call.is(calls::win_test) && details_of<WindowCall>(call).succeeded) {
    const int window = scribe.number_of(*call.context);
    scribe.line("Win_wait").key(Key::win, window);
  }
}

}  // namespace smpisim::detail::ti
