// From measurements of a real MPI to a platform, and how well that platform then simulates them.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "smpisim/base/linkage.hpp"
#include "smpisim/study/fitted_platform.hpp"
#include "smpisim/study/measurements.hpp"
#include "smpisim/study/scenario.hpp"

namespace smpisim {

/// One experiment as it was measured, and as the fitted platform simulates it.
struct FittedCurve {
  struct Point {
    [[nodiscard]] double error() const { return fitted / measured - 1; }

    std::size_t bytes;
    double measured;
    double fitted;
  };

  /// Of the errors' sizes: 0.5 for the median, 1 for the worst.
  [[nodiscard]] double error(double fraction) const {
    std::vector<double> errors;
    for (const Point& point : points) errors.push_back(std::abs(point.error()));
    return quantile(errors, fraction);
  }

  Experiment experiment;
  std::vector<Point> points{};
};

struct Calibration {
  FittedPlatform platform;
  std::vector<FittedCurve> curves{};
  double spread = 0;  ///< typical of the repeats of a ping-pong, as a fraction of their median
};

/// Throws InputError, with the reason, for measurements that are incomplete or too noisy to fit.
SMPISIM_INLINE Calibration calibrate(const Measurements& measurements, const Simulator& simulator);

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/study/calibration.ipp"
#endif
