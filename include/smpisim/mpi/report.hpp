// The result of a run that finished.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "smpisim/measure/counter_totals.hpp"

namespace smpisim {

struct Report {
  /// What the rank's own code counted. Throws InputError for an event that was not counted.
  [[nodiscard]] std::int64_t counter(std::uint32_t rank, std::string_view event) const {
    return counters.of(rank, event);
  }

  double makespan = 0;               ///< seconds until the last rank or actor finished
  std::vector<double> finish_times;  ///< by RankId
  std::uint64_t messages = 0;        ///< those inside collectives and one-sided calls included
  CounterTotals counters{};
};

}  // namespace smpisim
