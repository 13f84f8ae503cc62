// Sets a Config from SimGrid's `name:value` options, as given on a command line or in a platform's <config>.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "smpisim/base/linkage.hpp"
#include "smpisim/config/config.hpp"

namespace smpisim {

/// An option that a platform sets for the simulations run on it.
struct Setting {
  std::string key;
  std::string value;
  std::string where;  ///< "file:line"
};

/// Sets one option, under any of its spellings. Returns false for one of SimGrid's that smpisim does not need.
/// Throws InputError for an unknown key, an unsupported option, or a value that is malformed or out of range.
[[gnu::cold]] SMPISIM_INLINE bool set_option(Config& config, std::string_view key, std::string_view value);

/// The same, from "name:value". The name ends at the first colon.
SMPISIM_INLINE bool set_option(Config& config, std::string_view setting);

/// Throws InputError if two options contradict each other.
SMPISIM_INLINE void check_options(const Config& config);

/// Applies a platform's settings to the options that the user has not chosen.
[[gnu::cold]] SMPISIM_INLINE void apply_settings(Config& config, std::span<const Setting> settings);

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/config/options.ipp"
#endif
