// Counters and speed-ups for the commands. libpapi is slow to start, so it is loaded only once an event needs it.
#pragma once

#include <string>

#include "runtime/session/session.hpp"

namespace smpisim {
class PapiCounters;
}

namespace smpisim::cli {

/// With the events that the options name, but for those of the network.
PapiCounters make_counters(const Config& config);

/// Adds the network's events, and reads the adjustment file.
void prepare_measurement(SimulationBase& simulation, PapiCounters& counters);

/// After a run that completed: each rank's totals, and the speed-ups that never applied.
void report_measurement(SimulationBase& simulation, Results& results);

/// Throws CounterError unless this machine can count the event.
void require_countable(const std::string& event);

// These act on the counters of the simulation that this thread runs, as PapiCounters' methods of the same names do.
bool is_counting(const std::string& event);
void remove_event(const std::string& event);
void restore_event(const std::string& event);

/// The real libpapi's, or null while that is not loaded.
void* loaded_papi_function(const char* name);

}  // namespace smpisim::cli
