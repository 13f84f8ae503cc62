// The definitions of options.hpp.
#pragma once

#include <utility>

#include "smpisim/config/option_lookup.hpp"
#include "smpisim/config/options.hpp"

namespace smpisim {

bool set_option(Config& config, std::string_view key, std::string_view value) {
  key = trim(key);
  value = trim(value);
  if (const std::string_view algorithm = detail::find_algorithm_option(key); !algorithm.empty()) {
    config.algorithms[detail::operation_of(algorithm)] = value;
    config.given_options[std::string{algorithm}] = value;
    return true;
  }
  const Option option = detail::find_option(config, key);
  if (option.key == nullptr) {
    detail::check_ignorable(config, key, value);
    return false;
  }
  const Defaults defaults = config.defaults;
  try {
    option.field.set(value);
  } catch (const InputError& error) {
    throw InputError{"option " + std::string{key} + ": " + error.what()};
  }
  if (config.defaults != defaults) detail::change_defaults(config, std::exchange(config.defaults, defaults));
  config.given_options[option.key] = value;
  if (detail::same_key(key, "smpi/flops-per-event") && !config.compute.weights.empty()) {
    config.compute.charge = ComputeConfig::Charge::counted;
  }
  if (!config.simulate_computation) config.compute.charge = ComputeConfig::Charge::declared;
  return true;
}

bool set_option(Config& config, std::string_view setting) {
  const std::size_t colon = setting.find(':');
  if (colon == std::string_view::npos) {
    throw InputError{"the option '" + std::string{setting.substr(0, 80)} + "' is not of the form name:value"};
  }
  return set_option(config, setting.substr(0, colon), setting.substr(colon + 1));
}

void check_options(const Config& config) {
  if (config.protocol.eager_below <= config.protocol.detached_below) return;
  throw_input_error("smpi/async-small-thresh (", config.protocol.eager_below,
                    ") may not exceed smpi/send-is-detached-thresh (", config.protocol.detached_below, ")");
}

void apply_settings(Config& config, std::span<const Setting> settings) {
  Config chosen = config;
  Config overruled;
  for (const auto& [key, value, where] : settings) {
    try {
      set_option(detail::is_chosen(chosen, trim(key)) ? overruled : config, key, value);
    } catch (const InputError& error) {
      throw InputError{where + ": " + error.what()};
    }
  }
}

}  // namespace smpisim
