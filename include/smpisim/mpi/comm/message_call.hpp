// The point-to-point calls on their way in: the checks of their arguments, and their start from a row of the table.
#pragma once

#include <cstddef>
#include <type_traits>

#include "smpisim/p2p/sendrecv.hpp"

namespace smpisim::detail {

/// Checks that `peer` is a rank that the call's communicator addresses. `role` names it in the error.
inline void require_peer(const Port& port, const CallSummary& call, int peer, const char* role) {
  const int count = call.context->peers.size();
  if (peer < 0 || peer >= count) [[unlikely]] {
    port.boundary().reject(call, Misuse::rank, role, " ", peer, " is not a rank of this communicator of ", count);
  }
}

inline void require_tag(const Port& port, const CallSummary& call) {
  if (call.tag < 0) [[unlikely]] {
    port.boundary().reject(call, Misuse::tag, "tag ", call.tag, " is negative");
  }
}

template <class Details>
Call<Details> checked_send(const Port& port, const CallTypeWith<Details>& type, std::size_t bytes, int destination,
                           int tag, Location where) {
  const Call call{type, where, port.context, destination, tag, bytes};
  if (destination != proc_null) require_peer(port, call, destination, "destination");
  require_tag(port, call);
  return call;
}

template <class Details>
Call<Details> checked_receive(const Port& port, const CallTypeWith<Details>& type, std::size_t bytes, int source,
                              int tag, Location where) {
  const Call call{type, where, port.context, source, tag, bytes};
  if (source != proc_null && source != any_source) require_peer(port, call, source, "source");
  if (tag != any_tag) require_tag(port, call);
  return call;
}

inline Call<ReceiveHalf> checked_pair(const Port& port, const CallTypeWith<ReceiveHalf>& type,
                                      const p2p::Halves& halves, Location where) {
  checked_receive(port, type, halves.in.bytes(), halves.source, halves.receive_tag, where);
  return checked_send(port, type, halves.out.bytes(), halves.destination, halves.send_tag, where);
}

inline ReceiveHalf receive_half(const Port& port, const p2p::Halves& halves) {
  return {halves.source, halves.receive_tag, halves.in.bytes(), p2p::is_local_copy(port, halves)};
}

/// In the mode that the row gives. `Result` is void for a blocking call and Request for an immediate one.
template <class Result>
Task<Result> send(const Port& port, const CallTypeWith<NoDetails>& type, ConstBuffer data, int destination, int tag,
                  Location where) {
  const auto call = checked_send(port, type, data.bytes(), destination, tag, where);
  if constexpr (std::is_void_v<Result>) {
    return port.boundary().call(call, p2p::send(port, data, destination, tag, type.mode));
  } else {
    return port.boundary().call(call, p2p::isend(port, data, destination, tag, type.mode));
  }
}

/// `Result` is Status for a blocking call and Request for an immediate one.
template <class Result>
Task<Result> sendrecv(const Port& port, const CallTypeWith<ReceiveHalf>& type, const p2p::Halves& halves,
                      Location where) {
  const auto call = checked_pair(port, type, halves, where);
  return port.boundary().call(call, p2p::sendrecv<Result>(port, halves), receive_half(port, halves));
}

}  // namespace smpisim::detail
