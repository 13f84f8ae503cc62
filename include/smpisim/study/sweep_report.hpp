// The table of a sweep: as CSV, for a terminal, and as a page with plots.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "smpisim/base/linkage.hpp"
#include "smpisim/study/sweep.hpp"

namespace smpisim {

/// Times are in seconds, at full precision. The cells of a point that did not finish are empty.
SMPISIM_INLINE std::string sweep_csv(const std::vector<SweepRow>& rows);

SMPISIM_INLINE std::string sweep_text(const std::vector<SweepRow>& rows);

SMPISIM_INLINE std::string sweep_page(std::string_view title, const std::vector<SweepRow>& rows, Scaling scaling);

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/study/sweep_report.ipp"
#endif
