// What `smpisim compare` needs from the files that compile the replayer and the catalog of algorithms.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tools/cli/session.hpp"

namespace smpisim::cli {

struct LoadedTrace {
  int ranks = 0;
  /// One for each replay. Several threads may call it.
  std::function<std::unique_ptr<Workload>()> make_workload;
};

/// Throws InputError.
LoadedTrace load_for_replay(const std::string& path);

/// As `algorithm_names`.
std::map<std::string, std::vector<std::string>> known_algorithms();

}  // namespace smpisim::cli
