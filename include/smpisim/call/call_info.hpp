// One call of one rank, as the library, its error messages and observers know it.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>

#include "smpisim/base/location.hpp"
#include "smpisim/call/calls.hpp"

namespace smpisim {

/// What every call has. A rank keeps that of its latest one.
struct CallSummary {
  static constexpr int unused = -1;

  [[nodiscard]] bool is(const CallType& other) const { return type == &other; }

  const CallType* type = nullptr;
  Location where{};
  const Context* context = nullptr;  ///< the communicator or the window
  int peer = unused;                 ///< the destination, source, root or target, as a rank of the communicator
  int tag = unused;
  std::size_t bytes = 0;
};

/// A call that is about to be made, and that needs details of this type.
template <class Details>
struct Call : CallSummary {
  Call(const CallTypeWith<Details>& row, Location line, const Context* on = nullptr, int with = unused,
       int tagged = unused, std::size_t size = 0)
      : CallSummary{&row, line, on, with, tagged, size} {}
};

/// What a call gives its caller. All is empty until it ends, and if it fails.
struct CallResult {
  const Request* request = nullptr;  ///< of an immediate call
  std::optional<Status> status;      ///< of what a receive got, or a probe found
  const Context* created = nullptr;  ///< the new communicator or window, unless the rank is left out of it
  bool succeeded = false;            ///< of a call that gives a bool, such as a compare_and_swap
};

/// Valid only during the event that it is given to.
struct CallInfo : CallSummary {
  CallDetails details;
  CallResult result{};
};

// The types of higher folders have overloads of their own, as friends.
inline void note_result(CallResult& result, const Status& status) { result.status = status; }
inline void note_result(CallResult& result, const std::optional<Status>& status) { result.status = status; }
template <std::same_as<bool> Bool>
void note_result(CallResult& result, Bool succeeded) {
  result.succeeded = succeeded;
}

}  // namespace smpisim
