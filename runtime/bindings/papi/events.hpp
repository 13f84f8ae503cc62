// The names and codes of events, which are the same for all ranks, and whether this machine can count them.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "runtime/bindings/papi/entry.hpp"
#include "runtime/process/kernel_calls.hpp"
#include "smpisim/measure/counter_source.hpp"
#include "smpisim/mpi/network_counters.hpp"
#include "smpisim/mpi/unmeasured.hpp"

namespace smpisim::runtime::papi {

class Events {
 public:
  static Events& instance() {
    static Events& events = *new Events;
    return events;
  }

  /// Null if no event has this code.
  [[nodiscard]] const std::string* find(int code) const {
    const std::vector<std::string>& names = code < 0 ? presets_ : natives_;
    const unsigned index = static_cast<unsigned>(code) - static_cast<unsigned>(first_code(code));
    return index < names.size() ? &names[index] : nullptr;
  }

  [[nodiscard]] std::string name_of(int code) const {
    require(find(code) != nullptr, PAPI_ENOEVNT);
    return *find(code);
  }

  static int first_code(int of_kind) { return of_kind < 0 ? PAPI_PRESET_MASK : PAPI_NATIVE_MASK; }

  /// A preset always has a code, and a native event if it can be counted.
  int code_of(Rank& rank, const char* name) {
    require(name != nullptr);
    if (const auto event = find_network_event(name)) return PAPI_NATIVE_MASK + static_cast<int>(*event);
    const auto preset =
        std::ranges::find_if(presets_, [&](const auto& known) { return equal_ignoring_case(known, name); });
    if (preset != presets_.end()) return PAPI_PRESET_MASK + static_cast<int>(preset - presets_.begin());
    auto native = std::ranges::find(natives_, name);
    if (native == natives_.end()) {
      require(query(rank, name, true) == PAPI_OK, PAPI_ENOEVNT);
      native = natives_.emplace(natives_.end(), name);
    }
    return PAPI_NATIVE_MASK + static_cast<int>(native - natives_.begin());
  }

  /// Whether the event could be counted on its own, as a status.
  int query(Rank& rank, const std::string& name, bool tells_why) {
    if (find_network_event(name)) return PAPI_OK;
    return attempt(queried_, rank, name, tells_why, [&] { cli::require_countable(name); });
  }

  /// Has the simulation count the event until the end of the run.
  int count(Rank& rank, const std::string& name) {
    const int status = attempt(counted_, rank, name, true, [&] { count_event(rank.simulation(), name); });
    const OutsideRank outside;
    if (is_measured(rank)) set_measured(rank, true);  // there may have been no meter when this burst began
    return status;
  }

 private:
  struct Outcome {
    int status = PAPI_OK;
    std::string reason;
  };

  /// Asking libpapi is slow, and every rank asks the same. A program may ignore a status, so the summary has it too.
  template <class Action>
  static int attempt(std::map<std::string, Outcome>& outcomes, Rank& rank, const std::string& name, bool tells_why,
                     Action action) {
    const OutsideRank outside;
    const Unmeasured unmeasured{rank};
    const auto [found, is_new] = outcomes.try_emplace(name);
    try {
      if (is_new) action();
    } catch (const CounterError& error) {
      found->second = {error.code, error.what()};
    }
    if (tells_why && found->second.status != PAPI_OK) add_note(found->second.reason);
    return found->second.status;
  }

#define SMPISIM_PAPI_NAME(name) "PAPI_" #name,
  std::vector<std::string> presets_{SMPISIM_PAPI_PRESETS(SMPISIM_PAPI_NAME)};
#undef SMPISIM_PAPI_NAME
  std::vector<std::string> natives_{network_events.begin(), network_events.end()};
  std::map<std::string, Outcome> queried_;
  std::map<std::string, Outcome> counted_;
};

}  // namespace smpisim::runtime::papi
