// Matched probes: a probe that takes its message out of matching, so that no other receive can get it.
#pragma once

#include <optional>
#include <utility>

#include "smpisim/base/linkage.hpp"
#include "smpisim/data/buffer.hpp"
#include "smpisim/kernel/task.hpp"
#include "smpisim/p2p/endpoint.hpp"
#include "smpisim/p2p/request.hpp"

namespace smpisim {

struct MessageState;

/// What a matched probe found. Move-only, and received once; the transfer starts then, as with any receive.
class [[nodiscard("a probed message must be received")]] Message {
 public:
  Message() = default;
  /// `state` is null for proc_null.
  Message(const Port& port, MessageState* state) : port_{port}, state_{state} {}
  Message(Message&& other) noexcept : port_{std::exchange(other.port_, {})}, state_{other.state_} {}
  Message& operator=(Message other) noexcept {
    std::swap(port_, other.port_);
    std::swap(state_, other.state_);
    return *this;
  }
  ~Message() = default;

  [[nodiscard]] bool is_null() const { return port_.self == nullptr; }

  [[nodiscard]] SMPISIM_INLINE Status status() const;

  SMPISIM_INLINE Task<Status> recv(Buffer data, Location where = Location::current());
  SMPISIM_INLINE Task<Request> irecv(Borrowed<Buffer> data, Location where = Location::current());

 private:
  friend void note_result(CallResult& result, const Message& message) { result.status = message.status(); }
  friend void note_result(CallResult& result, const std::optional<Message>& message) {
    if (message) result.status = message->status();
  }

  Port port_;
  MessageState* state_ = nullptr;
};

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/mpi/message.ipp"
#endif
