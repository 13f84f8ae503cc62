// The actions that send, receive and probe.
#pragma once

#include <climits>
#include <cstddef>
#include <utility>

#include "smpisim/mpi/comm/message_call.hpp"
#include "smpisim/replay/play/local_actions.hpp"
#include "smpisim/replay/play/player.hpp"

namespace smpisim::detail::ti {

// An operation that was cancelled when recorded gets one of these tags, so that it matches nothing on any platform.
inline constexpr int cancelled_send_tag = INT_MAX;
inline constexpr int cancelled_receive_tag = INT_MAX - 1;

inline int destination_in(const Action& action, std::size_t field) {
  const int rank = action.integer(field);
  return rank == undefined_rank ? proc_null : rank;
}

inline int source_in(const Action& action, std::size_t field) {
  const int rank = action.integer(field);
  return rank == undefined_rank ? any_source : rank;
}

/// The source that the action's wildcard took when it was recorded, if that is known.
inline int pinned_source(const Action& action, std::size_t field) {
  return action.integer_or(Key::source, source_in(action, field));
}

inline Buffer message_in(ReplayState& replay, std::size_t count_field, std::size_t type_field) {
  return {nullptr, replay.action.count(count_field), replay.type(type_field)};
}

/// A receive that was truncated when recorded is given the room that it lacked.
inline Buffer room_in(ReplayState& replay, std::size_t count_field, std::size_t type_field) {
  if (replay.action.has(Key::room)) return phantom<std::byte>(replay.action.count_or(Key::room, 0));
  return message_in(replay, count_field, type_field);
}

inline Task<Request> start_persistent(Rank& self, Request request, Location where) {
  co_await self.start(request, where);
  co_return std::move(request);
}

inline void play_send(Player& player) {
  const Action& action = player.replay.action;
  const Comm& comm = player.comm();
  const Location where = player.where;
  const int to = destination_in(action, 0);
  const int tag = action.is(Key::cancelled) ? cancelled_send_tag : action.integer(1);
  const Buffer data = message_in(player.replay, 2, 3);
  const auto& row = action.syntax().row<NoDetails>();
  if (!row.is_immediate()) return player.start(detail::send<void>(port_of(comm), row, data, to, tag, where));
  const RequestName name{comm.rank(), source_in(action, 0), action.integer(1)};
  if (action.is(Key::persistent)) {
    return player.start(start_persistent(player.self, comm.send_init(data, to, tag, row.mode, where), where), name);
  }
  player.start(detail::send<Request>(port_of(comm), row, data, to, tag, where), name);
}

inline Task<Status> probe_and_recv(Comm comm, int source, int tag, Location where) {
  const Status found = co_await comm.probe(source, tag, where);
  co_return co_await comm.recv(phantom<std::byte>(found.bytes), found.source, found.tag, where);
}

inline Task<Request> probe_and_irecv(Comm comm, int source, int tag, Location where) {
  const Status found = co_await comm.probe(source, tag, where);
  co_return co_await comm.irecv(phantom<std::byte>(found.bytes), found.source, found.tag, where);
}

[[gnu::cold]] inline int undefined_source_of_irecv(Player& player) {
  if (player.replay.trace.null_sources.contains({player.world.rank(), player.replay.action.integer(1)})) {
    player.replay.remark(
        "SimGrid writes -333 for MPI_ANY_SOURCE and for MPI_PROC_NULL; it is taken as MPI_PROC_NULL "
        "where no message is left over for it");
    return proc_null;
  }
  player.replay.remark(
      "SimGrid writes -333 for MPI_ANY_SOURCE and for MPI_PROC_NULL; it is taken as MPI_ANY_SOURCE "
      "where messages are left over for it");
  return any_source;
}

inline void play_recv(Player& player) {
  const Action& action = player.replay.action;
  const Comm& comm = player.comm();
  const Location where = player.where;
  int from = pinned_source(action, 0);
  const int tag = action.is(Key::cancelled) ? cancelled_receive_tag : action.integer_or(Key::tag, action.integer(1));
  const bool probes = action[2] < 0;
  if (!action.syntax().is_immediate) {
    if (probes) return player.start(probe_and_recv(comm, from, tag, where));
    return player.start(comm.recv(room_in(player.replay, 2, 3), from, tag, where));
  }
  const RequestName name{source_in(action, 0), comm.rank(), action.integer(1)};
  if (action[0] == undefined_rank) from = undefined_source_of_irecv(player);
  if (probes) return player.start(probe_and_irecv(comm, from, tag, where), name);
  const Buffer room = room_in(player.replay, 2, 3);
  if (action.is(Key::persistent)) {
    return player.start(start_persistent(player.self, comm.recv_init(room, from, tag, where), where), name);
  }
  player.start(comm.irecv(room, from, tag, where), name);
}

inline void play_sendrecv(Player& player) {
  const Action& action = player.replay.action;
  const Port& port = port_of(player.comm());
  const auto& row = action.syntax().row<ReceiveHalf>();
  const int receive_tag =
      action.is(Key::cancelled) ? cancelled_receive_tag : action.integer_or(Key::tag, action.integer_or(7, 0));
  const p2p::Halves halves{message_in(player.replay, 0, 4), destination_in(action, 1), action.integer_or(6, 0),
                           room_in(player.replay, 2, 5),    pinned_source(action, 3),  receive_tag};
  if (!row.is_immediate()) return player.start(detail::sendrecv<Status>(port, row, halves, player.where));
  player.start(detail::sendrecv<Request>(port, row, halves, player.where), RequestName::background());
}

inline Task<> reserve_message(Player& player, Comm comm, int source, int tag) {
  Message message = co_await comm.mprobe(source, tag, player.where);
  const Status found = message.status();
  player.optional().probed.emplace(MessageName{&comm.context(), found.source, found.tag, found.bytes},
                                   std::move(message));
}

inline void play_mrecv(Player& player) {
  const Action& action = player.replay.action;
  const Comm& comm = player.comm();
  auto& probed = player.optional().probed;
  const MessageName name{&comm.context(), action.integer(0), action.integer(1), action.count(2)};
  const auto found = probed.lower_bound(name);
  if (found == probed.end() || found->first != name) action.reject("no mprobe has found such a message");
  Message message = std::move(probed.extract(found).mapped());
  const Buffer room = phantom<std::byte>(action.count(2));
  if (!action.syntax().is_immediate) return player.start(message.recv(room, player.where));
  player.start(message.irecv(room, player.where), {action.integer(0), comm.rank(), action.integer(1)});
}

inline void play_probe(Player& player) {
  const Action& action = player.replay.action;
  const int from = pinned_source(action, 0);
  const int tag = action.integer_or(Key::tag, action.integer(1));
  switch (action.kind<Probe>()) {
    case Probe::probe:
      return player.start(player.comm().probe(from, tag, player.where));
    case Probe::mprobe:
      return player.start(reserve_message(player, player.comm(), from, tag));
    case Probe::iprobe:
    case Probe::improbe:
      return player.start(discarding(player.comm().iprobe(from, tag, player.where)));
  }
}

inline void play_point_to_point(Player& player) {
  switch (player.replay.action.kind<PointToPoint>()) {
    case PointToPoint::send:
      return play_send(player);
    case PointToPoint::recv:
      return play_recv(player);
    case PointToPoint::sendrecv:
      return play_sendrecv(player);
    case PointToPoint::mrecv:
      return play_mrecv(player);
    case PointToPoint::prepare:
    case PointToPoint::start:
      return;  // a send or a receive with persistent=1 stands for both
  }
}

/// SimGrid's line for MPI_Start gives the destination alone, and the size in bytes.
inline void play_start(Player& player) {
  const Action& action = player.replay.action;
  const Comm& comm = player.world;
  const int to = destination_in(action, 0);
  const int tag = action.integer(1);
  const Buffer data = phantom<std::byte>(action.count(2));
  const Location where = player.where;
  if (to != comm.rank()) {
    Request send = comm.send_init(data, to, tag, SendMode::standard, where);
    return player.start(start_persistent(player.self, std::move(send), where),
                        {comm.rank(), source_in(action, 0), tag});
  }
  player.replay.remark("SimGrid does not record the source of a persistent receive, so any source is taken");
  player.has_sourceless_start = true;
  player.start(start_persistent(player.self, comm.recv_init(data, any_source, tag, where), where),
               {any_source, to, tag});
}

}  // namespace smpisim::detail::ti
