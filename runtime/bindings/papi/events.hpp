// The names and codes of events, which are the same for all ranks, and whether this machine can count them.
#pragma once

#include <algorithm>
#include <map>
#include <set>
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
    if (find_network_event(name) || cli::is_counting(name)) return PAPI_OK;
    // Asking libpapi is slow, and every rank asks the same.
    const auto [found, is_new] = queried_.try_emplace(name);
    if (is_new) found->second = attempt(rank, [&] { cli::require_countable(name); });
    return status_of(found->second, tells_why);
  }

  /// Has the simulation count the events of a set. Those that no running set needs give up their hardware counters,
  /// but only if that is necessary, for the next rank will most likely ask for them again.
  int count(Rank& rank, const std::vector<int>& codes) {
    for (const int code : codes) {
      if (const int status = query(rank, name_of(code), true); status != PAPI_OK) return status;
    }
    const auto count_all = [&] {
      for (const int code : codes) count_one(rank, code);
    };
    Outcome outcome = attempt(rank, count_all);
    if (outcome.status != PAPI_OK) {
      outcome = attempt(rank, [&] {
        for (const int code : removable_) {
          if (running_sets_[code] == 0 && std::ranges::count(codes, code) == 0) cli::remove_event(name_of(code));
        }
        count_all();
      });
    }
    if (is_measured(rank)) set_measured(rank, true);  // there may have been no meter when this burst began
    return status_of(outcome, true);
  }

  /// A set of these events has started, with a `change` of 1, or stopped, with -1.
  void note_running(const std::vector<int>& codes, int change) {
    for (const int code : codes) running_sets_[code] += change;
  }

 private:
  struct Outcome {
    int status = PAPI_OK;
    std::string reason;
  };

  void count_one(Rank& rank, int code) {
    const std::string name = name_of(code);
    if (cli::is_counting(name)) return;
    count_event(rank.simulation(), name);
    cli::restore_event(name);
    removable_.insert(code);
  }

  template <class Action>
  static Outcome attempt(Rank& rank, Action action) {
    const OutsideRank outside;
    const Unmeasured unmeasured{rank};
    try {
      action();
      return {};
    } catch (const CounterError& error) {
      return {error.code, error.what()};
    }
  }

  /// A program may ignore a status, so the summary has it too.
  static int status_of(const Outcome& outcome, bool tells_why) {
    if (tells_why && outcome.status != PAPI_OK) add_note(outcome.reason);
    return outcome.status;
  }

#define SMPISIM_PAPI_NAME(name) "PAPI_" #name,
  std::vector<std::string> presets_{SMPISIM_PAPI_PRESETS(SMPISIM_PAPI_NAME)};
#undef SMPISIM_PAPI_NAME
  std::vector<std::string> natives_{network_events.begin(), network_events.end()};
  std::map<std::string, Outcome> queried_;
  std::set<int> removable_;  ///< all but those that options name, which are counted for the whole run
  std::map<int, int> running_sets_;
};

}  // namespace smpisim::runtime::papi
