// What every part of Comm shares: one rank's place in a communicator, and the checks of arguments.
// Comm is built in layers, a file for each family of calls: CommBase, PointToPoint, Collectives, Comm.
#pragma once

#include "smpisim/mpi/caller.hpp"

namespace smpisim {

class CommBase {
 public:
  /// The null communicator.
  CommBase() = default;
  explicit CommBase(const Port& port) : port_{port} {}

  [[nodiscard]] bool is_null() const { return port_.context == nullptr; }
  [[nodiscard]] int rank() const { return port_.rank; }
  [[nodiscard]] int size() const { return group().size(); }
  [[nodiscard]] const Group& group() const { return context().group; }

  [[nodiscard]] const Port& port() const { return port_; }
  [[nodiscard]] Context& context() const {
    if (is_null() || port_.context->id != port_.channel / 2) [[unlikely]] {
      throw_usage_error(Misuse::comm, is_null() ? "the communicator is null" : "the communicator was freed");
    }
    return *port_.context;
  }
  [[nodiscard]] Caller& caller() const { return static_cast<Caller&>(*port_.self); }

 protected:
  /// Checks that `peer` is a rank that this communicator addresses. `role` names it in the error.
  void require_peer(const CallInfo& info, int peer, const char* role, Misuse rule = Misuse::rank) const {
    const int count = info.context->peers.size();
    if (peer < 0 || peer >= count) [[unlikely]] {
      caller().reject(info, rule, role, " ", peer, " is not a rank of this communicator of ", count);
    }
  }

 private:
  Port port_;
};

}  // namespace smpisim
