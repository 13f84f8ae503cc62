// Tells the two meanings of an irecv from -333 apart, by counting the messages that are left over for it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>

#include "smpisim/replay/format/trace_parser.hpp"

namespace smpisim::detail::ti {

template <class Visit>
void for_each_action(const TraceData& trace, Visit visit) {
  Action action;
  for (std::size_t rank = 0; rank < trace.ranks; ++rank) {
    RankSpool::Reader reader{trace.spool, rank};
    for (std::string_view packed = reader.next(); !packed.empty(); packed = reader.next()) {
      action.unpack(packed, trace.file_of(rank));
      visit(static_cast<int>(rank), action);
    }
  }
}

inline bool is_undefined_irecv(const Action& action) {
  return action.does(PointToPoint::recv) && action.syntax().is_immediate && action[0] == undefined_rank;
}

/// Such an irecv is from MPI_PROC_NULL if the rank's other receives take all that it is sent, or all with that tag.
inline void resolve_undefined_sources(TraceData& trace) {
  std::map<Mailbox, std::int64_t> unclaimed;  // under any_tag, whatever the tag
  for_each_action(trace, [&](int rank, const Action& action) {
    if (is_undefined_irecv(action)) unclaimed[{rank, action.integer(1)}] = unclaimed[{rank, any_tag}] = 0;
  });
  const auto add = [&](int rank, int tag, int messages) {
    const auto all = unclaimed.find({rank, any_tag});
    if (all == unclaimed.end()) return;
    all->second += messages;
    if (const auto own = unclaimed.find({rank, tag}); own != unclaimed.end() && own != all) own->second += messages;
  };
  for_each_action(trace, [&](int rank, const Action& action) {
    if (action.does(PointToPoint::send)) add(action.integer(0), action.integer(1), 1);
    if (action.syntax().directive == Directive::start)
      add(action.integer(0), action.integer(1), action[0] == rank ? -1 : 1);
    if (action.does(PointToPoint::recv) && action[0] != proc_null && !is_undefined_irecv(action))
      add(rank, action.integer(1), -1);
    if (!action.does(PointToPoint::sendrecv)) return;
    add(action.integer(1), 0, 1);
    add(rank, 0, -1);
  });
  for (const auto& [mailbox, messages] : unclaimed) {
    if (messages <= 0 || unclaimed.at({mailbox.first, any_tag}) <= 0) trace.null_sources.insert(mailbox);
  }
}

}  // namespace smpisim::detail::ti
