// What an analysis finds out about a run. It is plain data, which outlives the simulation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "smpisim/analysis/parts.hpp"
#include "smpisim/data/group.hpp"
#include "smpisim/platform/route.hpp"

namespace smpisim {

/// The time of one kind of call, on one line or on all.
struct CallTime {
  /// Stands for the measured code that a call ends.
  static constexpr const char* code_before = "code before";

  /// "recv at halo.c:42", or "code before halo.c:42".
  [[nodiscard]] std::string text() const {
    return line.empty() ? call : call + (call == code_before ? " " : " at ") + line;
  }

  std::string call;
  std::string line;  ///< empty if it is not known
  Breakdown parts{};
  std::uint64_t count = 0;  ///< over all ranks; not kept for the critical path
  std::uint64_t bytes = 0;  ///< likewise
};

/// Where the critical path is at a time. It runs straight from one point to the next.
struct PathPoint {
  double time;
  RankId rank;
};

/// The chain of causes that leads from time 0 to the end of the run, with no gap. Each list has the heaviest first.
struct CriticalPath {
  struct Link {
    std::string name;
    double transfer = 0;
    double contention = 0;
  };
  struct Computer {
    RankId rank;
    double seconds;
  };

  Breakdown parts{};  ///< they sum to the makespan
  std::uint64_t messages = 0;
  double window_bound = 0;          ///< the seconds of transfer that the TCP window limited, and no link
  std::vector<CallTime> calls;      ///< a message counts for the call that sent it
  std::vector<CallTime> lines;      ///< likewise
  std::vector<Link> links;          ///< a message counts for the link of its route that held it back most
  std::vector<Computer> computers;  ///< the ranks that compute on it
  std::vector<PathPoint> trail;     ///< only for a report
  double sampled_every = 0;         ///< seconds, if the trail of a long run is only a sample
};

/// Where all ranks spent their time. Each list but `ranks` has the heaviest first.
struct TimeProfile {
  struct Algorithm {
    std::string call;
    std::string line;  ///< empty if there are several
    std::string name;
    std::uint64_t count = 0;  ///< over all ranks
    std::size_t least_bytes = 0;
    std::size_t most_bytes = 0;
  };
  struct Link {
    LinkId id;
    std::string name;
    double bytes;
    double busy;  ///< the seconds that its traffic needs at its full bandwidth
  };

  Breakdown parts{};
  double core_sharing = 0;  ///< the seconds of computing beyond what a core of its own would have needed
  std::vector<Breakdown> ranks;
  std::vector<CallTime> calls;
  std::vector<CallTime> lines;
  std::vector<Algorithm> algorithms;
  std::vector<Link> links;  ///< the busiest of the shared ones
};

/// A standard send that returned only because its message was buffered, and would otherwise never have.
struct BufferedSend {
  RankId rank;
  RankId destination;
  int tag;
  std::size_t bytes;
  std::string call;   ///< with its line
  std::size_t cycle;  ///< how many ranks would wait for one another; 0 if the message is never received
};

struct Explanation {
  bool completed = false;  ///< if not, this covers the run until a rank last moved
  double makespan = 0;
  std::uint64_t messages = 0;
  CriticalPath path;
  TimeProfile profile;
  std::optional<BufferedSend> buffered_send;
};

}  // namespace smpisim
