// The wait and test families.
//
// A recording follows each test that succeeded with a `wait`. So where a replay is slower than the recorded run it
// blocks there, and where it is faster the later tests of a request that is already complete do nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "smpisim/replay/message_actions.hpp"
#include "smpisim/replay/player.hpp"

namespace smpisim::detail::ti {

/// The request that a `wait` or `test` line names, or `none`.
inline std::uint32_t find_request(Player& player) {
  const Action& action = player.stage.action;
  if (action.has(Key::req)) return player.requests.find(RequestName::numbered(action.integer_or(Key::req, 0)));
  RequestName name{source_in(action, 0), source_in(action, 1), action.integer(2)};
  if (name.tag < 0 && name.tag != any_tag) name = RequestName::background();
  std::uint32_t found = player.requests.find(name);
  if (found != OpenRequests::none) [[likely]] {
    return found;
  }
  // The wait for a `Start` line's receive gives the source, which that line could not.
  if (player.has_sourceless_start) found = player.requests.find({any_source, name.destination, name.tag});
  if (found != OpenRequests::none || player.early_completion == EarlyCompletion::by_test) return found;
  if (player.early_completion == EarlyCompletion::by_unnamed_wait) {
    player.stage.remark(
        "this request is not under way, so the line does nothing; an earlier line such as waitall, "
        "which does not say which requests it meant, may have taken it");
    return found;
  }
  if (player.requests.size() == 0) action.reject("this rank has no request under way");
  player.stage.remark("no request under way has this source, destination and tag, so the line does nothing");
  return found;
}

inline void play_wait(Player& player) {
  const std::uint32_t found = find_request(player);
  if (!std::exchange(player.is_gathering, player.stage.action.is(Key::more))) player.awaited.clear();
  if (found != OpenRequests::none) player.awaited.push_back(player.requests.take(found));
  if (player.is_gathering || player.awaited.empty()) return;
  if (player.awaited.size() == 1) return player.start(player.self.wait(player.awaited.front(), player.where));
  player.start(player.self.wait_all(player.awaited, {}, player.where));
}

inline void wait_for_all(Player& player) {
  if (player.requests.size() == 0) return;
  player.requests.take_all(player.awaited);
  player.start(player.self.wait_all(player.awaited, {}, player.where));
}

inline void play_wait_all(Player& player) {
  const Action& action = player.stage.action;
  if (action.size() > 0 && action[0] < static_cast<double>(player.requests.size())) {
    player.stage.remark(
        "this waitall was given fewer requests than are under way and does not say which; all are awaited");
  }
  player.early_completion = EarlyCompletion::by_unnamed_wait;
  wait_for_all(player);
}

inline Task<> test_one(Player& player, std::uint32_t position) {
  const std::optional<Status> status = co_await player.self.test(player.requests[position], player.where);
  if (!status) co_return;
  player.requests.take(position).detach();
  player.early_completion = EarlyCompletion::by_test;
}

inline void play_test(Player& player) {
  if (const std::uint32_t found = find_request(player); found != OpenRequests::none)
    player.start(test_one(player, found));
}

inline Task<> complete_some(Rank& self, Verb verb, std::span<Request> requests, Location where) {
  std::vector<Completed> completed;
  if (verb == Verb::wait_any) co_await self.wait_any(requests, where);
  if (verb == Verb::wait_some) co_await self.wait_some(requests, completed, where);
  if (verb == Verb::test_all) co_await self.test_all(requests, {}, where);
  if (verb == Verb::test_any) co_await self.test_any(requests, where);
  if (verb == Verb::test_some) co_await self.test_some(requests, completed, where);
}

inline Task<> complete_among_all(Player& player, Verb verb) {
  co_await complete_some(player.self, verb, player.requests.all(), player.where);
  player.requests.drop_completed();
}

inline Task<> complete_among_listed(Player& player, Verb verb) {
  std::vector<RequestName> names;
  player.awaited.clear();
  const std::size_t listed = player.stage.action.size();
  for (std::size_t field = 0; field < listed; ++field) {
    const RequestName name = RequestName::numbered(player.stage.action.integer(field));
    const std::uint32_t found = player.requests.find(name);
    if (found == OpenRequests::none) continue;
    names.push_back(name);
    player.awaited.push_back(player.requests.take(found));
  }
  // The one that ended the recorded wait may be complete already, and the others may depend on what follows.
  if ((verb != Verb::wait_some && verb != Verb::wait_any) || names.size() == listed) {
    co_await complete_some(player.self, verb, player.awaited, player.where);
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (player.awaited[i].active() != nullptr) player.requests.add(names[i], std::move(player.awaited[i]));
  }
}

inline void play_complete_some(Player& player) {
  const Verb verb = player.stage.action.verb();
  player.early_completion = EarlyCompletion::by_unnamed_wait;
  if (verb == Verb::wait_any ? player.stage.action.is(Key::listed) : player.stage.action.size() > 0)
    return player.start(complete_among_listed(player, verb));
  player.stage.remark("SimGrid does not record which requests this call was given, so all under way are taken");
  player.start(complete_among_all(player, verb));
}

inline void play_cancel_or_free(Player& player) {
  const std::uint32_t found = player.requests.find(RequestName::numbered(player.stage.action.integer(0)));
  if (found == OpenRequests::none) return;
  const Pending* pending = player.requests[found].active();
  if (pending != nullptr && pending->kind == Pending::Kind::background) {
    player.stage.action.reject("the request of a collective can only be completed");
  }
  if (player.stage.action.verb() == Verb::free) return player.requests.take(found).detach();
  player.start(player.self.cancel(player.requests[found], player.where));
}

}  // namespace smpisim::detail::ti
