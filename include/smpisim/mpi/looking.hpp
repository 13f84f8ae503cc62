// A call that looks at memory, may take no time, and may be what a loop repeats until another rank has written.
#pragma once

#include <cstdint>
#include <utility>

#include "smpisim/mpi/caller.hpp"
#include "smpisim/rma/spin.hpp"

namespace smpisim::detail {

template <class T>
Task<T> after_pause(Caller& self, rma::Spin& spin, Task<T> body) {
  if (spin.is_stuck()) self.simulation().polls().note_failure(self.id());
  co_await spin.pause(self.engine());
  co_return co_await std::move(body);
}

/// `body`, after a pause if the rank is spinning.
template <class T>
Task<T> looking(Caller& self, rma::Spin& spin, std::int64_t place, Task<T> body) {
  if (!spin.note_look(self.now(), place)) return body;
  return after_pause(self, spin, std::move(body));
}

}  // namespace smpisim::detail
