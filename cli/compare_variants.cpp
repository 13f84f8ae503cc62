#include "cli/compare_variants.hpp"

#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/session/session.hpp"
#include "smpisim/base/nearest.hpp"
#include "smpisim/base/text.hpp"
#include "smpisim/base/units.hpp"
#include "smpisim/mpi/simulation_base.hpp"
#include "smpisim/study/simulators.hpp"

namespace smpisim::cli {

namespace {

using Change = std::pair<std::string, std::string>;

constexpr std::array<std::string_view, 6> subjects{"bandwidth",   "latency",  "speed",
                                                   "add-latency", "platform", "hostfile"};

/// A comma that no further "name=" follows belongs to a value, such as a file's name.
std::vector<Change> changes_in(std::string_view text) {
  std::vector<Change> changes;
  do {
    const std::string_view piece = text.substr(0, text.find(','));
    take_field(text, ',');
    if (const std::size_t end = piece.find_first_of("=:"); end != std::string_view::npos) {
      changes.emplace_back(trim(piece.substr(0, end)), trim(piece.substr(end + 1)));
    } else if (changes.empty()) {
      throw_input_error("'", piece, "' is not of the form name=value, as in bandwidth=2");
    } else {
      changes.back().second += concat(',', piece);
    }
  } while (!text.empty());
  return changes;
}

double* scale_of(Config& config, std::string_view name) {
  if (name == "bandwidth") return &config.network.bandwidth_scale;
  if (name == "latency") return &config.network.latency_scale;
  return name == "speed" ? &config.speed_scale : nullptr;
}

double read_factor(const Change& change) {
  const double factor = parse_number(change.second);
  if (!(factor >= 1e-12 && factor <= 1e12) && !(factor == 0 && change.first == "latency")) {
    throw_input_error("the factor of ", change.first, " must be from 1e-12 to 1e12, not ", change.second);
  }
  return factor;
}

void apply(const Change& change, SessionFlags& flags, Config& config) {
  const auto& [name, value] = change;
  if (value.empty()) throw_input_error(name, " has no value");
  if (double* const scale = scale_of(config, name)) {
    *scale *= read_factor(change);
  } else if (name == "add-latency") {
    config.network.added_latency += parse_time(value);
    if (!(config.network.added_latency >= 0 && config.network.added_latency < infinity)) {
      throw_input_error("cannot add a latency of ", value);
    }
  } else if (name == "platform") {
    flags.platform = value;
    flags.bandwidth = flags.latency = std::nullopt;
  } else if (name == "hostfile") {
    flags.hostfile = value;
  } else if (name.find('/') != std::string::npos) {
    flags.settings.push_back(change);
  } else {
    throw_input_error("'", name, "' cannot be varied; the nearest is '", nearest_name(name, subjects),
                      "', and an option is written as in smpi/bcast=binomial_tree");
  }
}

/// The recording fixes what these decide, so a variant with one would silently equal the baseline.
void refuse_measuring_options(const Config& baseline, const Config& variant) {
  for (const char* key : {"smpi/host-speed", "smpi/cpu-threshold", "smpisim/burst-overhead", "smpi/flops-per-event",
                          "smpi/comp-adjustment-file"}) {
    const auto value_in = [key](const Config& config) {
      return config.given_options.contains(key) ? config.given_options.at(key) : "";
    };
    if (value_in(baseline) == value_in(variant)) continue;
    throw_input_error(key, " acts while the program is measured, so it cannot be varied; try speed=FACTOR");
  }
}

}  // namespace

void check_scales(const std::string& text) {
  Config scratch;
  for (const Change& change : changes_in(text)) {
    if (scale_of(scratch, change.first) == nullptr) {
      throw_input_error("'", change.first, "' is not bandwidth, latency or speed; --variant changes anything else");
    }
    read_factor(change);
  }
}

Variant make_variant(const std::string& text, SessionFlags flags, int ranks, const Outputs& outputs) try {
  const auto options_of = [](const SessionFlags& given) {
    Config config;
    for (const auto& [key, value] : given.settings) set_option(config, key, value);
    return config;
  };
  const Config baseline = options_of(flags);
  Config config;
  for (const Change& change : changes_in(text)) apply(change, flags, config);
  refuse_measuring_options(baseline, options_of(flags));
  Setup setup = make_setup(flags, config, ranks);
  outputs.protect_setup(flags, setup.config);
  make_simulation(setup);
  return {text, std::move(setup)};
} catch (const InputError& error) {
  throw_input_error("variant ", text, ": ", error.what());
}

}  // namespace smpisim::cli
