// How communicators are created, and the messages that it costs. Arguments are checked before.
//
// As in SimGrid, each creation ends with a broadcast of the new communicator's number among its members. All take
// O(P log P) time and O(P) memory over all P ranks. `Handle` is Comm; as templates they are compiled only where used.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "smpisim/coll/collective_check.hpp"
#include "smpisim/coll/setup.hpp"
#include "smpisim/data/groups.hpp"
#include "smpisim/kernel/signal.hpp"
#include "smpisim/mpi/comm.hpp"
#include "smpisim/mpi/comm/message_call.hpp"
#include "smpisim/mpi/comm/process_topology.hpp"
#include "smpisim/mpi/comm/shared_creation.hpp"
#include "smpisim/p2p/contexts.hpp"

namespace smpisim::detail {

/// A call that creates a communicator, on its way in.
class Creation {
 public:
  Creation(const Port& port, const CallTypeWith<CommCreation>& type, Location where, int leader = CallSummary::unused,
           int tag = CallSummary::unused)
      : port_{port}, call_{type, where, port.context, leader, tag} {}

  [[nodiscard]] const Port& port() const { return port_; }
  [[nodiscard]] const Call<CommCreation>& summary() const { return call_; }

  template <class... Parts>
  [[noreturn]] void reject(Misuse rule, Parts... parts) const {
    port_.boundary().reject(call_, rule, parts...);
  }

  void require_intra() const {
    if (port_.context->is_inter()) reject(Misuse::comm, "it is not defined on an inter-communicator");
  }
  void require_peer(int peer, const char* role) const { detail::require_peer(port_, call_, peer, role); }

  /// Adds the rank and the call to an error from `step`.
  template <class Step>
  auto naming(Step step) const {
    try {
      return step();
    } catch (const UsageError& error) {
      reject(error.misuse, error.what());
    }
  }

  /// Makes `body` a call that all members must make at this point.
  template <class T>
  Task<T> collectively(Task<T> body, const CommCreation& details = {}) const {
    join_collective(port_, call_, {.root = call_.peer});
    return port_.boundary().call(call_, std::move(body), details);
  }

 private:
  Port port_;
  Call<CommCreation> call_;
};

struct AttachedTopology {
  std::shared_ptr<Topology> shared;
};

inline std::shared_ptr<Topology>& topology_of(Context& context) {
  return context.attachments.get<AttachedTopology>().shared;
}

inline std::size_t side_of(const Context& context) {
  return !context.is_inter() || Participant::is_first_side(context) ? 0 : 1;
}

/// The contexts of a new communicator: one, or one for each side.
struct Sides {
  /// Makes both sides, unless either is empty. `own` is the side of `parent`.
  void make(const Port& parent, const Group& own, const Group& remote) {
    if (std::exchange(is_made, true) || own.size() == 0 || remote.size() == 0) return;
    MessageLayer& layer = parent.self->message_layer();
    const std::uint32_t id = layer.new_context_id();
    const std::size_t side = side_of(*parent.context);
    contexts[side] = &contexts_of(*parent.self).make_side(layer, id, own, remote);
    contexts[1 - side] = &contexts_of(*parent.self).make_side(layer, id, remote, own);
  }

  std::array<Context*, 2> contexts{};
  bool is_made = false;
};

/// Takes the caller's place in a new communicator, or gives the null one if it has none there.
template <class Handle>
Task<Handle> enter(Endpoint& self, Context* context) {
  const int rank = context != nullptr ? context->group.rank_of(self.id()) : Group::not_a_member;
  if (rank == Group::not_a_member) co_return Handle{};
  const Port port = Port::of(self, *context, rank);
  co_await setup::bcast(setup::local_port(port), sizeof(int), 0);
  co_return comm_at(port);
}

template <class State = Sides>
Context& duplicate(const Port& port) {
  const Context& parent = *port.context;
  const auto sides = shared_state<State>(port);
  if (parent.is_inter()) sides->make(port, parent.group, parent.peers);
  Context*& copy = sides->contexts[side_of(parent)];
  if (copy == nullptr) copy = &contexts_of(*port.self).make(port.self->message_layer(), parent.group);
  topology_of(*copy) = topology_of(*port.context);
  return *copy;
}

template <class Handle>
Task<Handle> dup(Port port) {
  Context& copy = duplicate(port);
  co_return co_await enter<Handle>(*port.self, &copy);
}

template <class Handle>
Task<Request> idup(Port port, Handle& result) {
  result = comm_at(Port::of(*port.self, duplicate(port), port.rank));
  co_return start_background(*port.self, setup::bcast(setup::local_port(port_of(result)), sizeof(int), 0));
}

/// The ranks may name different groups, as long as these are disjoint.
template <class Handle>
Task<Handle> create(Port port, Group group, Participant participant) {
  struct ByFirstMember : std::map<RankId, Context*> {};
  const auto made = shared_state<ByFirstMember>(port, participant);
  if (!group.contains(port.self->id())) co_return Handle{};
  Context*& context = (*made)[group[0]];
  if (context == nullptr) {
    if (!groups::is_subset(group, port.context->group)) {
      port.self->reject(Misuse::group, "the group has a member that is not in the communicator");
    }
    context = &contexts_of(*port.self).make(port.self->message_layer(), group);
  }
  if (context->group != group) port.self->reject(Misuse::group, "the members of the group name different groups");
  co_return co_await enter<Handle>(*port.self, context);
}

/// The colours and keys of a split, by participant, and the parts that they give.
template <class Color = int>
class Partition {
 public:
  struct Choice {
    Color color;
    int key;
    int participant;
    Context* part = nullptr;
  };

