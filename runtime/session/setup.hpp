// From the flags that all simulating commands share to a platform, a placement and a Config.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/session/command.hpp"
#include "smpisim/study/scenario.hpp"

namespace smpisim::cli {

struct SessionFlags {
  /// -np, -platform, -hostfile, -ppn, --map-by, --cfg and the flags of smpirun that are not needed.
  void declare_model(Flags& flags);
  /// --json, -map and -quiet.
  void declare_results(Flags& flags);
  /// The -trace flags.
  void declare_traces(Flags& flags);
  /// --explain and --report.
  void declare_analyses(Flags& flags);
  /// All four.
  void declare(Flags& flags);

  int ranks = 0;  ///< 0 if not given
  std::string platform;
  std::string hostfile;
  int ranks_per_host = 0;           ///< 0 if not given
  bool limits_ranks = false;        ///< whether that is a limit, so that ranks cannot wrap round
  std::optional<bool> is_by_node;   ///< as --map-by says
  std::optional<double> bandwidth;  ///< of the built-in platform
  std::optional<double> latency;    ///< likewise
  std::vector<std::pair<std::string, std::string>> settings;  ///< options, in the order given
  std::vector<std::string> needless;                          ///< flags that were given and do nothing here
  std::string json;
  std::string report;
  bool explain = false;
  bool map = false;
  bool quiet = false;
};

/// Appends the settings of one --cfg flag: "name:value", or several of them separated by blanks.
void add_settings(std::vector<std::pair<std::string, std::string>>& settings, std::string_view text);

/// All that a run needs but its program. Its Config has the platform's own settings applied.
struct Setup : Scenario {
  int ranks = 0;
  std::string title{};  ///< the name of the program or the trace
  std::string platform_name{};
  std::string placement_name{};  ///< the rule, as the summary gives it
  std::string model_origin{};    ///< where the platform chose the network model, if it did
  std::vector<std::string> notes{};
  std::vector<std::string> warnings{};

  [[nodiscard]] HostId host_of(int rank) const { return placement[static_cast<std::size_t>(rank) % placement.size()]; }
};

/// `base` holds the command's own defaults. Without -np there are `default_ranks` ranks, or, if that is 0, one for each
/// slot. Throws InputError.
Setup make_setup(const SessionFlags& flags, Config base = {}, int default_ranks = 0);

}  // namespace smpisim::cli
