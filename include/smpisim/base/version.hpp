// The release's number. CMake, pkg-config and the packages all read it from here.
#pragma once

#include <string_view>

namespace smpisim {

inline constexpr std::string_view version = "0.2.0";

}  // namespace smpisim
