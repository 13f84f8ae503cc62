// How a platform file reaches the files that it names.
#pragma once

#include <functional>
#include <string>

namespace smpisim {

/// Gives the contents of a file that a platform names, or throws InputError.
using FileReader = std::function<std::string(const std::string& path)>;

}  // namespace smpisim
