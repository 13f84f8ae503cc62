// A libFuzzer target for the reader of calibrations' measurements, its checks and the regression.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "smpisim/study/measurement_checks.hpp"
#include "smpisim/study/screening.hpp"
#include "smpisim/study/segment_fit.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace smpisim;
  try {
    Measurements measurements = parse_measurements({reinterpret_cast<const char*>(data), size});
    check_measurements(measurements);
    for (const std::size_t bytes : outliers(measurements, Experiment::pingpong))
      measurements.erase(Experiment::pingpong, bytes);
    std::vector<FitPoint> points;
    for (const auto& [bytes, sample] : measurements.curve(Experiment::pingpong)) {
      points.push_back({bytes, sample.median, sample.median});
    }
    for (const Segment& segment : fit_segments(points, {.may_fall = false})) {
      if (!(segment.constant >= 0 && segment.per_byte >= 0 && segment.constant + segment.per_byte < infinity))
        std::abort();
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  return 0;
}
