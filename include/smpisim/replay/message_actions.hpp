// The actions that send, receive and probe.
#pragma once

#include <climits>
#include <cstddef>
#include <utility>

#include "smpisim/replay/local_actions.hpp"
#include "smpisim/replay/player.hpp"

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

inline Buffer message_in(Stage& stage, std::size_t count_field, std::size_t type_field) {
  return {nullptr, stage.action.count(count_field), stage.type(type_field)};
}

/// A receive that was truncated when recorded is given the room that it lacked.
inline Buffer room_in(Stage& stage, std::size_t count_field, std::size_t type_field) {
  if (stage.action.has(Key::room)) return phantom<std::byte>(stage.action.count_or(Key::room, 0));
  return message_in(stage, count_field, type_field);
}

inline Task<Request> start_persistent(Rank& self, Request request, Location where) {
  co_await self.start(request, where);
  co_return std::move(request);
}

inline void play_send(Player& player) {
  const Action& action = player.stage.action;
  const Comm& comm = player.comm();
  const Location where = player.where;
  const int to = destination_in(action, 0);
  const int tag = action.is(Key::cancelled) ? cancelled_send_tag : action.integer(1);
  const Buffer data = message_in(player.stage, 2, 3);
  const SendMode mode = action.syntax().mode;
  if (!action.syntax().is_immediate()) {
    if (mode == SendMode::standard) return player.start(comm.send(data, to, tag, where));
    return player.start(mode == SendMode::buffered ? comm.bsend(data, to, tag, where)
                                                   : comm.ssend(data, to, tag, where));
  }
  const RequestName name{comm.rank(), source_in(action, 0), action.integer(1)};
  if (action.is(Key::persistent)) {
    return player.start(start_persistent(player.self, comm.send_init(data, to, tag, mode, where), where), name);
  }
  if (mode == SendMode::standard) return player.start(comm.isend(data, to, tag, where), name);
  player.start(mode == SendMode::buffered ? comm.ibsend(data, to, tag, where) : comm.issend(data, to, tag, where),
               name);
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
  if (player.stage.trace.null_sources.contains({player.world.rank(), player.stage.action.integer(1)})) {
    player.stage.remark(
        "SimGrid writes -333 for MPI_ANY_SOURCE and for MPI_PROC_NULL; it is taken as MPI_PROC_NULL "
        "where no message is left over for it");
    return proc_null;
  }
  player.stage.remark(
      "SimGrid writes -333 for MPI_ANY_SOURCE and for MPI_PROC_NULL; it is taken as MPI_ANY_SOURCE "
      "where messages are left over for it");
  return any_source;
}

inline void play_recv(Player& player) {
  const Action& action = player.stage.action;
  const Comm& comm = player.comm();
  const Location where = player.where;
  int from = pinned_source(action, 0);
  const int tag = action.is(Key::cancelled) ? cancelled_receive_tag : action.integer_or(Key::tag, action.integer(1));
  const bool probes = action[2] < 0;
  if (!action.syntax().is_immediate()) {
    if (probes) return player.start(probe_and_recv(comm, from, tag, where));
    return player.start(comm.recv(room_in(player.stage, 2, 3), from, tag, where));
  }
  const RequestName name{source_in(action, 0), comm.rank(), action.integer(1)};
  if (action[0] == undefined_rank) from = undefined_source_of_irecv(player);
  if (probes) return player.start(probe_and_irecv(comm, from, tag, where), name);
  const Buffer room = room_in(player.stage, 2, 3);
  if (action.is(Key::persistent)) {
    return player.start(start_persistent(player.self, comm.recv_init(room, from, tag, where), where), name);
  }
  player.start(comm.irecv(room, from, tag, where), name);
}

inline void play_sendrecv(Player& player) {
  const Action& action = player.stage.action;
  player.start(player.comm().sendrecv(message_in(player.stage, 0, 4), destination_in(action, 1),
                                      room_in(player.stage, 2, 5), pinned_source(action, 3), player.where));
}

inline Task<> reserve_message(Player& player, Comm comm, int source, int tag) {
  Message message = co_await comm.mprobe(source, tag, player.where);
  const Status found = message.status();
  player.rare().probed.emplace(MessageName{&comm.context(), found.source, found.tag, found.bytes}, std::move(message));
}

inline void play_mrecv(Player& player) {
  const Action& action = player.stage.action;
  const Comm& comm = player.comm();
  auto& probed = player.rare().probed;
  const MessageName name{&comm.context(), action.integer(0), action.integer(1), action.count(2)};
  const auto found = probed.lower_bound(name);
  if (found == probed.end() || found->first != name) action.reject("no mprobe has found such a message");
  Message message = std::move(probed.extract(found).mapped());
  const Buffer room = phantom<std::byte>(action.count(2));
  if (!action.syntax().is_immediate()) return player.start(message.recv(room, player.where));
  player.start(message.irecv(room, player.where), {action.integer(0), comm.rank(), action.integer(1)});
}

inline void play_probe(Player& player) {
  const Action& action = player.stage.action;
  const int from = pinned_source(action, 0);
  const int tag = action.integer_or(Key::tag, action.integer(1));
  if (action.verb() == Verb::probe) return player.start(player.comm().probe(from, tag, player.where));
  if (action.verb() == Verb::mprobe) return player.start(reserve_message(player, player.comm(), from, tag));
  player.start(discarding(player.comm().iprobe(from, tag, player.where)));
}

/// SimGrid's line for MPI_Start gives the destination alone, and the size in bytes.
inline void play_start(Player& player) {
  const Action& action = player.stage.action;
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
  player.stage.remark("SimGrid does not record the source of a persistent receive, so any source is taken");
  player.has_sourceless_start = true;
  player.start(start_persistent(player.self, comm.recv_init(data, any_source, tag, where), where),
               {any_source, to, tag});
}

}  // namespace smpisim::detail::ti
