// The actions that create and free communicators. Each rank numbers its own, with made=N; the world is 0.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "smpisim/replay/player.hpp"

namespace smpisim::detail::ti {

/// The fields, in threes: the first rank in `parent`, the count and the stride of a run of members.
inline Group group_in(const Action& action, const Group& parent) {
  if (action.size() % 3 != 0) action.reject("a group is a list of runs, each its first rank, count and stride");
  std::vector<RankRange> runs;
  for (std::size_t field = 0; field < action.size(); field += 3) {
    const int first = action.integer(field);
    const int count = action.integer(field + 1);
    const int stride = action.integer(field + 2);
    const std::int64_t last = first + (std::int64_t{count} - 1) * stride;
    if (count < 1 || stride == 0 || first < 0 || last < 0 || first >= parent.size() || last >= parent.size()) {
      action.reject("the run ", first, ' ', count, ' ', stride, " does not lie among ", parent.size(), " ranks");
    }
    runs.push_back({first, static_cast<int>(last), stride});
  }
  try {
    return groups::include_ranges(parent, runs);
  } catch (const UsageError& error) {
    action.reject(error.what());
  }
}

inline int made_number(const Action& action) {
  const int number = action.integer_or(Key::made, 0);
  if (number < 1) action.reject("it needs made=N, with a number above 0 for what it makes");
  return number;
}

inline Task<> keep_communicator(Player& player, int number, Task<Comm> creation) {
  const Comm made = co_await std::move(creation);
  if (!made.is_null()) player.rare().communicators[number] = made;
}

inline Task<Comm> start_creation(Player& player) {
  const Action& action = player.stage.action;
  const Comm& comm = player.comm();
  const Location where = player.where;
  if (action.verb() == Verb::comm_split && action.size() != 2) action.reject("its fields are: color key");
  switch (action.verb()) {
    case Verb::comm_split:
      return comm.split(action.integer(0), action.integer(1), where);
    case Verb::comm_split_type:
      return comm.split_as_by_host(action.integer(0), action.integer(1), where);
    case Verb::comm_create:
      return comm.create(group_in(action, comm.group()), where);
    case Verb::comm_create_group:
      return comm.create_group(group_in(action, comm.group()), action.integer_or(Key::tag, 0), where);
    case Verb::intercomm_create:
      return comm.create_inter(action.integer(0), player.comm(Key::peer), action.integer(1), action.integer(2), where);
    case Verb::intercomm_merge:
      return comm.merge(action.integer(0) != 0, where);
    default:
      return comm.dup(where);
  }
}

inline void play_communicator_action(Player& player) {
  const Action& action = player.stage.action;
  const Verb verb = action.verb();
  if ((verb == Verb::comm_dup || verb == Verb::comm_split) && !action.has(Key::made)) return;  // as in SimGrid
  if (verb == Verb::comm_free) {
    player.start(player.comm().free(player.where));
    player.rare().communicators.erase(action.integer_or(Key::comm, 0));
    return;
  }
  const int number = made_number(action);
  if (verb == Verb::comm_self) {
    player.rare().communicators[number] = player.self.comm_self();
  } else if (action.syntax().is_immediate()) {
    const Comm& parent = player.comm();
    player.start(parent.idup(player.rare().communicators[number], player.where), RequestName::background());
  } else {
    player.start(keep_communicator(player, number, start_creation(player)));
  }
}

}  // namespace smpisim::detail::ti
