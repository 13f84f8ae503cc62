#include "smpisim/study/calibration.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "smpisim/study/calibration_report.hpp"
#include "smpisim/study/experiments.hpp"
#include "smpisim/study/measurement_checks.hpp"
#include "smpisim/study/segment_fit.hpp"
#include "smpisim/study/simulators.hpp"
#include "smpisim/xml/load_platform.hpp"

namespace smpisim::calibration_test {

using doctest::Approx;
using doctest::Contains;

Approx within(double fraction, double value) { return Approx(value).epsilon(fraction).scale(0); }

/// A network with one law up to 1,000 bytes, another up to the threshold, and two beyond it.
struct Truth {
  static constexpr std::size_t threshold = 16000;
  static constexpr double sharing = 1.5;

  static double send(double bytes) { return bytes < threshold ? 400e-9 + 0.05e-9 * bytes : 0; }
  static double receive(double bytes) { return bytes < threshold ? 300e-9 + 0.04e-9 * bytes : 0; }
  static double isend(double bytes) { return bytes < threshold ? 700e-9 + 0.05e-9 * bytes : 0; }
  static double latency(double bytes) { return bytes <= 1100 ? 1.5e-6 : bytes < threshold ? 3e-6 : 8e-6; }
  static double bandwidth(double bytes) {
    return bytes <= 1100 ? 1e9 : bytes < threshold ? 2e9 : bytes <= 1.1e6 ? 5e9 : 3e9;
  }
  static double transfer(double bytes) { return (bytes + 16) / bandwidth(bytes); }
};

struct Noise {
  double spread = 0.03;
  unsigned seed = 1;
  int repeats = 21;
};

/// As the measuring program prints them. One repeat in twenty is interrupted, and takes ten times too long.
std::string measurements_text(Noise noise = {}, const std::string& more = "") {
  std::mt19937 random{noise.seed};
  std::string text = concat("smpisim-measurements 1\nlibrary A <made-up> MPI\nthreshold ", Truth::threshold, '\n');
  const auto add = [&](std::string_view name, std::size_t bytes, double seconds) {
    for (int repeat = 0; repeat < noise.repeats; ++repeat) {
      const double factor = std::lognormal_distribution{0.0, noise.spread}(random);
      text += fmt::format("{} {} {:.6g}\n", name, bytes, seconds * factor * (random() % 20 == 0 ? 10 : 1));
    }
  };
  for (std::size_t octave = 4; octave < 1 << 24; octave *= 2) {
    for (std::size_t size = octave; size < 2 * octave; size += octave / (octave < 256 ? 1 : 4)) {
      const auto bytes = static_cast<double>(size);
      const double rest = Truth::latency(bytes) + Truth::receive(bytes);
      add("pingpong", size, Truth::send(bytes) + rest + Truth::transfer(bytes));
      add("exchange", size, Truth::isend(bytes) + rest + Truth::sharing * Truth::transfer(bytes));
      if (size >= Truth::threshold) continue;
      add("send", size, Truth::send(bytes));
      add("isend", size, Truth::isend(bytes));
      add("recv", size, Truth::receive(bytes));
      add("stream", size, std::max(Truth::send(bytes), Truth::transfer(bytes)));
    }
  }
  add("test", 0, 50e-9);
  return text + more + "end\n";
}

Calibration calibrated(Noise noise = {}, const std::string& more = "") {
  return calibrate(parse_measurements(measurements_text(noise, more)), make_simulation);
}

TEST_CASE("a fit recovers the parameters and breakpoints of noisy measurements") {
  for (const unsigned seed : {1U, 2U, 3U}) {
    CAPTURE(seed);
    const Calibration calibration = calibrated({.seed = seed});
    const FittedPlatform& platform = calibration.platform;
    const Config config = platform.scenario().config;
    const NetworkParameters network{config.network};
    CHECK(calibration_text(calibration).starts_with("Verdict: good."));
    CHECK(config.protocol.detached_below == Truth::threshold);
    CHECK(config.protocol.eager_below == Truth::threshold);
    CHECK(config.costs.test == within(0.03, 50e-9));
    CHECK(platform.two_way_bandwidth == within(0.05, 2 * 3e9 / Truth::sharing));

    std::vector<std::int64_t> breakpoints;
    for (const Segment& row : network.latency_factor.segments()) breakpoints.push_back(row.threshold - 16);
    REQUIRE(breakpoints.size() == 4);
    CHECK((breakpoints[1] >= 1024 && breakpoints[1] < 1280));  // the sizes on either side
    CHECK(breakpoints[2] == Truth::threshold - 1);
    CHECK((breakpoints[3] >= 1 << 20 && breakpoints[3] < 5 << 18));

    for (const std::size_t size : {100UL, 8000UL, 100'000UL, 5'000'000UL}) {
      CAPTURE(size);
      const auto bytes = static_cast<double>(size);
      CHECK(platform.bandwidth * network.bandwidth_factor.factor(size) == within(0.1, Truth::bandwidth(bytes)));
      if (size > 1'000'000) continue;  // where latency is lost in the noise
      CHECK(platform.latency * network.latency_factor.factor(size) == within(0.05, Truth::latency(bytes)));
      if (size >= Truth::threshold) continue;
      CHECK(config.protocol.send_overhead.cost(size) == within(0.05, Truth::send(bytes)));
      CHECK(config.protocol.receive_overhead.cost(size) == within(0.05, Truth::receive(bytes)));
      CHECK(config.protocol.isend_overhead.cost(size) == within(0.2, Truth::isend(bytes)));
    }
    CHECK(calibration.curves[0].error(0.5) < 0.02);  // the ping-pong
    CHECK(calibration.curves[1].error(0.5) < 0.02);  // the exchange
  }
}

TEST_CASE("what a collective takes beyond its messages, and what an unchanged buffer saves, are recovered") {
  std::string more = "library MPICH\n";  // whose gather on two ranks is one message at every size, of a fresh copy
  for (const double bytes : {32768.0, 65536.0, 131072.0, 262144.0}) {
    const double unchanged = Truth::latency(bytes) + Truth::transfer(bytes) / 2;
    more += fmt::format("resend {0} {1}\ngather {0} {2}\n", bytes, unchanged,
                        Truth::latency(bytes) + Truth::transfer(bytes) + 0.25e-9 * bytes);
  }
  const Config config = calibrated({}, more).platform.scenario().config;
  CHECK(config.protocol.resend_factor.factor(100'000) == within(0.05, 2));
  CHECK(config.collective_costs.gather.cost(100'000) == within(0.05, 25e-6));
  CHECK(config.collective_costs.allreduce.empty());
}

TEST_CASE("a library keeps its own selector, however quick its collectives are on two ranks") {
  for (const auto& [library, selector] : {std::pair{"Open MPI v9", "openmpi"}, {"MPICH Version: 9", "mpich"}}) {
    std::string more = concat("library ", library, '\n');
    for (const double bytes : {0x1p20, 0x1p21}) {
      more += fmt::format("bcast {0} {1}\nreduce {0} {1}\n", bytes, Truth::transfer(bytes) / 2);
    }
    const std::map<std::string, std::string> expected{{"coll-selector", selector}};
    CHECK(calibrated({.repeats = 5}, more).platform.scenario().config.algorithms == expected);
  }
}

/// Three repeats at four sizes an octave, on a link of 20 us and 100 MB/s. `factor(experiment, bytes, repeat)` spoils
/// them.
template <class Factor>
Calibration spoiled(Factor factor) {
  Measurements measurements;
  for (std::size_t octave = 64; octave < 1 << 22; octave *= 2) {
    for (std::size_t bytes = octave; bytes < 2 * octave; bytes += octave / 4) {
      for (const Experiment experiment : {Experiment::pingpong, Experiment::exchange, Experiment::allgather}) {
        const double seconds = 20e-6 + 1e-8 * static_cast<double>(bytes);
        for (int repeat = 0; repeat < 3; ++repeat)
          measurements.add(experiment, bytes, seconds * factor(experiment, bytes, repeat));
      }
    }
  }
  return calibrate(measurements, make_simulation);
}

TEST_CASE("disturbed sizes stay out of the fit, and the verdict names them") {
  for (const int clean_repeats : {0, 1}) {
    CAPTURE(clean_repeats);
    const Calibration calibration = spoiled([&](Experiment, std::size_t bytes, int repeat) {
      return bytes >= 5 << 19 && repeat >= clean_repeats ? 54 : 1;
    });
    CHECK(calibration.platform.bandwidth == within(0.01, 1e8));
    const std::string verdict = "Verdict: unreliable for 2621440 to 3670016 bytes.";
    CHECK(calibration_text(calibration).starts_with(verdict));
    const std::string page = calibration_page(calibration);
    CHECK(page.find(verdict) < page.find("were disturbed"));
    CHECK(page.find("were disturbed") < page.find("<svg"));
  }
}

TEST_CASE("a lone outlier changes neither the fit nor the verdict") {
  for (const double factor : {0.1, 3.0, 50.0}) {
    const Calibration calibration =
        spoiled([&](Experiment, std::size_t bytes, int) { return bytes == 1 << 20 ? factor : 1; });
    CHECK(calibration.is_good());
    CHECK(calibration.curves[0].error(1) < 0.01);
  }
}

TEST_CASE("sizes that are held out judge the fit and do not move it") {
  const auto is_held_out = [](std::size_t bytes) { return bytes == 5 << 10 || bytes == 5 << 11; };
  const Calibration clean = spoiled([](Experiment, std::size_t, int) { return 1; });
  const Calibration other = spoiled([&](Experiment, std::size_t bytes, int) { return is_held_out(bytes) ? 1.4 : 1; });
  CHECK(clean.is_good());
  CHECK(other.platform.xml(2) == clean.platform.xml(2));
  CHECK(calibration_text(other).starts_with("Verdict: unreliable for 5120 to 10240 bytes."));
}

TEST_CASE("exchanges that take turns are reported, and become no cost of sending") {
  const Calibration calibration = spoiled([](Experiment experiment, std::size_t bytes, int repeat) {
    return experiment != Experiment::pingpong && bytes >= 1 << 16 && repeat > 0 ? 2 : 1;
  });
  const Config config = calibration.platform.scenario().config;
  CHECK(calibration.platform.two_way_bandwidth == 0);
  CHECK(config.protocol.isend_overhead.cost(1 << 20) < 25e-6);
  CHECK(config.collective_costs.allgather.cost(1 << 20) < 2.5e-3);  // of the 10 ms that a turn takes
  CHECK(calibration_text(calibration).starts_with("Verdict: unreliable for 65536 to 3670016 bytes."));
}

TEST_CASE("uneven measurements give a few moderate factors, and a time that never falls") {
  for (const double pace : {0.7, 1.3, 2.9}) {
    CAPTURE(pace);
    const Calibration calibration = spoiled([&](Experiment, std::size_t bytes, int) {
      return (bytes < 4096 ? 0.3 : 1) * (1 + 0.4 * std::sin(pace * std::log2(static_cast<double>(bytes))));
    });
    const Scenario scenario = calibration.platform.scenario();
    const NetworkParameters network{scenario.config.network};
    CHECK(network.latency_factor.segments().size() <= 4);
    ExperimentBench bench{make_simulation};
    for (const Segment& row : network.latency_factor.segments()) {
      CHECK((row.constant > 0.4 && row.constant < 32));
      if (row.threshold == 0) continue;
      const auto last = static_cast<std::size_t>(row.threshold - 16);
      CHECK(bench.time(scenario, Experiment::pingpong, last + 1) >
            0.9999 * bench.time(scenario, Experiment::pingpong, last));
    }
    for (const Segment& row : network.bandwidth_factor.segments()) CHECK((row.constant > 1.0 / 64 && row.constant < 6));
  }
}

TEST_CASE("computation is scaled only by a clear difference between processors") {
  const auto speeds = [](const std::string& more) {
    const Scenario scenario = calibrated({.repeats = 5}, "host a.org\nalone 0 1e-10\n" + more).platform.scenario();
    return scenario.config.compute.host_speed.value_or(0) / scenario.platform.host(0).speed();
  };
  CHECK(speeds("together 0 1.02e-10\nsimulator-host a\nsimulator-flop 0 1.1e-10\n") == Approx(1));
  CHECK(speeds("together 0 1.5e-10\n") == Approx(1.5));
  CHECK(speeds("together 0 1e-10\nsimulator-host laptop\nsimulator-flop 0 4e-10\n") == Approx(0.25));
}

TEST_CASE("the platform file needs no flag to give the fitted times, and users' text stays text in it") {
  const Calibration calibration = calibrated({}, "barrier 0 1e-4\n");
  const Scenario from_file{parse_platform(calibration.platform.xml(5))};
  CHECK(from_file.platform.host_count() == 5);
  ExperimentBench bench{make_simulation};
  for (const FittedCurve& curve : calibration.curves) {
    for (const FittedCurve::Point& point : {curve.points.front(), curve.points.back()}) {
      CHECK(bench.time(from_file, curve.experiment, point.bytes) == within(1e-4, point.fitted));
    }
  }
  CHECK(calibration.curves.back().points.front().fitted == within(0.01, 1e-4));
  CHECK(calibration_page(calibration).find("A &lt;made-up&gt; MPI") != std::string::npos);
}

TEST_CASE("measurements that cannot be fitted are refused with the reason") {
  CHECK_THROWS_WITH_AS(calibrated({.spread = 0.8}), Contains("too noisy to fit: the repeats of a ping-pong scatter"),
                       InputError);
  CHECK_THROWS_WITH_AS(calibrated({.repeats = 2}), Contains("pingpong of 4 bytes was measured 2 times"), InputError);
  CHECK_THROWS_WITH_AS(calibrated({}, "pingpong 5 2e-6\npingpong 5 2e-6\npingpong 5 2e-6\n"),
                       Contains("exchange of 5 bytes was measured 0 times"), InputError);
  Measurements flat;
  for (std::size_t i = 0; i < 30; ++i) {
    for (const Experiment experiment : {Experiment::pingpong, Experiment::exchange})
      flat.add(experiment, 1UL << (i / 3), 4e-3);
  }
  CHECK_THROWS_WITH_AS(check_measurements(flat), Contains("take turns on one core"), InputError);
}

TEST_CASE("measurements are read as a batch job leaves them, and a fault is named with its line") {
  const Measurements read = parse_measurements(
      "\xEF\xBB\xBFJob 7 starts\r\nsmpisim-measurements 1\r\nThreshold 64\r\n\r\n PingPong\t8  3e-6 \r\n"
      "pingpong 8 1e-6\r\npingpong 8 2e-6 # so\r\nend\r\nJob 7 used 1 node\r\n");
  CHECK(read.threshold == 64);
  CHECK(read.curve(Experiment::pingpong).at(8).median == 2e-6);
  const auto parse = [](const std::string& lines) {
    return parse_measurements("smpisim-measurements 1\n" + lines, "m");
  };
  CHECK_THROWS_WITH_AS(parse("pingpong 8\n"), Contains("m:2: 'pingpong 8' is not of the form"), InputError);
  CHECK_THROWS_WITH_AS(parse("pingpong 8.5 1\n"), Contains("m:2: '8.5' is not a whole number"), InputError);
  CHECK_THROWS_WITH_AS(parse("pingpong 8 -1\n"), Contains("m:2: '-1'"), InputError);
  CHECK_THROWS_WITH_AS(parse("pingpong 8 1,5e-6\n"), Contains("m:2: "), InputError);
  CHECK_THROWS_WITH_AS(parse("threshold 1\n"), Contains("did not finish"), InputError);
  CHECK_THROWS_WITH_AS(parse("end\nsmpisim-measurements 1\n"), Contains("m:3: a second set"), InputError);
  CHECK_THROWS_WITH_AS(parse_measurements("mpirun: no slots", "m"), Contains("holds no measurements"), InputError);
}

TEST_CASE("a segmented fit keeps to its limit of segments, and to no negative time") {
  std::vector<FitPoint> stairs;
  for (std::size_t i = 0; i < 40; ++i) stairs.push_back({100 * (i + 1), i / 4 % 2 == 0 ? 5.0 : -1.0, 1});
  const std::vector<Segment> free = fit_segments(stairs);
  REQUIRE(free.size() == 10);
  CHECK(free[0] == Segment{99, 5, 0});
  CHECK(free[1] == Segment{447, 0, 0});
  CHECK(fit_segments(stairs, {.most_segments = 3}).size() <= 3);
  CHECK(fit_segments({}).empty());
}

}  // namespace smpisim::calibration_test
