// The calls of Comm that create, compare and free communicators. docs/communicators.md gives what each costs.
//
// Each creation is collective, and gives the null communicator to a rank that is left out. The layer is a template over
// Comm, so a program compiles only the calls that it makes.
#pragma once

#include <optional>
#include <span>

#include "smpisim/mpi/collectives.hpp"
#include "smpisim/mpi/creation.hpp"
#include "smpisim/mpi/message.hpp"

namespace smpisim {

/// The details of every call that creates a communicator. Each call sets the fields that it has an argument for.
struct CommCreation {
  void note_result(const CommBase& result) { created = result.port(); }
  void note_result(const Request& /*idup*/) { created = pending->port(); }

  int color = 0;  ///< for a split by host, its id or no_color; for a merge, 1 if high
  int key = 0;
  Group group{};
  const Context* peer = nullptr;  ///< with the next, at the leader of an inter-communicator's creation
  int remote_leader = 0;
  std::span<const int> dims{};     ///< or a graph's index, or the dimensions that a sub-grid keeps
  std::span<const int> periods{};  ///< or a graph's edges
  const CommBase* pending = nullptr;
  Port created{};  ///< set when the call ends; its context is null for a rank that is left out
};

namespace calls {
inline constexpr CallType comm_dup{"comm_dup", CallFamily::communicator};
inline constexpr CallType comm_idup{"comm_idup", CallFamily::communicator};
inline constexpr CallType comm_split{"comm_split", CallFamily::communicator};
inline constexpr CallType comm_split_type{"comm_split_type", CallFamily::communicator};
inline constexpr CallType comm_create{"comm_create", CallFamily::communicator};
inline constexpr CallType comm_create_group{"comm_create_group", CallFamily::communicator};  ///< has a tag
/// CallInfo has the local leader and the tag.
inline constexpr CallType intercomm_create{"intercomm_create", CallFamily::communicator};
inline constexpr CallType intercomm_merge{"intercomm_merge", CallFamily::communicator};
inline constexpr CallType comm_free{"comm_free", CallFamily::communicator};  ///< has no details
}  // namespace calls

template <class Handle>
class Communicators : public Collectives {
 public:
  using Collectives::Collectives;

  [[nodiscard]] bool is_inter() const { return context().is_inter(); }
  /// Whom a source or a destination names. Only for an inter-communicator is it not `group()`.
  [[nodiscard]] const Group& remote_group() const { return context().peers; }
  [[nodiscard]] int remote_size() const { return remote_group().size(); }

  [[nodiscard]] Similarity compare(const Handle& other) const {
    if (&context() == &other.context()) return Similarity::identical;
    if (is_inter() != other.is_inter()) return Similarity::unequal;
    return std::max({Similarity::congruent, groups::compare(group(), other.group()),
                     groups::compare(remote_group(), other.remote_group())});
  }

  /// The same ranks and topology, with messages of its own.
  Task<Handle> dup(Location where = Location::current()) const {
    return collectively(creating(calls::comm_dup, where), detail::dup<Handle>(port()), CommCreation{});
  }

  /// Sets `result` at once, but it may be used only when the request is complete.
  Task<Request> idup(Handle& result, Location where = Location::current()) const {
    return collectively(creating(calls::comm_idup, where), detail::idup(port(), result),
                        CommCreation{.pending = &result});
  }

  /// A communicator for each colour, ordered by key and then by rank.
  Task<Handle> split(int color, int key = 0, Location where = Location::current()) const {
    const CallInfo info = creating(calls::comm_split, where);
    if (color < 0 && color != no_color) caller().reject(info, Misuse::argument, "colour ", color, " is negative");
    return collectively(info, detail::split<Handle>(port(), color, key, nullptr),
                        CommCreation{.color = color, .key = key});
  }

  /// A communicator for each host, as MPI_COMM_TYPE_SHARED gives.
  Task<Handle> split_by_host(int key = 0, bool takes_part = true, Location where = Location::current()) const {
    return split_as_by_host(takes_part ? static_cast<int>(caller().host().id()) : no_color, key, where);
  }

  /// The same with the host given as a colour, so that a replay under another placement makes the recorded parts.
  Task<Handle> split_as_by_host(int color, int key, Location where = Location::current()) const {
    return collectively(creating(calls::comm_split_type, where), detail::split_by_host<Handle>(port(), color, key),
                        CommCreation{.color = color, .key = key});
  }

