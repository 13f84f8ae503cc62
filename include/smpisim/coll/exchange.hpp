// An isend, an irecv and a wait for both, as an awaitable that starts when it is made. Unless the send has an overhead
// it needs no frame, which counts when a million ranks are in a collective.
#pragma once

#include <coroutine>

#include "smpisim/base/linkage.hpp"
#include "smpisim/kernel/task.hpp"
#include "smpisim/kernel/waiter.hpp"
#include "smpisim/p2p/endpoint.hpp"
#include "smpisim/p2p/request.hpp"

namespace smpisim::coll {

class [[nodiscard]] Exchange {
 public:
  /// One that is already done.
  explicit Exchange(Engine& engine) : waiter_{engine} {}
  [[gnu::noinline]] SMPISIM_INLINE Exchange(const Port& port, ConstBuffer data, int destination, Buffer room,
                                            int source, int tag);

  bool await_ready() { return delayed_ ? delayed_.start() : waiter_.all().await_ready(); }
  [[gnu::noinline]] SMPISIM_INLINE void await_suspend(std::coroutine_handle<> parent);
  [[gnu::noinline]] SMPISIM_INLINE void await_resume();

 private:
  Waiter waiter_;
  Request sent_;
  Request received_;
  Task<> delayed_;
};

}  // namespace smpisim::coll

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/coll/exchange.ipp"
#endif
