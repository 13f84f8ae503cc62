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

#include "smpisim/replay/play/message_actions.hpp"
#include "smpisim/replay/play/player.hpp"

namespace smpisim::detail::ti {

/// The request that a `wait` or `test` line names, or `none`.
inline std::uint32_t find_request(Player& player) {
  const Action& action = player.replay.action;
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
    player.replay.remark(
        "this request is not under way, so the line does nothing; an earlier line such as waitall, "
        "which does not say which requests it meant, may have taken it");
    return found;
  }
  if (player.requests.size() == 0) action.reject("this rank has no request under way");
  player.replay.remark("no request under way has this source, destination and tag, so the line does nothing");
  return found;
}

inline void play_wait(Player& player) {
  const std::uint32_t found = find_request(player);
  if (!std::exchange(player.is_gathering, player.replay.action.is(Key::more))) player.awaited.clear();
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
  const Action& action = player.replay.action;
  if (action.size() > 0 && action[0] < static_cast<double>(player.requests.size())) {
    player.replay.remark(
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

inline Task<> complete_some(Rank& self, Completion kind, std::span<Request> requests, Location where) {
  std::vector<Completed> completed;
  if (kind == Completion::wait_any) co_await self.wait_any(requests, where);
  if (kind == Completion::wait_some) co_await self.wait_some(requests, completed, where);
  if (kind == Completion::test_all) co_await self.test_all(requests, {}, where);
  if (kind == Completion::test_any) co_await self.test_any(requests, where);
  if (kind == Completion::test_some) co_await self.test_some(requests, completed, where);
  if (kind == Completion::get_status && !requests.empty()) co_await self.is_done(requests.front(), where);
}

inline Task<> complete_among_all(Player& player, Completion kind) {
  co_await complete_some(player.self, kind, player.requests.all(), player.where);
  player.requests.drop_completed();
}

inline Task<> complete_among_listed(Player& player, Completion kind) {
  std::vector<RequestName> names;
  player.awaited.clear();
  const std::size_t listed = player.replay.action.size();
  for (std::size_t field = 0; field < listed; ++field) {
    const RequestName name = RequestName::numbered(player.replay.action.integer(field));
    const std::uint32_t found = player.requests.find(name);
    if (found == OpenRequests::none) continue;
    names.push_back(name);
    player.awaited.push_back(player.requests.take(found));
  }
  // The one that ended the recorded wait may be complete already, and the others may depend on what follows.
  if ((kind != Completion::wait_some && kind != Completion::wait_any) || names.size() == listed) {
    co_await complete_some(player.self, kind, player.awaited, player.where);
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (player.awaited[i].is_active()) player.requests.add(names[i], std::move(player.awaited[i]));
  }
}

inline void play_complete_some(Player& player) {
  const Completion kind = player.replay.action.kind<Completion>();
  player.early_completion = EarlyCompletion::by_unnamed_wait;
  if (kind == Completion::wait_any ? player.replay.action.is(Key::listed) : player.replay.action.size() > 0)
    return player.start(complete_among_listed(player, kind));
  player.replay.remark("SimGrid does not record which requests this call was given, so all under way are taken");
  player.start(complete_among_all(player, kind));
}

inline void play_cancel_or_free(Player& player) {
  const std::uint32_t found = player.requests.find(RequestName::numbered(player.replay.action.integer(0)));
  if (found == OpenRequests::none) return;
  const Pending* pending = pending_of(player.requests[found]);
  if (pending != nullptr && pending->kind == Pending::Kind::background && receive_of(*pending) == nullptr) {
    player.replay.action.reject("the request of a collective can only be completed");
  }
  if (player.replay.action.syntax().directive == Directive::free) return player.requests.take(found).detach();
  player.start(player.self.cancel(player.requests[found], player.where));
}

inline void play_completion(Player& player) {
  switch (player.replay.action.kind<Completion>()) {
    case Completion::wait:
      return play_wait(player);
    case Completion::test:
      return play_test(player);
    case Completion::wait_all:
      return play_wait_all(player);
    case Completion::wait_any:
    case Completion::wait_some:
    case Completion::test_all:
    case Completion::test_any:
    case Completion::test_some:
    case Completion::get_status:
      return play_complete_some(player);
    case Completion::cancel:
      return play_cancel_or_free(player);
  }
}

}  // namespace smpisim::detail::ti
