// From measurements of a real MPI to a platform, and how well that platform then simulates them.
#pragma once

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "smpisim/study/measurement_checks.hpp"
#include "smpisim/study/model_fitter.hpp"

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
inline Calibration calibrate(const Measurements& measurements, const Simulator& simulator) {
  const double spread = check_measurements(measurements);
  ExperimentBench bench{simulator};
  Calibration result{.platform = detail::ModelFitter{measurements, bench}.fit(), .spread = spread};
  const Scenario scenario = result.platform.scenario();
  for (const Experiment experiment : repeated_experiments) {
    FittedCurve curve{experiment};
    for (const auto& [bytes, sample] : measurements.curve(experiment)) {
      if (sample.median > 0) curve.points.push_back({bytes, sample.median, bench.time(scenario, experiment, bytes)});
    }
    if (!curve.points.empty()) result.curves.push_back(std::move(curve));
  }
  return result;
}

}  // namespace smpisim
