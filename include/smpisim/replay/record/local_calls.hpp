// The lines of the calls that involve no other rank.
#pragma once

#include <utility>

#include "smpisim/replay/record/rank_recorder.hpp"

namespace smpisim::detail::ti {

inline void record_local(RankRecorder& recorder, const CallInfo& call) {
  const World& world = recorder.rank.simulation();
  switch (call.type->kind.as<Local>()) {
    case Local::init:
    case Local::finalize:
    case Local::compute:
      return;  // other events write their lines
    case Local::sleep:
      (recorder.line(calls::sleep) << call.details.as<Amount>().value)
          .mark(Key::exact, world.pricing().has_speed_ups());
      return;
    case Local::wtime:
      (recorder.line(calls::sleep) << world.config().costs.wtime).mark(Key::wtime);
      return;
    case Local::spin:
      (recorder.line(calls::sleep) << 0.0).mark(Key::spin);
      return;
    case Local::migrate:
      recorder.line(calls::migrate).word(call.details.as<Host>().name()).key(Key::host, call.details.as<Host>().id());
      return;
    case Local::other:
      recorder.opaque_calls.push_back(call.type);
  }
}

/// Writes the `location` line of the coming call, once, if such lines are asked for.
inline void locate(RankRecorder& recorder, const CallSummary& call) {
  const World& world = recorder.rank.simulation();
  if (!world.config().tracing.call_location || std::exchange(recorder.is_located, true)) return;
  const Location where = world.resolve(call.where);
  if (where.has_line()) recorder.line("location").word(where.file_name(world.config().absolute_paths)) << where.line();
}

}  // namespace smpisim::detail::ti
