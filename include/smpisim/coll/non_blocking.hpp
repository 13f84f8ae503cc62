// Leaves a collective to a request.
#pragma once

#include <utility>

#include "smpisim/coll/posted.hpp"
#include "smpisim/p2p/background.hpp"
#include "smpisim/p2p/messaging.hpp"

namespace smpisim::coll {

namespace detail {

/// Gives the receive overheads, which belong to the call that completes the request.
inline Task<double> finish(Posted posted) {
  const ContextHold hold{posted.team().roster().context()};
  Waiter waiter{posted.team().self().engine()};
  for (const Request& request : posted.requests()) waiter.watch(*p2p::active(request));
  co_await waiter.all();
  double overheads = 0;
  for (const Request& request : posted.requests()) overheads += p2p::active(request)->overhead;
  p2p::conclude_all(posted.requests(), {});
  posted.reduce();
  co_return overheads;
}

inline Task<> holding(Context& context, Task<> algorithm) {
  const ContextHold hold{context};
  co_await std::move(algorithm);
}

}  // namespace detail

/// The posting takes the caller's time; the rest goes on beside it.
inline Task<Request> leave_pending(Task<Posted> posting) {
  Posted posted = co_await std::move(posting);
  Endpoint& self = posted.team().self();
  co_return start_background(self, detail::finish(std::move(posted)));
}

inline Task<Request> in_background(Port port, Task<> algorithm) {
  co_return start_background(*port.self, detail::holding(*port.context, std::move(algorithm)));
}

}  // namespace smpisim::coll
