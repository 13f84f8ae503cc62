// What a calibration gives: the platform, how well it follows each experiment, and where it is in doubt.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "smpisim/study/fitted_platform.hpp"
#include "smpisim/study/measurements.hpp"

namespace smpisim {

/// One experiment as it was measured, and as the fitted platform simulates it.
struct FittedCurve {
  enum class Use : std::uint8_t { fitted, held_out, outlier };

  struct Point {
    [[nodiscard]] double error() const { return fitted / measured - 1; }

    std::size_t bytes;
    double measured;
    double fitted;
    Use use = Use::fitted;
  };

  /// Of the errors' sizes, outliers apart: 0.5 for the median, 1 for the worst.
  [[nodiscard]] double error(double fraction) const {
    std::vector<double> errors;
    for (const Point& point : points) {
      if (point.use != Use::outlier) errors.push_back(std::abs(point.error()));
    }
    return quantile(errors, fraction);
  }

  Experiment experiment;
  std::vector<Point> points{};
};

/// Sizes for which a platform should not be trusted.
struct Doubt {
  Experiment experiment;
  std::size_t from_bytes;
  std::size_t to_bytes;
  std::string reason;
};

struct Calibration {
  [[nodiscard]] bool is_good() const { return doubts.empty(); }

  FittedPlatform platform;
  std::vector<FittedCurve> curves{};
  double spread = 0;  ///< typical of the repeats of a ping-pong, as a fraction of their median
  std::vector<Doubt> doubts{};
};

}  // namespace smpisim
