// Reads a hostfile: one host a line, as NAME, NAME:COUNT or NAME slots=COUNT. Rank i runs on entry i modulo their
// number.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/base/linkage.hpp"
#include "smpisim/platform/platform.hpp"

namespace smpisim {

inline constexpr std::size_t max_hostfile_entries = std::size_t{1} << 26;

/// Throws InputError, which suggests a name, if there is no such host.
SMPISIM_INLINE HostId known_host(std::string_view name, const Platform& platform);

/// One id for each entry, in order. `name` is for messages. Throws InputError with the line.
SMPISIM_INLINE std::vector<HostId> parse_hostfile(std::string_view text, const Platform& platform,
                                                  const std::string& name = "hostfile");

SMPISIM_INLINE std::vector<HostId> load_hostfile(const std::string& path, const Platform& platform);

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/xml/hostfile.ipp"
#endif
