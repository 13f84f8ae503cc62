// The observers for -trace, -trace-chrome, --explain and --report. Each opens its output at once.
#pragma once

#include <memory>

#include "runtime/session/session.hpp"

namespace smpisim::cli {

std::unique_ptr<SessionPart> make_timeline_trace(const TracingConfig& tracing);

std::unique_ptr<SessionPart> make_analysis(const SessionFlags& flags, const Setup& setup, const Workload& workload);

}  // namespace smpisim::cli
