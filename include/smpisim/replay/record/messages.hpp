// The lines of sends, receives and probes. Sizes are in bytes, which every datatype fits and matches.
#pragma once

#include <cstddef>
#include <optional>

#include "smpisim/replay/record/rank_recorder.hpp"

namespace smpisim::detail::ti {

/// One side of a message.
struct Posting {
  const Context& context;
  int peer;
  int tag;
  std::size_t bytes;
};

inline bool has_wildcard(int source, int tag) { return source == any_source || tag == any_tag; }

inline void write_posting(RankRecorder& recorder, const CallType& call, const Posting& posting) {
  const int comm = recorder.number_of(posting.context);
  recorder.line(call) << posting.peer << posting.tag << posting.bytes << byte_code;
  recorder.end_on(comm);
}

inline void record_send(RankRecorder& recorder, const CallType& call, const Posting& posting) {
  if (posting.peer != proc_null) write_posting(recorder, call, posting);
}

inline RecordedRequest record_isend(RankRecorder& recorder, const CallType& call, const Posting& posting) {
  if (posting.peer == proc_null) return {};
  write_posting(recorder, call, posting);
  return recorder.number_request({recorder.rank_in(posting.context), posting.peer, posting.tag});
}

inline void note_receiving(RankRecorder& recorder, const Posting& posting) {
  recorder.receiving = {.name = {posting.peer, -1, posting.tag},
                        .line = recorder.line_count(),
                        .has_wildcard = has_wildcard(posting.peer, posting.tag)};
}

inline void record_recv(RankRecorder& recorder, const Posting& posting) {
  if (posting.peer == proc_null) return;
  write_posting(recorder, calls::recv, posting);
  note_receiving(recorder, posting);
}

inline RecordedRequest record_irecv(RankRecorder& recorder, const Posting& posting) {
  if (posting.peer == proc_null) return {};
  write_posting(recorder, calls::irecv, posting);
  return recorder.number_request({posting.peer, recorder.rank_in(posting.context), posting.tag},
                                 has_wildcard(posting.peer, posting.tag));
}

/// The sendRecv line has no tags, so a call with any is written as the three steps that it takes.
inline void record_sendrecv(RankRecorder& recorder, const Posting& out, const Posting& in) {
  if (in.peer == proc_null) return record_send(recorder, calls::send, out);
  if (out.peer == proc_null) return record_recv(recorder, in);

  if (out.tag == 0 && in.tag == 0) {
    const int comm = recorder.number_of(out.context);
    recorder.line(calls::sendrecv) << out.bytes << out.peer << in.bytes << in.peer << byte_code << byte_code;
    recorder.end_on(comm);
    return note_receiving(recorder, in);
  }
  const RecordedRequest sent = record_isend(recorder, calls::isend, out);
  recorder.receiving = record_irecv(recorder, in);
  recorder.line_on(calls::wait, recorder.receiving).mark(Key::more);
  recorder.line_on(calls::wait, sent);
  recorder.release(recorder.receiving);
  recorder.release(sent);
}

inline void record_isendrecv(RankRecorder& recorder, const CallType& call, const Posting& out, const Posting& in) {
  const int comm = recorder.number_of(out.context);
  recorder.line(call) << out.bytes << out.peer << in.bytes << in.peer << byte_code << byte_code << out.tag << in.tag;
  recorder.end_on(comm);
  recorder.starting.push_back(
      recorder.number_request({in.peer, recorder.rank_in(in.context), in.tag}, has_wildcard(in.peer, in.tag)));
}

constexpr const CallType& immediate_send(SendMode mode) {
  switch (mode) {
    case SendMode::synchronous:
      return calls::issend;
    case SendMode::buffered:
      return calls::ibsend;
    case SendMode::ready:
      return calls::irsend;
    case SendMode::standard:
      break;
  }
  return calls::isend;
}

inline void record_start(RankRecorder& recorder, const PersistentInfo& plan) {
  const Posting posting{*plan.context, plan.peer, plan.tag, plan.bytes};
  recorder.starting.push_back(plan.is_send ? record_isend(recorder, immediate_send(plan.mode), posting)
                                           : record_irecv(recorder, posting));
  if (plan.peer != proc_null) recorder.last_line().mark(Key::persistent);
}

inline void record_mrecv(RankRecorder& recorder, const CallInfo& call) {
  if (call.peer != proc_null) {
    const int comm = recorder.number_of(*call.context);
    recorder.line(*call.type) << call.peer << call.tag << call.details.as<ProbedMessage>().bytes;
    recorder.end_on(comm);
  }
  if (!call.type->is_immediate()) return;
  recorder.starting.push_back(call.peer != proc_null ? recorder.number_request({call.peer, -1, call.tag})
                                                     : RecordedRequest{});
}

inline void record_point_to_point(RankRecorder& recorder, const CallInfo& call) {
  const CallType& type = *call.type;
  const auto posting = [&call] { return Posting{*call.context, call.peer, call.tag, call.bytes}; };
  switch (type.kind.as<PointToPoint>()) {
    case PointToPoint::send:
      return type.is_immediate() ? recorder.starting.push_back(record_isend(recorder, type, posting()))
                                 : record_send(recorder, type, posting());
    case PointToPoint::recv:
      return type.is_immediate() ? recorder.starting.push_back(record_irecv(recorder, posting()))
                                 : record_recv(recorder, posting());
    case PointToPoint::sendrecv: {
      const auto& half = call.details.as<ReceiveHalf>();
      const Posting in{*call.context, half.source, half.tag, half.bytes};
      if (type.is_immediate()) return record_isendrecv(recorder, type, posting(), in);
      if (!half.is_local_copy) record_sendrecv(recorder, posting(), in);
      return;
    }
    case PointToPoint::mrecv:
      return record_mrecv(recorder, call);
    case PointToPoint::start:
      for (const Request& request : call.details.as<RequestList>()) record_start(recorder, request.arguments());
      return;
    case PointToPoint::prepare:
      return;
  }
}

/// A probe that found something is written as one that blocks, so that a slower replay finds it too.
inline void record_probe(RankRecorder& recorder, const CallSummary& call, const std::optional<Status>& found) {
  if (call.peer == proc_null) return;
  const CallType* written = call.type;
  switch (call.type->kind.as<Probe>()) {
    case Probe::probe:
    case Probe::mprobe:
      break;
    case Probe::iprobe:
      written = found ? &calls::probe : &calls::iprobe;
      break;
    case Probe::improbe:
      written = found ? &calls::mprobe : &calls::iprobe;
      break;
  }
  const int comm = recorder.number_of(*call.context);
  recorder.line(*written) << call.peer << call.tag;
  recorder.end_on(comm);
  if (found && has_wildcard(call.peer, call.tag)) recorder.amend({recorder.line_count(), found->source, found->tag});
}

}  // namespace smpisim::detail::ti
