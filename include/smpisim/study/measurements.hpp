// What the measuring program of `smpisim calibrate` prints: lines of "experiment bytes seconds", repeated.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/base/text_file.hpp"
#include "smpisim/base/units.hpp"
#include "smpisim/study/statistics.hpp"

namespace smpisim {

enum class Experiment : std::uint8_t {
  pingpong,    ///< one way, of a buffer that has just been written
  resend,      ///< the same, of a buffer that never changes
  exchange,    ///< both ways at once
  reexchange,  ///< the same, of buffers that never change
  stream,      ///< one of many sends in a row
  allreduce,
  reduce,
  bcast,
  allgather,
  alltoall,
  gather,
  scatter,
  barrier,
  send,  ///< the time within the call, as for the next five
  isend,
  recv,
  wtime,
  test,
  iprobe,
  first,            ///< the first message, which sets up the connection
  alone,            ///< one flop, while the other rank sleeps
  together,         ///< one flop, while it computes too
  simulator_flop,   ///< one flop, on the machine that simulates
  simulator_burst,  ///< accepted in stored files, and not used: each run measures its own
};

inline constexpr auto experiment_names = std::to_array<std::string_view>(
    {"pingpong",  "resend",   "exchange", "reexchange", "stream",  "allreduce", "reduce",         "bcast",
     "allgather", "alltoall", "gather",   "scatter",    "barrier", "send",      "isend",          "recv",
     "wtime",     "test",     "iprobe",   "first",      "alone",   "together",  "simulator-flop", "simulator-burst"});

constexpr std::string_view name_of(Experiment experiment) {
  return experiment_names[static_cast<std::size_t>(experiment)];
}

/// Those that are timed over many steps, and that a fitted platform can simulate.
inline constexpr std::array repeated_experiments{
    Experiment::pingpong,  Experiment::resend,  Experiment::exchange, Experiment::reexchange, Experiment::stream,
    Experiment::allreduce, Experiment::reduce,  Experiment::bcast,    Experiment::allgather,  Experiment::alltoall,
    Experiment::gather,    Experiment::scatter, Experiment::barrier};

constexpr bool is_collective(Experiment experiment) {
  return experiment >= Experiment::allreduce && experiment <= Experiment::barrier;
}

struct Measurements {
  /// Sizes beyond these cannot come from the measuring program, and would make the fit slow.
  static constexpr std::size_t most_sizes = 400;
  static constexpr std::size_t most_bytes = std::size_t{1} << 27;

  /// One experiment, by size.
  using Curve = std::map<std::size_t, Sample>;

  void add(Experiment experiment, std::size_t bytes, double seconds) {
    auto& sizes = seconds_[static_cast<std::size_t>(experiment)];
    sizes[bytes].push_back(seconds);
    if (sizes.size() > most_sizes) throw_input_error(name_of(experiment), " has more than ", most_sizes, " sizes");
  }

  void erase(Experiment experiment, std::size_t bytes) { seconds_[static_cast<std::size_t>(experiment)].erase(bytes); }

  [[nodiscard]] Curve curve(Experiment experiment) const {
    Curve curve;
    for (const auto& [bytes, times] : seconds_[static_cast<std::size_t>(experiment)]) curve[bytes] = summarise(times);
    return curve;
  }

  /// For an experiment that has no size. Its count is 0 if it was not made.
  [[nodiscard]] Sample single(Experiment experiment) const {
    const auto& sizes = seconds_[static_cast<std::size_t>(experiment)];
    return sizes.empty() ? Sample{} : summarise(sizes.begin()->second);
  }

  std::string library;
  std::string host;            ///< of rank 0
  std::string simulator_host;  ///< where `simulator_flop` was measured
  std::size_t threshold = 0;   ///< the fewest bytes with which a send waits for its receive

 private:
  std::array<std::map<std::size_t, std::vector<double>>, experiment_names.size()> seconds_;
};

namespace detail {

class MeasurementReader {
 public:
  void read(std::string_view line) {
    const std::string_view whole = line;
    const std::string_view key = take_word(line);
    const auto is = [key](std::string_view name) { return equal_ignoring_case(key, name); };
    line = trim(line);
    if (is("smpisim-measurements")) return begin(line);
    if (!has_begun_ || (has_ended_ && !equal_ignoring_case(key.substr(0, 10), "simulator-"))) return;
    if (is("end")) {
      has_ended_ = true;
    } else if (is("threshold")) {
      threshold_ = read_bytes(line);
    } else if (is("library") || is("host") || is("simulator-host")) {
      (is("library") ? result_.library : is("host") ? result_.host : result_.simulator_host) = printable(line);
    } else {
      const auto* const name = std::ranges::find_if(experiment_names, is);
      const std::string_view bytes = take_word(line);
      if (name == experiment_names.end() || line.empty()) {
        throw_input_error(in_quotes(whole), " is not of the form: EXPERIMENT BYTES SECONDS");
      }
      result_.add(static_cast<Experiment>(name - experiment_names.begin()), read_bytes(bytes), read_seconds(line));
    }
  }

  Measurements finish(std::string_view name) && {
    if (!has_begun_) throw_input_error(name, " has no line 'smpisim-measurements 1', so it holds no measurements");
    if (!has_ended_) throw_input_error(name, " has no line 'end': the measuring program did not finish");
    if (!threshold_) throw_input_error(name, " has no line 'threshold BYTES'");
    result_.threshold = *threshold_;
    return std::move(result_);
  }

 private:
  void begin(std::string_view format) {
    if (has_begun_) throw InputError{"a second set of measurements begins here; fit one at a time"};
    if (format != "1") throw_input_error("the format is ", in_quotes(format), ", and only 1 is known");
    has_begun_ = true;
  }

  static std::size_t read_bytes(std::string_view text) {
    const double bytes = parse_number(text);
    if (!(bytes >= 0 && bytes <= Measurements::most_bytes) || bytes != std::floor(bytes)) {
      throw_input_error(in_quotes(text), " is not a whole number of bytes from 0 to ", Measurements::most_bytes);
    }
    return static_cast<std::size_t>(bytes);
  }

  static double read_seconds(std::string_view text) {
    const double seconds = parse_number(trim(text));
    if (seconds != 0 && !(seconds >= 1e-15 && seconds <= 1e4)) {
      throw_input_error(in_quotes(trim(text)), " is not 0, nor from 1e-15 to 10000 seconds");
    }
    return seconds;
  }

  static std::string printable(std::string_view text) {
    std::string shown{text.substr(0, 200)};
    std::ranges::replace_if(shown, [](char letter) { return letter < ' ' || letter > '~'; }, ' ');
    return shown;
  }

  Measurements result_;
  std::optional<std::size_t> threshold_;
  bool has_begun_ = false;
  bool has_ended_ = false;
};

}  // namespace detail

/// What a launcher or a batch system printed before and after the measurements is skipped. Throws InputError.
inline Measurements parse_measurements(std::string_view text, std::string_view name = "measurements") {
  detail::MeasurementReader reader;
  detail::for_each_line(text, name, 1, [&reader](std::string_view line) { reader.read(line); });
  return std::move(reader).finish(name);
}

}  // namespace smpisim
