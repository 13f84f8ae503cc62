// Tells the calls that a program might have made differently on another platform.
#pragma once

#include <algorithm>
#include <cstddef>

#include "smpisim/replay/record/rank_recorder.hpp"

namespace smpisim::detail::ti {

/// How the outcome of a call that has just been recorded is a matter of timing, or null if it is not. `requests` are
/// those that a wait or a test can tell apart.
inline const char* timing_dependence_of(const RankRecorder& recorder, const CallInfo& call, std::size_t requests) {
  const CallKind kind = call.type->kind;
  const auto is_open = [](const RecordedRequest& receive) { return receive.name.source == any_source; };
  switch (kind.family()) {
    case CallFamily::point_to_point:
      return is_open(recorder.receiving) || std::ranges::any_of(recorder.starting, is_open) ? "takes any source"
                                                                                            : nullptr;
    case CallFamily::probe:
      if (kind == Probe::iprobe || kind == Probe::improbe) return "polls";
      return call.peer == any_source ? "takes any source" : nullptr;
    case CallFamily::completion:
      if (kind == Completion::cancel) return "races with a match";
      if (kind == Completion::wait_any || kind == Completion::wait_some)
        return requests > 1 ? "takes whichever request ends first" : nullptr;
      return requests > 0 && call.type->has(call_traits::polls) ? "polls" : nullptr;
    case CallFamily::one_sided:
      return kind == OneSided::get_accumulate || kind == OneSided::compare_and_swap
                 ? "fetches a value that others change"
                 : nullptr;
    case CallFamily::window:
      return call.type->has(call_traits::polls) ? "polls" : nullptr;
    case CallFamily::local:
    case CallFamily::collective:
    case CallFamily::communicator:
    case CallFamily::shmem:
      break;
  }
  return nullptr;
}

}  // namespace smpisim::detail::ti