  /// Returns whether it was the last.
  bool choose(const Participant& participant, Color color, int key) {
    choices_.resize(static_cast<std::size_t>(participant.count));
    choices_[static_cast<std::size_t>(participant.index)] = {color, key, participant.index};
    return ++chosen_ == participant.count;
  }

  void make_parts(const Port& port) {
    ordered_.reserve(choices_.size());
    for (Choice& choice : choices_) {
      if (choice.color != no_color) ordered_.push_back(&choice);
    }
    std::sort(ordered_.begin(), ordered_.end(), [](const Choice* a, const Choice* b) {
      return a->color != b->color ? a->color < b->color
             : a->key != b->key   ? a->key < b->key
                                  : a->participant < b->participant;
    });
    for (std::size_t begin = 0, end = 0; begin < ordered_.size(); begin = end) {
      while (end < ordered_.size() && ordered_[end]->color == ordered_[begin]->color) ++end;
      make_part(port, {ordered_.data() + begin, end - begin});
    }
  }

  [[nodiscard]] Context* part_of(int participant) const { return choices_[static_cast<std::size_t>(participant)].part; }

  Signal made;

 private:
  void make_part(const Port& port, std::span<Choice*> choices) {
    const Context& parent = *port.context;
    const std::size_t own = side_of(parent);
    const Group& first = own == 0 ? parent.group : parent.peers;
    const Group& second = own == 0 ? parent.peers : parent.group;
    std::array<std::vector<RankId>, 2> members;
    for (const Choice* choice : choices) {
      if (choice->participant < first.size()) {
        members[0].push_back(first[choice->participant]);
      } else {
        members[1].push_back(second[choice->participant - first.size()]);
      }
    }
    Sides sides;
    if (parent.is_inter()) {
      sides.make(port, Group{std::move(members[own])}, Group{std::move(members[1 - own])});
    } else {
      sides.contexts[0] = &contexts_of(*port.self).make(port.self->message_layer(), Group{std::move(members[0])});
    }
    for (Choice* choice : choices) choice->part = sides.contexts[choice->participant < first.size() ? 0 : 1];
  }

