// How the ranks that create a communicator or a window together find one piece of shared state.
//
// What they agree on is worked out once, in that state, and their messages carry sizes only. A meeting does not make
// ranks wait for each other: one of them may be several creations ahead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "smpisim/mpi/caller.hpp"

namespace smpisim::detail {

/// Who meets, and which of them the caller is.
struct Seat {
  /// All the members of a communicator, and of both sides if it has two.
  static Seat in(const Port& port) {
    const Context& context = *port.context;
    if (!context.is_inter()) return {context.id, 0, {}, context.group.size(), port.rank};
    const int before = is_first_side(context) ? 0 : context.peers.size();
    return {context.id, 0, {}, context.group.size() + context.peers.size(), before + port.rank};
  }

  /// Some members of a communicator, the caller among them.
  static Seat among(const Port& port, const Group& members, int tag) {
    return {port.context->id, tag, members, members.size(), members.rank_of(port.self->id())};
  }

  static bool is_first_side(const Context& side) { return side.group[0] < side.peers[0]; }

  std::uint32_t context;
  int tag;
  Group members;
  int count;
  int index;
};

template <class Call = CallInfo>  // a template, so that a program that creates nothing compiles none of it
class Meetings {
 public:
  /// The state of the caller's next meeting at this seat. All who join it must be making the same kind of call.
  template <class State>
  std::shared_ptr<State> join(const Caller& self, const Seat& seat) {
    const auto position = find(seat);
    Series& series = position->second;
    const std::size_t next = series.attended[static_cast<std::size_t>(seat.index)] - series.forgotten;
    if (next == series.meetings.size()) {
      series.meetings.push_back({self.last_call(), self.id(), seat.count, std::make_shared<State>()});
    }
    Meeting& meeting = series.meetings[next];
    if (meeting.call.type != self.last_call().type) {
      self.reject(self.last_call(), Misuse::other, "rank ", meeting.opener, " calls ",
                  self.simulation().describe(meeting.call), " at this point");
    }
    ++series.attended[static_cast<std::size_t>(seat.index)];
    auto state = std::static_pointer_cast<State>(meeting.state);
    if (--meeting.missing == 0) close(position, next);
    return state;
  }

 private:
  struct Meeting {
    Call call;
    RankId opener;
    int missing;
    std::shared_ptr<void> state;
  };

  /// The meetings of one set of ranks, which fill up in order.
  struct Series {
    int tag;
    Group members;
    std::vector<std::uint32_t> attended;
    std::vector<Meeting> meetings{};
    std::uint32_t forgotten = 0;
  };

  using Table = std::multimap<std::uint64_t, Series>;

  typename Table::iterator find(const Seat& seat) {
    const std::uint64_t key = std::uint64_t{seat.context} << 32U | (seat.members.size() > 0 ? seat.members[0] : 0);
    for (auto at = table_.lower_bound(key); at != table_.end() && at->first == key; ++at) {
      if (at->second.tag == seat.tag && at->second.members == seat.members) return at;
    }
    return table_.emplace(
        key, Series{seat.tag, seat.members, std::vector<std::uint32_t>(static_cast<std::size_t>(seat.count))});
  }

  void close(typename Table::iterator position, std::size_t index) {
    Series& series = position->second;
    series.meetings[index].state = nullptr;
    const auto closed = static_cast<std::uint32_t>(index + 1);
    if (closed == series.meetings.size()) {
      table_.erase(position);
    } else if (closed > series.meetings.size() / 2) {
      series.meetings.erase(series.meetings.begin(), series.meetings.begin() + closed);
      series.forgotten += closed;
    }
  }

  Table table_;
};

template <class State, class Call = CallInfo>
std::shared_ptr<State> meet(const Port& port, const Seat& seat) {
  auto& self = static_cast<Caller&>(*port.self);
  return self.simulation().shared<Meetings<Call>>().template join<State>(self, seat);
}

template <class State>
std::shared_ptr<State> meet(const Port& port) {
  return meet<State>(port, Seat::in(port));
}

}  // namespace smpisim::detail
