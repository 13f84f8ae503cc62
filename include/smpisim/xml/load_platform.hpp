// Reads SimGrid's platform files, versions 4 and 4.1. Link with pugixml.
#pragma once

#include <string>
#include <string_view>

#include "smpisim/base/linkage.hpp"
#include "smpisim/base/text_file.hpp"
#include "smpisim/platform/platform.hpp"
#include "smpisim/xml/file_reader.hpp"

namespace smpisim {

/// `name` appears in messages, and profiles are looked for beside it. Throws InputError with the line.
SMPISIM_INLINE Platform parse_platform(std::string_view text, const std::string& name = "platform",
                                       FileReader read_file = detail::read_text_file);

SMPISIM_INLINE Platform load_platform(const std::string& path);

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/xml/load_platform.ipp"
#endif
