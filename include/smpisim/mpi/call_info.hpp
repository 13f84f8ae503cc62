// What observers and deadlock reports know of a call.
#pragma once

#include <cstddef>
#include <cstdint>

#include "smpisim/base/location.hpp"
#include "smpisim/p2p/endpoint.hpp"

namespace smpisim {

enum class CallFamily : std::uint8_t {
  local,  ///< sleeping, computing, reading the clock, migrating
  point_to_point,
  completion,  ///< the wait and test families
  probe,
  collective,
  communicator,
  one_sided
};

/// A kind of call. Each is a constant in `calls`, beside the code that makes it, and is identified by its address.
struct CallType {
  const char* name;  ///< MPI's, in lower case and without the prefix: "isend"
  CallFamily family;
};

struct CallInfo {
  static constexpr int unused = -1;

  [[nodiscard]] bool is(const CallType& other) const { return type == &other; }

  const CallType* type = nullptr;
  Location where{};
  const Context* context = nullptr;  ///< the communicator
  int peer = unused;                 ///< the destination, source, root or target, as a rank of the communicator
  int tag = unused;
  std::size_t bytes = 0;
  /// Further arguments, set only for observers and only during the call. Each CallType says what it points to.
  const void* details = nullptr;
};

}  // namespace smpisim
