// The values that several elements of a platform file share: counts, quantities, hosts' figures and coordinates.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/text.hpp"
#include "smpisim/base/units.hpp"
#include "smpisim/platform/builder.hpp"
#include "smpisim/xml/element.hpp"

namespace smpisim::detail {

inline int parse_count(std::string_view text) {
  const std::optional<std::uint64_t> count = parse_digits(trim(text));
  if (!count || *count > std::numeric_limits<int>::max()) {
    throw_input_error(in_quotes(text), " is not a whole number from 0 to ", std::numeric_limits<int>::max());
  }
  return static_cast<int>(*count);
}

/// `parse` of each field. A last separator with nothing after it is harmless.
template <class Parse>
auto parse_list(std::string_view text, char separator, const Parse& parse) {
  std::vector<decltype(parse(text))> values;
  while (!trim(text).empty()) values.push_back(parse(take_field(text, separator)));
  return values;
}

inline std::optional<Coordinates> read_coordinates(const Element& element) {
  if (!element.has("coordinates")) return std::nullopt;
  return element.read("coordinates", [](std::string_view text) {
    std::vector<double> values;
    for (std::string_view rest = text; !trim(rest).empty();) values.push_back(parse_number(take_word(rest)));
    if (values.size() != 3) throw_input_error(in_quotes(text), " is not three numbers, \"x y z\"");
    return Coordinates{values[0], values[1], values[2]};
  });
}

inline Property read_property(const Element& element) {
  element.allow_only({"id", "value"});
  return {element.required("id"), std::string{element.present("value")}};
}

/// Reads quantities, and leaves a note about the first bare number that looks as if its unit was forgotten.
class Quantities {
 public:
  explicit Quantities(PlatformBuilder& builder) : builder_{&builder} {}

  double bandwidth(const Element& element, const char* name) {
    const double value = element.read(name, parse_bandwidth);
    if (value > 0 && value < 1e4) doubt(element, name, "bytes per second");
    return value;
  }

  double latency(const Element& element, const char* name) {
    const double value = element.read(name, parse_time);
    if (value >= 0.1) doubt(element, name, "seconds");
    return value;
  }

  double bandwidth_or_zero(const Element& element, const char* name) {
    return element.has(name) ? bandwidth(element, name) : 0;
  }
  double latency_or_zero(const Element& element, const char* name) {
    return element.has(name) ? latency(element, name) : 0;
  }

  /// The speed, core and pstate attributes.
  HostSpec host(const Element& element) {
    HostSpec spec;
    spec.speeds = element.read("speed", [](std::string_view text) {
      std::vector<double> speeds = parse_list(text, ',', parse_speed);
      if (const std::string_view first = take_field(text, ',');
          speeds.size() > 1 && is_digit(first.back()) && speeds.front() < 1e3 && speeds[1] >= 1e3) {
        throw_input_error("a comma separates pstates, so the first would be ", first,
                          " flop/s; write 2.5Gf, not 2,5Gf");
      }
      return speeds;
    });
    if (spec.speeds.front() < 1e4) doubt(element, "speed", "flop/s");
    if (element.has("core")) spec.cores = element.read("core", parse_count);
    if (element.has("pstate")) spec.pstate = element.read("pstate", parse_count);
    return spec;
  }

 private:
  void doubt(const Element& element, const char* name, const char* unit) {
    if (doubted_ || !is_digit(element.optional(name).back())) return;
    doubted_ = true;
    builder_->add_note(concat(element.where(), ": ", name, '=', in_quotes(element.optional(name)),
                              " has no unit, so it is read in ", unit));
  }

  PlatformBuilder* builder_;
  bool doubted_ = false;
};

}  // namespace smpisim::detail
