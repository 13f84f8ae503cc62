// From measurements of a real MPI to a platform, and how well that platform then simulates them.
#pragma once

#include "smpisim/base/linkage.hpp"
#include "smpisim/study/calibration_result.hpp"
#include "smpisim/study/measurements.hpp"
#include "smpisim/study/scenario.hpp"

namespace smpisim {

/// Fits all but the outliers and every fourth size, and judges the fit by simulating every size.
/// Throws InputError, with the reason, for measurements that are incomplete or too noisy to fit.
SMPISIM_INLINE Calibration calibrate(const Measurements& measurements, const Simulator& simulator);

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/study/calibration.ipp"
#endif
