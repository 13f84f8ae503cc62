// Reads a profile: lines of TIME VALUE, or of two laws after a line STOCHASTIC, with LOOPAFTER or PERIODICITY to
// repeat.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "smpisim/base/linkage.hpp"
#include "smpisim/platform/profile.hpp"

namespace smpisim {

struct ProfileOptions {
  double period = 0;           ///< as a PERIODICITY line
  std::uint64_t seed = 0;      ///< of a stochastic profile
  std::size_t first_line = 1;  ///< of the text within its file
};

/// `name` is for messages. Throws InputError with the line.
SMPISIM_INLINE Profile parse_profile(std::string_view text, const std::string& name = "profile",
                                     const ProfileOptions& options = {});

SMPISIM_INLINE Profile load_profile(const std::string& path, const ProfileOptions& options = {});

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/xml/load_profile.ipp"
#endif
