// How the lines of a trace refer to a request.
#pragma once

#include <climits>

namespace smpisim::detail::ti {

/// SimGrid names a request by its message. Several may have one name.
struct RequestName {
  static constexpr RequestName numbered(int number) { return {INT_MIN, 0, number}; }
  /// A non-blocking collective or one-sided call, which SimGrid's traces do not tell apart.
  static constexpr RequestName background() { return {INT_MIN, 1, 0}; }

  bool operator==(const RequestName&) const = default;

  int source;
  int destination;
  int tag;
};

}  // namespace smpisim::detail::ti
