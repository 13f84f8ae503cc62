// The definitions of calibration.hpp.
#pragma once

#include <utility>

#include "smpisim/study/calibration.hpp"
#include "smpisim/study/measurement_checks.hpp"
#include "smpisim/study/model_fitter.hpp"

namespace smpisim {

Calibration calibrate(const Measurements& measurements, const Simulator& simulator) {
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
