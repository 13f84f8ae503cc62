// What-ifs on one recorded run. Every variant replays the same computation, so a difference is free of timing noise,
// and a variant that changes nothing gives exactly the baseline.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/call/observer.hpp"
#include "smpisim/coll/algorithms.hpp"
#include "smpisim/study/parallel.hpp"
#include "smpisim/study/scenario.hpp"

namespace smpisim {

struct Variant {
  std::string name;
  Scenario scenario;
};

struct AlgorithmRanking {
  struct Entry {
    std::string algorithm;
    double makespan;
  };

  std::string operation;         ///< as a key of Config::algorithms
  std::vector<Entry> entries{};  ///< the fastest first
};

class Comparison {
 public:
  /// Runs the baseline.
  Comparison(Rerun rerun, Scenario baseline, std::size_t threads = 1)
      : rerun_{std::move(rerun)},
        scenario_{std::move(baseline)},
        threads_{threads},
        baseline_{run(scenario_, &calls_)} {}

  [[nodiscard]] const Report& baseline() const { return baseline_; }

  /// One for each variant. An error says which of them it came from.
  [[nodiscard]] std::vector<double> makespans(std::span<const Variant> variants) const {
    std::vector<double> makespans(variants.size());
    for_each_index(variants.size(), threads_, [&](std::size_t index) {
      try {
        makespans[index] = run(variants[index].scenario).makespan;
      } catch (const InputError& error) {
        throw_input_error("variant ", variants[index].name, ": ", error.what());
      }
    });
    return makespans;
  }

  /// The seconds that can be added to each message between two hosts before the run takes `fraction` longer, to within
  /// 0.1%. Empty if latency does not matter.
  [[nodiscard]] std::optional<double> tolerated_latency(double fraction) const {
    if (!(fraction > 0 && fraction < infinity)) throw InputError{"the tolerated slowdown must be above 0"};
    const double allowed = fraction * baseline_.makespan;
    const auto excess = [&](double added) {
      Scenario slower = scenario_;
      slower.config.network.added_latency += added;
      return run(std::move(slower)).makespan - baseline_.makespan - allowed;
    };
    // One message on the critical path with this much latency would be too slow.
    double high = 2 * (baseline_.makespan + allowed);
    double high_excess = excess(high);
    if (high_excess <= 0) return std::nullopt;
    // The makespan is nearly convex in the latency, so a chord errs on the low side and a secant beyond on the high.
    double low = 0;
    double low_excess = -allowed;
    for (int step = 0; step < 60 && high - low > 1e-3 * high; ++step) {
      const double chord = std::lerp(low, high, low_excess / (low_excess - high_excess));
      const double guess = step % 3 == 0 ? chord : step % 3 == 1 ? low * 1.0005 : std::sqrt(low * high);
      const double added = guess > low && guess < high ? guess : (low + high) / 2;
      const double found = excess(added);
      (found > 0 ? high : low) = added;
      (found > 0 ? high_excess : low_excess) = found;
    }
    return low;
  }

  /// For each collective that the run calls, tries each of `choices`, which `algorithm_names` gives, and leaves the
  /// other collectives alone. Of equal algorithms the earlier in `choices` comes first. One that refuses the
  /// number of ranks is left out.
  [[nodiscard]] std::vector<AlgorithmRanking> rank_algorithms(
      const std::map<std::string, std::vector<std::string>>& choices) const {
    std::vector<AlgorithmRanking> rankings;
    for (const auto& [operation, algorithms] : choices) {
      if (!calls(operation)) continue;
      std::vector<AlgorithmRanking::Entry> entries(algorithms.size());
      for_each_index(entries.size(), threads_, [&, &key = operation, &names = algorithms](std::size_t index) {
        entries[index] = {names[index], makespan_with(key, names[index])};
      });
      std::erase_if(entries, [](const AlgorithmRanking::Entry& entry) { return entry.makespan == infinity; });
      std::ranges::sort(entries, {}, [&names = algorithms](const AlgorithmRanking::Entry& entry) {
        return std::pair{entry.makespan, std::ranges::find(names, entry.algorithm)};
      });
      if (!entries.empty()) rankings.push_back({operation, std::move(entries)});
    }
    return rankings;
  }

 private:
  struct CollectivesCalled final : Observer {
    [[nodiscard]] Interests interests() const override { return {.messages = false}; }
    void on_call_begin(const Rank& /*rank*/, const CallInfo& call) override {
      if (call.type->family() == CallFamily::collective) types.insert(call.type);
    }
    std::set<const CallType*> types;
  };

  [[nodiscard]] bool calls(const std::string& operation) const {
    const auto& chosen = scenario_.config.algorithms;
    const bool serves_all = chosen.contains("coll-nonblocking") ? chosen.at("coll-nonblocking") == "selected"
                                                                : !scenario_.config.simgrid_collectives;
    return std::ranges::any_of(calls_.types, [&](const CallType* type) {
      return algorithm_key(type->kind.as<call_kinds::Collective>()) == operation &&
             (serves_all || !type->is_immediate());
    });
  }

  [[nodiscard]] double makespan_with(const std::string& operation, const std::string& algorithm) const try {
    Scenario scenario = scenario_;
    scenario.config.algorithms[operation] = algorithm;
    return run(std::move(scenario)).makespan;
  } catch (const InputError&) {
    return infinity;
  }

  /// The recording holds the computation as it was charged, so nothing is measured or adjusted again.
  Report run(Scenario scenario, Observer* observer = nullptr) const {
    scenario.config.compute.charge = ComputeConfig::Charge::declared;
    scenario.config.compute.weights.clear();
    scenario.config.papi_events.clear();
    return rerun_(scenario, observer);
  }

  Rerun rerun_;
  Scenario scenario_;
  std::size_t threads_;
  CollectivesCalled calls_;
  Report baseline_;
};

}  // namespace smpisim
