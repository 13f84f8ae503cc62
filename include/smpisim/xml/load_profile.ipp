// The definitions of load_profile.hpp.
#pragma once

#include <cmath>
#include <numbers>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/text.hpp"
#include "smpisim/base/text_file.hpp"
#include "smpisim/base/units.hpp"
#include "smpisim/platform/host_spec.hpp"
#include "smpisim/xml/load_profile.hpp"

namespace smpisim {

namespace detail {

/// Drawn with formulas of its own, since the standard distributions differ from one library to the next.
class Law {
 public:
  /// Takes a law and its parameters off the front of `words`.
  explicit Law(std::string_view& words) {
    const std::string_view name = take_word(words);
    const auto is = [&](auto... spellings) { return (equal_ignoring_case(name, spellings) || ...); };
    if (is("EXP", "EXPONENTIAL")) {
      kind_ = Kind::exponential;
    } else if (is("UNIF", "UNIFORM")) {
      kind_ = Kind::uniform;
    } else if (is("NORM", "NORMAL", "GAUSS", "GAUSSIAN")) {
      kind_ = Kind::normal;
    } else if (!is("DET")) {
      throw_input_error(in_quotes(name), " is not a law: DET x, EXP rate, UNIF min max or NORM mean deviation");
    }
    first_ = parse_number(take_word(words));
    if (kind_ == Kind::uniform || kind_ == Kind::normal) second_ = parse_number(take_word(words));
    if (kind_ == Kind::exponential) require_positive(first_, "a rate");
    require_not_negative(first_, "a law's parameter");
    require_not_negative(second_, "a law's parameter");
    if (kind_ == Kind::uniform && second_ < first_) throw_input_error("UNIF takes its minimum first");
  }

  /// Neither a delay nor a value can be negative, so such a draw counts as 0.
  double draw(std::mt19937_64& random) const {
    const auto unit = [&] { return static_cast<double>((random() >> 11U) + 1) * 0x1p-53; };  // in (0, 1]
    if (kind_ == Kind::fixed) return first_;
    if (kind_ == Kind::exponential) return std::abs(std::log(unit())) / first_;
    if (kind_ == Kind::uniform) return first_ + (second_ - first_) * unit();
    const double radius = std::sqrt(-2 * std::log(unit()));  // Box and Muller
    return std::max(0.0, first_ + second_ * radius * std::cos(2 * std::numbers::pi * unit()));
  }

 private:
  enum class Kind { fixed, exponential, uniform, normal };

  Kind kind_ = Kind::fixed;
  double first_ = 0;
  double second_ = 0;
};

class ProfileParser {
 public:
  /// A stochastic loop is drawn ahead for at least this many steps, which then repeat.
  static constexpr std::size_t stochastic_steps = std::size_t{1} << 16;

  explicit ProfileParser(const ProfileOptions& options) : period_{options.period}, seed_{options.seed} {}

  void read_line(std::string_view line) {
    if (line.starts_with('%')) return;
    std::string_view rest = line;
    const std::string_view word = take_word(rest);
    if (equal_ignoring_case(word, "LOOPAFTER")) {
      pause_ = parse_time(std::exchange(rest, {}));
      require_not_negative(*pause_, "LOOPAFTER");
    } else if (equal_ignoring_case(word, "PERIODICITY")) {
      period_ = parse_time(std::exchange(rest, {}));
    } else if (equal_ignoring_case(word, "STOCHASTIC")) {
      if (!steps_.empty()) throw_input_error("STOCHASTIC must come before the first step");
      stochastic_ = true;
      if (equal_ignoring_case(trim(rest), "LOOP")) {
        pause_ = pause_.value_or(0);
        rest = {};
      }
    } else if (stochastic_) {
      rest = line;
      const Law delay{rest};
      laws_.emplace_back(delay, Law{rest});
    } else {
      const std::string_view value = take_word(rest);
      if (value.empty()) throw_input_error(in_quotes(line), " is not a time and a value, with a blank between them");
      add({parse_number(word), parse_number(value)});
    }
    if (!trim(rest).empty()) throw_input_error("unexpected ", in_quotes(trim(rest)), " at the end of the line");
  }

  Profile finish() && {
    if (steps_.empty() && laws_.empty()) throw_input_error("the profile has no step");
    if (period_ > 0 && pause_.value_or(0) > 0) throw_input_error("a profile takes LOOPAFTER or a period, not both");
    if (period_ > 0 && stochastic_) throw_input_error("a stochastic profile repeats with LOOP, not with a period");
    if (stochastic_) draw_steps();
    if (period_ <= 0) period_ = pause_ ? steps_.back().time + *pause_ : 0;
    return Profile{std::move(steps_), period_};
  }

 private:
  void add(const Profile::Step& step) {
    Profile::check(step, steps_.empty() ? 0 : steps_.back().time);
    steps_.push_back(step);
  }

  void draw_steps() {
    std::mt19937_64 random{seed_};
    for (double time = 0; steps_.empty() || (pause_ && steps_.size() < stochastic_steps); time += pause_.value_or(0)) {
      for (const auto& [delay, value] : laws_) {
        time += delay.draw(random);
        add({time, value.draw(random)});
      }
    }
  }

  std::vector<Profile::Step> steps_;
  std::vector<std::pair<Law, Law>> laws_;
  bool stochastic_ = false;
  std::optional<double> pause_;  ///< between the last step and the next round
  double period_;
  std::uint64_t seed_;
};

}  // namespace detail

Profile parse_profile(std::string_view text, const std::string& name, const ProfileOptions& options) {
  detail::ProfileParser reader{options};
  detail::for_each_line(text, name, options.first_line, [&](std::string_view line) { reader.read_line(line); });
  try {
    return std::move(reader).finish();
  } catch (const InputError& error) {
    throw_input_error(name, ':', options.first_line, ": ", error.what());
  }
}

Profile load_profile(const std::string& path, const ProfileOptions& options) {
  return parse_profile(detail::read_text_file(path), path, options);
}

}  // namespace smpisim
