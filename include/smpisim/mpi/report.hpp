// The result of a run that finished.
#pragma once

#include <cstdint>
#include <vector>

namespace smpisim {

struct Report {
  double makespan = 0;               ///< seconds until the last rank or actor finished
  std::vector<double> finish_times;  ///< by RankId
  std::uint64_t messages = 0;        ///< those inside collectives and one-sided calls included
};

}  // namespace smpisim
