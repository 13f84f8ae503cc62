// The lines of sends, receives and probes. Sizes are in bytes, which every datatype fits and matches.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "smpisim/replay/scribe.hpp"

namespace smpisim::detail::ti {

/// One side of a message.
struct Posting {
  const Context& context;
  int peer;
  int tag;
  std::size_t bytes;
};

inline bool has_wildcard(int source, int tag) { return source == any_source || tag == any_tag; }

inline void write_posting(Scribe& scribe, const char* action, const Posting& posting) {
  const int comm = scribe.number_of(posting.context);
  scribe.line(action) << posting.peer << posting.tag << posting.bytes << byte_code;
  scribe.end_on(comm);
}

inline void record_send(Scribe& scribe, const Posting& posting, SendMode mode) {
  constexpr std::array actions{"send", "Ssend", "bsend", "send"};
  if (posting.peer != proc_null) write_posting(scribe, actions[static_cast<std::size_t>(mode)], posting);
}

inline RecordedRequest record_isend(Scribe& scribe, const Posting& posting, SendMode mode) {
  constexpr std::array actions{"isend", "ISsend", "ibsend", "isend"};
  if (posting.peer == proc_null) return {};
  write_posting(scribe, actions[static_cast<std::size_t>(mode)], posting);
  return scribe.number_request({posting.context.group.rank_of(scribe.rank.id()), posting.peer, posting.tag});
}

inline void note_receiving(Scribe& scribe, const Posting& posting) {
  scribe.receiving = {.name = {posting.peer, -1, posting.tag},
                      .line = scribe.line_count(),
                      .has_wildcard = has_wildcard(posting.peer, posting.tag)};
}

inline void record_recv(Scribe& scribe, const Posting& posting) {
  if (posting.peer == proc_null) return;
  write_posting(scribe, "recv", posting);
  note_receiving(scribe, posting);
}

inline RecordedRequest record_irecv(Scribe& scribe, const Posting& posting) {
  if (posting.peer == proc_null) return {};
  write_posting(scribe, "irecv", posting);
  return scribe.number_request({posting.peer, posting.context.group.rank_of(scribe.rank.id()), posting.tag},
                               has_wildcard(posting.peer, posting.tag));
}

/// The sendRecv line has no tags, so a call with any is written as the three steps that it takes.
inline void record_sendrecv(Scribe& scribe, const Posting& out, const Posting& in) {
  if (in.peer == proc_null) return record_send(scribe, out, SendMode::standard);
  if (out.peer == proc_null) return record_recv(scribe, in);
  if (p2p::is_local_copy(scribe.comm_of(out.context).port(), out.peer, out.tag, in.peer, in.tag)) return;
  if (out.tag == 0 && in.tag == 0) {
    const int comm = scribe.number_of(out.context);
    scribe.line("sendRecv") << out.bytes << out.peer << in.bytes << in.peer << byte_code << byte_code;
    scribe.end_on(comm);
    return note_receiving(scribe, in);
  }
  const RecordedRequest sent = record_isend(scribe, out, SendMode::standard);
  scribe.receiving = record_irecv(scribe, in);
  scribe.line_on("wait", scribe.receiving).mark(Key::more);
  scribe.line_on("wait", sent);
  scribe.release(scribe.receiving);
  scribe.release(sent);
}

inline void record_start(Scribe& scribe, const Persistent& plan) {
  const Posting posting{*plan.port.context, plan.peer, plan.tag, plan.buffer.bytes()};
  scribe.starting.push_back(plan.is_send ? record_isend(scribe, posting, plan.mode) : record_irecv(scribe, posting));
  if (plan.peer != proc_null) scribe.last_line().mark(Key::persistent);
}

/// A matched receive is written once its message is known, by `record_mrecv`.
inline void record_point_to_point(Scribe& scribe, const CallInfo& call) {
  constexpr std::array sends{&calls::send, &calls::ssend, &calls::bsend, &calls::rsend};
  constexpr std::array isends{&calls::isend, &calls::issend, &calls::ibsend, &calls::irsend};
  if (call.is(calls::start) || call.is(calls::start_all)) {
    for (const Request& request : details_of<std::span<Request>>(call)) record_start(scribe, request.persistent());
    return;
  }
  const Posting posting{*call.context, call.peer, call.tag, call.bytes};
  for (std::size_t mode = 0; mode < sends.size(); ++mode) {
    if (call.type == sends[mode]) return record_send(scribe, posting, static_cast<SendMode>(mode));
    if (call.type == isends[mode]) {
      return scribe.starting.push_back(record_isend(scribe, posting, static_cast<SendMode>(mode)));
    }
  }
  if (call.is(calls::recv)) return record_recv(scribe, posting);
  if (call.is(calls::irecv)) return scribe.starting.push_back(record_irecv(scribe, posting));
  if (call.is(calls::imrecv) && call.peer == proc_null) return scribe.starting.push_back({});
  if (call.is(calls::sendrecv) || call.is(calls::sendrecv_replace)) {
    const auto& in = details_of<ReceiveHalf>(call);
    record_sendrecv(scribe, posting, {*call.context, in.source, in.tag, in.bytes});
  }
}

inline void record_mrecv(Scribe& scribe, const CallInfo& call, std::size_t message_bytes) {
  const int comm = scribe.number_of(*call.context);
  scribe.line(call.is(calls::imrecv) ? "imrecv" : "mrecv") << call.peer << call.tag << message_bytes;
  scribe.end_on(comm);
  if (call.is(calls::imrecv)) scribe.starting.push_back(scribe.number_request({call.peer, -1, call.tag}));
}

/// What a probe of any kind found, from its result.
inline std::optional<Status> probe_result(const CallInfo& call, const void* result) {
  if (result == nullptr) return std::nullopt;
  if (call.is(calls::probe)) return *static_cast<const Status*>(result);
  if (call.is(calls::iprobe)) return *static_cast<const std::optional<Status>*>(result);
  if (call.is(calls::mprobe)) return static_cast<const Message*>(result)->status();
  const auto& message = *static_cast<const std::optional<Message>*>(result);
  return message ? std::optional{message->status()} : std::nullopt;
}

/// A probe that found something is written as one that blocks, so that a slower replay finds it too.
inline void record_probe(Scribe& scribe, const CallInfo& call, const std::optional<Status>& found) {
  if (call.peer == proc_null) return;
  const bool blocks = found || call.is(calls::probe) || call.is(calls::mprobe);
  const bool reserves = call.is(calls::mprobe) || call.is(calls::improbe);
  const int comm = scribe.number_of(*call.context);
  scribe.line(!blocks ? "iprobe" : reserves ? "mprobe" : "probe") << call.peer << call.tag;
  scribe.end_on(comm);
  if (found && has_wildcard(call.peer, call.tag)) scribe.amend({scribe.line_count(), found->source, found->tag});
}

}  // namespace smpisim::detail::ti