  std::vector<Choice> choices_;
  std::vector<Choice*> ordered_;
  int chosen_ = 0;
};

inline constexpr Buffer split_message = phantom<int>(2);

/// Rank 0 tells the members of each part, taking the parts in the order of their lowest ranks.
template <class Parts>
Task<> lead_split(Port port, const Parts& parts) {
  const Group& parent = port.context->group;
  std::vector<char> told(static_cast<std::size_t>(parent.size()));
  std::vector<Request> requests;
  for (int lowest = 0; lowest < parent.size(); ++lowest) {
    const Context* part = parts.part_of(lowest);
    if (told[static_cast<std::size_t>(lowest)] != 0 || part == nullptr) continue;
    const Group members = part->group;
    requests.clear();
    for (int i = 0; i < members.size(); ++i) {
      const int rank = parent.rank_of(members[i]);
      told[static_cast<std::size_t>(rank)] = 1;
      if (rank == 0) continue;
      Request request = co_await p2p::isend(port, split_message, rank, setup::tag, SendMode::standard);
      requests.push_back(std::move(request));
    }
    co_await p2p::wait_all(port.self->engine(), requests);
  }
}

/// Each part gets `topology`, which may be null.
template <class Handle>
Task<Handle> split(Port port, int color, int key, std::shared_ptr<Topology> topology) {
  const auto parts = shared_state<Partition<>>(port);
  const int participant = Participant::in(port).index;
  if (parts->choose(Participant::in(port), color, key)) parts->make_parts(port);
  if (port.context->is_inter()) {
    co_await setup::join_sides(port, split_message.bytes());
  } else {
    co_await setup::fan_in(port, split_message.bytes());
    if (port.rank == 0) co_await lead_split(port.internal(), *parts);
    if (port.rank != 0 && color != no_color) co_await p2p::recv<void>(port.internal(), split_message, 0, setup::tag);
  }
  Context* const part = color != no_color ? parts->part_of(participant) : nullptr;
  if (topology && !topology_of(*part)) topology_of(*part) = topology;
  topology = nullptr;
  co_return co_await enter<Handle>(*port.self, part);
}

/// SimGrid sends nothing for this, so the ranks only wait for each other.
template <class Handle>
Task<Handle> split_by_host(Port port, int color, int key) {
  const auto parts = shared_state<Partition<>>(port);
  if (parts->choose(Participant::in(port), color, key)) {
    parts->make_parts(port);
    parts->made.notify_all();
  } else {
    co_await parts->made.wait(port.self->engine());
  }
  Context* const part = parts->part_of(Participant::in(port).index);
  co_return part != nullptr ? comm_at(Port::of(*port.self, *part, part->group.rank_of(port.self->id()))) : Handle{};
}

/// The first `size` ranks get a communicator, with the topology that `describe()` gives the first of them to come.
template <class Handle, class Describe>
Task<Handle> create_with_topology(Port port, int size, Describe describe) {
  const auto sides = shared_state<Sides>(port);
  Context*& context = sides->contexts[0];
  if (port.rank >= size) co_return Handle{};
  if (context == nullptr) {
    auto topology = std::make_shared<Topology>();
    describe(*topology, true);
    context = &contexts_of(*port.self).make(port.self->message_layer(), port.context->group.slice(0, size));
    topology_of(*context) = std::move(topology);
  } else if (context->group.size() != size || !describe(*topology_of(*context), false)) {
    port.self->reject(Misuse::topology, "the ranks describe different topologies");
  }
  co_return co_await enter<Handle>(*port.self, context);
}

// Inter-communicators, which SimGrid lacks. Each creation costs a `join_sides` on top.

/// What the two leaders tell each other.
struct Leaders {
  std::array<Group, 2> groups;
  std::uint32_t context_id = 0;
  int arrived = 0;
};

struct SideGroups : Sides {
  std::array<Group, 2> groups;
};

struct Merged {
  std::array<bool, 2> is_high{};
  Context* context = nullptr;
};

/// `peer` matters at the leader only.
template <class Handle>
Task<Handle> create_inter(Port port, int leader, Port peer, int remote_leader, int tag) {
  const auto side = shared_state<Sides>(port);
  if (port.rank == leader) {
    const RankId own = port.self->id();
    const RankId other = peer.context->peers[remote_leader];
    const Group leaders{std::min(own, other), 2, static_cast<int>(std::max(own, other) - std::min(own, other))};
    const std::size_t index = own < other ? 0 : 1;
    const auto both = shared_state<Leaders>(peer, Participant::among(peer, leaders, tag));
    both->groups[index] = port.context->group;
    if (++both->arrived == 2) both->context_id = port.self->message_layer().new_context_id();
    co_await setup::exchange(peer, split_message.bytes(), remote_leader);
    const Group& remote = both->groups[1 - index];
    if (remote.size() == 0) port.self->reject(Misuse::tag, "the remote leader gives another tag");
    if (groups::intersect(remote, port.context->group).size() != 0) {
      port.self->reject(Misuse::comm, "the local and the remote group overlap");
    }
    side->contexts[0] =
        &contexts_of(*port.self).make_side(port.self->message_layer(), both->context_id, port.context->group, remote);
  }
  co_await setup::bcast(port, split_message.bytes(), leader);
  if (side->contexts[0] == nullptr)
    port.self->reject(Misuse::comm, "the local leader calls it on another communicator");
  co_return comm_at(Port::of(*port.self, *side->contexts[0], port.rank));
}

template <class Handle>
Task<Handle> create_within_sides(Port port, Group group) {
  const auto both = shared_state<SideGroups>(port);
  const std::size_t own = side_of(*port.context);
  if (port.rank == 0) {
    if (!groups::is_subset(group, port.context->group)) {
      port.self->reject(Misuse::group, "the group has a member that is not in the local group");
    }
    both->groups[own] = group;
  }
  co_await setup::join_sides(port, split_message.bytes());
  if (both->groups[own] != group) port.self->reject(Misuse::group, "the ranks of one side name different groups");
  both->make(port, group, both->groups[1 - own]);
  co_return co_await enter<Handle>(*port.self, group.contains(port.self->id()) ? both->contexts[own] : nullptr);
}

template <class Handle>
Task<Handle> merge(Port port, bool high) {
  const auto both = shared_state<Merged>(port);
  const Context& parent = *port.context;
  const std::size_t own = side_of(parent);
  if (port.rank == 0) both->is_high[own] = high;
  co_await setup::join_sides(port, sizeof(int));
  if (both->is_high[own] != high) port.self->reject(Misuse::argument, "the ranks of one side differ on `high`");
  if (both->context == nullptr) {
    const bool leads = both->is_high[0] == both->is_high[1] ? own == 0 : !high;
    const Group all = leads ? groups::unite(parent.group, parent.peers) : groups::unite(parent.peers, parent.group);
    both->context = &contexts_of(*port.self).make(port.self->message_layer(), all);
  }
  co_return co_await enter<Handle>(*port.self, both->context);
}

inline Task<> release_context(Port port) {
  if (!contexts_of(*port.self).release(*port.context, port.rank))
    port.self->reject(Misuse::comm, "the communicator was freed before");
  co_return;
}

}  // namespace smpisim::detail
