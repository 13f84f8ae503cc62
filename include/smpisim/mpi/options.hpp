// Sets a Config from SimGrid's `name:value` options, as given on a command line or in a platform's <config>.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/nearest.hpp"
#include "smpisim/base/text.hpp"
#include "smpisim/mpi/config.hpp"
#include "smpisim/mpi/option_table.hpp"

namespace smpisim {

namespace detail {

/// SimGrid has spelt some keys with '_' and with '-', and people vary the letter case.
constexpr bool same_key(std::string_view typed, std::string_view key) {
  constexpr auto plain = [](char letter) { return letter == '_' ? '-' : to_lower(letter); };
  if (typed.size() != key.size() || key.empty()) return false;
  for (std::size_t i = 0; i < key.size(); ++i) {
    if (plain(typed[i]) != plain(key[i])) return false;
  }
  return true;
}

/// The option spelt `key`, bound to `config`. Its key is null if it sets no field.
[[gnu::cold]] inline Option find_option(Config& config, std::string_view key) {
  for (const Option& option : option_table(config)) {
    if (same_key(key, option.key) || same_key(key, option.alias)) return option;
  }
  return {};
}

constexpr std::string_view find_algorithm_option(std::string_view key) {
  for (const std::string_view option : algorithm_options) {
    if (same_key(key, option)) return option;
  }
  return {};
}

inline std::string operation_of(std::string_view algorithm_option) {
  return std::string{algorithm_option.substr(algorithm_option.find('/') + 1)};
}

[[noreturn, gnu::cold]] inline void refuse_unknown_option(Config& config, std::string_view key) {
  std::vector<std::string_view> keys{algorithm_options.begin(), algorithm_options.end()};
  for (const Option& option : option_table(config)) {
    keys.emplace_back(option.key);
    if (*option.alias != '\0') keys.emplace_back(option.alias);
  }
  for (const std::string_view needless : needless_options) keys.emplace_back(needless);
  throw InputError{"unknown option '" + std::string{key.substr(0, 80)} + "'; the nearest is '" +
                   nearest_name(key, keys) + "' ('smpisim options' lists them all)"};
}

/// Returns if `key` is one of SimGrid's that may be ignored with this value.
[[gnu::cold]] inline void check_ignorable(Config& config, std::string_view key, std::string_view value) {
  for (const std::string_view needless : needless_options) {
    if (same_key(key, needless)) return;
  }
  for (const UnsupportedOption& option : unsupported_options) {
    if (!same_key(key, option.key)) continue;
    const bool off = value == "0" || equal_ignoring_case(value, "off") || equal_ignoring_case(value, "false");
    if (equal_ignoring_case(value, option.harmless_value) || (off && option.harmless_value == "no")) return;
    throw_input_error("option ", option.key, ":", value.substr(0, 80), " is not supported: ", option.reason);
  }
  refuse_unknown_option(config, key);
}

/// Whether the user chose the option's value, by `set_option` or by writing to its field.
[[gnu::cold]] inline bool is_chosen(Config& config, std::string_view key) {
  if (const Option option = find_option(config, key); option.key != nullptr) {
    Config defaults;
    return config.given_options.contains(option.key) || option.field.text() != find_option(defaults, key).field.text();
  }
  const std::string_view algorithm = find_algorithm_option(key);
  return !algorithm.empty() && config.algorithms.contains(operation_of(algorithm));
}

}  // namespace detail

/// Sets one option, under any of its spellings. Returns false for one of SimGrid's that smpisim does not need.
/// Throws InputError for an unknown key, an unsupported option, or a value that is malformed or out of range.
[[gnu::cold]] inline bool set_option(Config& config, std::string_view key, std::string_view value) {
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
  try {
    option.field.set(value);
  } catch (const InputError& error) {
    throw InputError{"option " + std::string{key} + ": " + error.what()};
  }
  config.given_options[option.key] = value;
  if (detail::same_key(key, "smpi/flops-per-event") && !config.compute.weights.empty()) {
    config.compute.charge = ComputeConfig::Charge::counted;
  }
  if (!config.simulate_computation) config.compute.charge = ComputeConfig::Charge::declared;
  return true;
}

/// The same, from "name:value". The name ends at the first colon.
inline bool set_option(Config& config, std::string_view setting) {
  const std::size_t colon = setting.find(':');
  if (colon == std::string_view::npos) {
    throw InputError{"the option '" + std::string{setting.substr(0, 80)} + "' is not of the form name:value"};
  }
  return set_option(config, setting.substr(0, colon), setting.substr(colon + 1));
}

/// Throws InputError if two options contradict each other.
inline void check_options(const Config& config) {
  if (config.protocol.eager_below <= config.protocol.detached_below) return;
  throw_input_error("smpi/async-small-thresh (", config.protocol.eager_below,
                    ") may not exceed smpi/send-is-detached-thresh (", config.protocol.detached_below, ")");
}

/// Applies a platform's settings, each a key, a value and its "file:line", to the options that the user has not
/// chosen; then checks the whole. Applying them again changes nothing.
template <class Settings>
[[gnu::cold]] void apply_platform_settings(Config& config, const Settings& settings) {
  if (!settings.empty()) {
    Config chosen = config;
    Config overruled;
    for (const auto& [key, value, where] : settings) {
      try {
        set_option(detail::is_chosen(chosen, trim(key)) ? overruled : config, key, value);
      } catch (const InputError& error) {
        throw InputError{std::string{where} + ": " + error.what()};
      }
    }
  }
  check_options(config);
}

}  // namespace smpisim
