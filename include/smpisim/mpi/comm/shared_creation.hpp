// How the ranks that create a communicator or a window together find one piece of shared state.
//
// What they agree on is worked out once, in that state, and their messages carry sizes only. Joining does not make
// ranks wait for each other: one of them may be several creations ahead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "smpisim/p2p/message_layer.hpp"

namespace smpisim::detail {

/// Who takes part in a creation, and which of them the caller is.
struct Participant {
  /// All the members of a communicator, and of both sides if it has two.
  static Participant in(const Port& port) {
    const Context& context = *port.context;
    if (!context.is_inter()) return {context.id, 0, {}, context.group.size(), port.rank};
    const int before = is_first_side(context) ? 0 : context.peers.size();
    return {context.id, 0, {}, context.group.size() + context.peers.size(), before + port.rank};
  }

  /// Some members of a communicator, the caller among them.
  static Participant among(const Port& port, const Group& members, int tag) {
    return {port.context->id, tag, members, members.size(), members.rank_of(port.self->id())};
  }

  static bool is_first_side(const Context& side) { return side.group[0] < side.peers[0]; }

  std::uint32_t context;
  int tag;
  Group members;
  int count;
  int index;
};

template <class Summary = CallSummary>  // a template, so that a program that creates nothing compiles none of it
class SharedCreations {
 public:
  /// The state of the participant's next creation. All who join it must be making the same kind of call.
  template <class State>
  std::shared_ptr<State> join(Endpoint& self, const Participant& participant) {
    const auto position = find(participant);
    Series& series = position->second;
    const std::size_t next = series.joined[static_cast<std::size_t>(participant.index)] - series.forgotten;
    if (next == series.creations.size()) {
      series.creations.push_back({self.last_call(), self.id(), participant.count, std::make_shared<State>()});
    }
    SharedCreation& creation = series.creations[next];
    if (creation.call.type != self.last_call().type) {
      self.reject(Misuse::other, "rank ", creation.first_rank, " calls ",
                  self.boundary().environment().describe(creation.call), " at this point");
    }
    ++series.joined[static_cast<std::size_t>(participant.index)];
    auto state = std::static_pointer_cast<State>(creation.state);
    if (--creation.missing == 0) close(position, next);
    return state;
  }

 private:
  struct SharedCreation {
    Summary call;
    RankId first_rank;
    int missing;
    std::shared_ptr<void> state;
  };

  /// The creations of one set of ranks, which fill up in order.
  struct Series {
    int tag;
    Group members;
    std::vector<std::uint32_t> joined;
    std::vector<SharedCreation> creations{};
    std::uint32_t forgotten = 0;
  };

  using Table = std::multimap<std::uint64_t, Series>;

  typename Table::iterator find(const Participant& participant) {
    const std::uint64_t key =
        std::uint64_t{participant.context} << 32U | (participant.members.size() > 0 ? participant.members[0] : 0);
    for (auto at = table_.lower_bound(key); at != table_.end() && at->first == key; ++at) {
      if (at->second.tag == participant.tag && at->second.members == participant.members) return at;
    }
    return table_.emplace(key, Series{participant.tag, participant.members,
                                      std::vector<std::uint32_t>(static_cast<std::size_t>(participant.count))});
  }

  void close(typename Table::iterator position, std::size_t index) {
    Series& series = position->second;
    series.creations[index].state = nullptr;
    const auto closed = static_cast<std::uint32_t>(index + 1);
    if (closed == series.creations.size()) {
      table_.erase(position);
    } else if (closed > series.creations.size() / 2) {
      series.creations.erase(series.creations.begin(), series.creations.begin() + closed);
      series.forgotten += closed;
    }
  }

  Table table_;
};

template <class State, class Summary = CallSummary>
std::shared_ptr<State> shared_state(const Port& port, const Participant& participant) {
  Endpoint& self = *port.self;
  return self.message_layer().shared<SharedCreations<Summary>>().template join<State>(self, participant);
}

template <class State>
std::shared_ptr<State> shared_state(const Port& port) {
  return shared_state<State>(port, Participant::in(port));
}

}  // namespace smpisim::detail
