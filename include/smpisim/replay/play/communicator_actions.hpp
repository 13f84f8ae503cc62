// The actions that create and free communicators. Each rank numbers its own, with made=N; the world is 0.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "smpisim/replay/play/player.hpp"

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
  if (!made.is_null()) player.optional().communicators[number] = made;
}

inline void play_communicator_action(Player& player) {
  const Action& action = player.replay.action;
  const auto kind = action.kind<Communicator>();
  if ((kind == Communicator::dup || kind == Communicator::split) && !action.has(Key::made)) return;  // as in SimGrid
  const int number = kind == Communicator::free ? action.integer_or(Key::comm, 0) : made_number(action);
  const Comm& comm = player.comm();
  const Location where = player.where;
  const auto keep = [&](Task<Comm> creation) { player.start(keep_communicator(player, number, std::move(creation))); };
  switch (kind) {
    case Communicator::dup:
    case Communicator::dup_and_barrier:
      if (!action.syntax().is_immediate) return keep(comm.dup(where));
      return player.start(comm.idup(player.optional().communicators[number], where), RequestName::background());
    case Communicator::split:
      if (action.size() != 2) action.reject("its fields are: color key");
      return keep(comm.split(action.integer(0), action.integer(1), where));
    case Communicator::split_type:
      return keep(comm.split_as_by_host(action.integer(0), action.integer(1), where));
    case Communicator::create:
      return keep(comm.create(group_in(action, comm.group()), where));
    case Communicator::create_group:
      return keep(comm.create_group(group_in(action, comm.group()), action.integer_or(Key::tag, 0), where));
    case Communicator::create_inter:
      return keep(
          comm.create_inter(action.integer(0), player.comm(Key::peer), action.integer(1), action.integer(2), where));
    case Communicator::merge:
      return keep(comm.merge(action.integer(0) != 0, where));
    case Communicator::free:
      player.start(comm.free(where));
      player.optional().communicators.erase(number);
  }
}

}  // namespace smpisim::detail::ti
