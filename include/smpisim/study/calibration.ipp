// The definitions of calibration.hpp.
#pragma once

#include <map>
#include <set>
#include <utility>

#include "smpisim/study/calibration.hpp"
#include "smpisim/study/measurement_checks.hpp"
#include "smpisim/study/model_fitter.hpp"
#include "smpisim/study/screening.hpp"
#include "smpisim/study/verdict.hpp"

namespace smpisim {

Calibration calibrate(const Measurements& measurements, const Simulator& simulator) {
  const double spread = check_measurements(measurements);
  const std::set<std::size_t> held_out = held_out_sizes(measurements);
  std::map<Experiment, std::set<std::size_t>> left_out;
  Measurements to_fit = measurements;
  for (const Experiment experiment : repeated_experiments) {
    left_out[experiment] = outliers(measurements, experiment);
    for (const std::size_t bytes : left_out[experiment]) to_fit.erase(experiment, bytes);
    for (const std::size_t bytes : held_out) to_fit.erase(experiment, bytes);
  }
  if (to_fit.curve(Experiment::pingpong).size() < 4) {
    throw InputError{"the measurements are too noisy to fit: the ping-pong was disturbed at most sizes"};
  }

  ExperimentBench bench{simulator};
  Calibration result{.platform = detail::ModelFitter{to_fit, bench}.fit(), .spread = spread};
  const Scenario scenario = result.platform.scenario();
  for (const Experiment experiment : repeated_experiments) {
    FittedCurve curve{experiment};
    for (const auto& [bytes, sample] : measurements.curve(experiment)) {
      if (sample.median <= 0) continue;
      using Use = FittedCurve::Use;
      const Use use = left_out[experiment].contains(bytes) ? Use::outlier
                      : held_out.contains(bytes)           ? Use::held_out
                                                           : Use::fitted;
      curve.points.push_back({bytes, sample.median, bench.time(scenario, experiment, bytes), use});
    }
    if (!curve.points.empty()) result.curves.push_back(std::move(curve));
  }
  result.doubts = detail::doubts_about(result);
  return result;
}

}  // namespace smpisim
