// The error of a receive that was completed, but whose message was truncated or lost.
#pragma once

#include <string>

#include "smpisim/base/error.hpp"
#include "smpisim/data/envelope.hpp"

namespace smpisim {

class Request;

struct ReceiveError : UsageError {
  ReceiveError(const std::string& who, const std::string& why, Misuse rule, const Status& received,
               const Request& completed)
      : UsageError{who, why, rule}, status{received}, request{&completed} {}

  Status status;
  const Request* request;  ///< to tell which of several it was; it may be gone by now
};

}  // namespace smpisim
