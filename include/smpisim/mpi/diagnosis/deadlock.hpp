// The exception for a run in which nothing can happen any more, and what each blocked rank was waiting for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/location.hpp"
#include "smpisim/call/call_type.hpp"
#include "smpisim/data/group.hpp"

namespace smpisim {

struct BlockedRank {
  enum class Awaits : std::uint8_t { other, send, receive };

  RankId rank = 0;
  const CallType* call = nullptr;
  Location where;
  /// The message that it waits for; the first, if there are several. The rest holds only if there is one.
  Awaits awaits = Awaits::other;
  bool is_internal = false;  ///< the message is part of a collective, and its tag means nothing to the program
  int peer = any_source;     ///< a RankId
  int tag = 0;
  std::size_t bytes = 0;
};

struct Deadlock : Error {
  Deadlock(const std::string& report, std::vector<BlockedRank> ranks, std::vector<RankId> waiting_in_turn)
      : Error{report}, blocked{std::move(ranks)}, cycle{std::move(waiting_in_turn)} {}

  std::vector<BlockedRank> blocked;
  std::vector<RankId> cycle;  ///< each waits for the next, and the last for the first; empty if there is none
};

}  // namespace smpisim
