// How well a calibration fits: as text for a terminal, and as a page that draws measured against fitted.
#pragma once

#include <string>

#include "smpisim/base/linkage.hpp"
#include "smpisim/study/calibration.hpp"

namespace smpisim {

SMPISIM_INLINE std::string calibration_text(const Calibration& calibration);

SMPISIM_INLINE std::string calibration_page(const Calibration& calibration);

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/study/calibration_report.ipp"
#endif