  /// All ranks call it. The members of a group name the same one; other ranks may name others, disjoint from it.
  Task<Handle> create(const Group& members, Location where = Location::current()) const {
    const CallInfo info = creating(calls::comm_create, where);
    return collectively(info,
                        is_inter() ? detail::create_within_sides<Handle>(port(), members)
                                   : detail::create<Handle>(port(), members, detail::Seat::in(port())),
                        CommCreation{.group = members});
  }

  /// Only the members call it.
  Task<Handle> create_group(const Group& members, int tag = 0, Location where = Location::current()) const {
    CallInfo info = creating_within(calls::comm_create_group, where);
    info.tag = tag;
    if (tag < 0) caller().reject(info, Misuse::tag, "tag ", tag, " is negative");
    return caller().call(info,
                         members.contains(caller().id())
                             ? detail::create<Handle>(port(), members, detail::Seat::among(port(), members, tag))
                             : detail::settle<Handle>(caller(), nullptr),
                         CommCreation{.group = members});
  }

  /// Joins this communicator and a disjoint one. `peer`, in which the leaders reach each other, `remote_leader` and
  /// `tag` matter only at `leader`.
  Task<Handle> create_inter(int leader, const Handle& peer, int remote_leader, int tag = 0,
                            Location where = Location::current()) const {
    CallInfo info = creating_within(calls::intercomm_create, where);
    info.peer = leader;
    info.tag = tag;
    require_peer(info, leader, "local leader");
    if (rank() == leader) {
      if (tag < 0) caller().reject(info, Misuse::tag, "tag ", tag, " is negative");
      require_peer({info.type, where, &peer.context()}, remote_leader, "remote leader");
      if (group().contains(peer.remote_group()[remote_leader])) {
        caller().reject(info, Misuse::rank, "the remote leader is in the local group");
      }
    }
    return collectively(info, detail::create_inter<Handle>(port(), leader, peer.port(), remote_leader, tag),
                        CommCreation{.peer = peer.port().context, .remote_leader = remote_leader});
  }

  /// Both sides of an inter-communicator as one, with the side that says `high` last.
  Task<Handle> merge(bool high, Location where = Location::current()) const {
    const CallInfo info = creating(calls::intercomm_merge, where);
    if (!is_inter()) caller().reject(info, Misuse::comm, "this is not an inter-communicator");
    return collectively(info, detail::merge<Handle>(port(), high), CommCreation{.color = high ? 1 : 0});
  }

  /// Takes no time. Operations under way finish; the memory is given back after them, once all members have called it.
  Task<> free(Location where = Location::current()) const {
    const CallInfo info = creating(calls::comm_free, where);
    if (!detail::Contexts::can_be_freed(context())) {
      caller().reject(info, Misuse::comm, "a predefined communicator cannot be freed");
    }
    return caller().call(info, release(port()));
  }

  /// Polls until a matching message has been posted, and reserves it.
  Task<Message> mprobe(int source, int tag = 0, Location where = Location::current()) const {
    const CallInfo info = checked_receive(calls::mprobe, 0, source, tag, where);
    return caller().call(info, detail::matched_probe<Message>(port(), source, tag));
  }

  Task<std::optional<Message>> improbe(int source, int tag = 0, Location where = Location::current()) const {
    const CallInfo info = checked_receive(calls::improbe, 0, source, tag, where);
    return caller().call(info, detail::matched_probe<std::optional<Message>>(port(), source, tag));
  }

 protected:
  CallInfo creating(const CallType& type, Location where) const { return {&type, where, &context()}; }

  /// Makes `body` a call that all members must make at this point.
  template <class T>
  Task<T> collectively(const CallInfo& info, Task<T> body, const CommCreation& details) const {
    join_collective(port(), info, {.root = info.peer});
    return caller().call(info, std::move(body), details);
  }

  CallInfo creating_within(const CallType& type, Location where) const {
    const CallInfo info = creating(type, where);
    if (is_inter()) caller().reject(info, Misuse::comm, "it is not defined on an inter-communicator");
    return info;
  }

 private:
  static Task<> release(Port port) {
    if (!detail::contexts_of(*port.self).release(*port.context, port.rank)) {
      detail::reject_creation(port, Misuse::comm, "the communicator was freed before");
    }
    co_return;
  }
};

}  // namespace smpisim
