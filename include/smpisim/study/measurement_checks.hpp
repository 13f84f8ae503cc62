// Whether measurements are worth fitting. A platform made from bad ones would be wrong in every prediction, silently.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <vector>

#include "smpisim/study/measurements.hpp"

namespace smpisim {

namespace detail {

inline void require_complete(const Measurements& measurements, const Measurements::Curve& pingpong) {
  constexpr std::size_t fewest_sizes = 8;
  constexpr std::size_t fewest_repeats = 3;
  constexpr const char* advice = ". Measure on idle nodes, or for longer with --seconds";
  if (pingpong.size() < fewest_sizes) {
    throw_input_error("pingpong was measured at ", pingpong.size(), " sizes, and a fit needs ", fewest_sizes, advice);
  }
  for (const Experiment needed : {Experiment::pingpong, Experiment::exchange, Experiment::stream, Experiment::send,
                                  Experiment::isend, Experiment::recv}) {
    const Measurements::Curve curve = measurements.curve(needed);
    for (const auto& [bytes, trip] : pingpong) {
      if (trip.median <= 0) throw_input_error("a message of ", bytes, " bytes took no time: the clock is too coarse");
      if (needed > Experiment::exchange && bytes >= measurements.threshold) break;
      const std::size_t count = curve.contains(bytes) ? curve.at(bytes).count : 0;
      if (count >= fewest_repeats) continue;
      throw_input_error(name_of(needed), " of ", bytes, " bytes was measured ", count, " times, and a fit needs ",
                        fewest_repeats, advice);
    }
  }
}

}  // namespace detail

/// Returns the typical spread of a ping-pong's repeats. Throws InputError with the reason why there can be no fit.
inline double check_measurements(const Measurements& measurements) {
  constexpr double widest_spread = 0.35;
  constexpr double widest_error = 0.08;
  const Measurements::Curve pingpong = measurements.curve(Experiment::pingpong);
  detail::require_complete(measurements, pingpong);

  std::vector<double> spreads;
  std::vector<double> errors;
  std::size_t reversals = 0;
  double before = 0;
  for (const auto& [bytes, sample] : pingpong) {
    spreads.push_back(sample.spread);
    errors.push_back(sample.error());
    reversals += sample.median < before / 2 ? 1 : 0;
    before = sample.median;
  }
  const auto refuse = [](const std::string& reason) {
    throw_input_error("the measurements are too noisy to fit: ", reason,
                      ". Measure on idle nodes, with a core for each rank, or for longer with --seconds");
  };
  const double spread = quantile(spreads, 0.5);
  if (spread > widest_spread || quantile(errors, 0.5) > widest_error) {
    refuse(fmt::format("the repeats of a ping-pong scatter by {:.0f}%, which leaves their median uncertain by {:.0f}%",
                       100 * spread, 100 * quantile(errors, 0.5)));
  }
  if (reversals > pingpong.size() / 16) {
    refuse(fmt::format("at {} sizes a message took less than half the time of a smaller one", reversals));
  }
  const auto& [largest, slowest] = *pingpong.rbegin();
  if (slowest.median < 2 * pingpong.begin()->second.median) {
    refuse(fmt::format("{} bytes took hardly longer than {}, as when the ranks take turns on one core", largest,
                       pingpong.begin()->first));
  }
  return spread;
}

}  // namespace smpisim
