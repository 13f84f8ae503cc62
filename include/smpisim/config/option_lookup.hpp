// Finds the option that a key names, or says why there is none.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/nearest.hpp"
#include "smpisim/base/text.hpp"
#include "smpisim/config/config.hpp"
#include "smpisim/config/option_table.hpp"

namespace smpisim::detail {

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
    Config defaults = Config::of(config.defaults);
    defaults.defaults = Defaults::smpisim;
    return config.given_options.contains(option.key) || option.field.text() != find_option(defaults, key).field.text();
  }
  const std::string_view algorithm = find_algorithm_option(key);
  return !algorithm.empty() && config.algorithms.contains(operation_of(algorithm));
}

/// Gives each option that the user has not chosen its value under `defaults`.
[[gnu::cold]] inline void change_defaults(Config& config, Defaults defaults) {
  Config before = config;
  Config after = Config::of(defaults);
  for (const Option& option : option_table(config)) {
    if (!is_chosen(before, option.key)) option.field.assign(find_option(after, option.key).field);
  }
  config.defaults = defaults;
}

}  // namespace smpisim::detail
