// A call that reads memory, may take no time, and may be what a loop repeats until another rank has written.
#pragma once

#include <cstdint>
#include <utility>

#include "smpisim/p2p/poll_watch.hpp"
#include "smpisim/rma/spin.hpp"

namespace smpisim::rma {

template <class T>
Task<T> after_pause(Endpoint& self, Spin& spin, Task<T> body) {
  if (spin.is_stuck()) detail::note_failed_poll(self);
  co_await spin.pause(self.engine());
  co_return co_await std::move(body);
}

/// `body`, which reads at `place`, after a pause if the rank is spinning.
template <class T>
Task<T> poll_memory(Endpoint& self, Spin& spin, std::int64_t place, Task<T> body) {
  if (!spin.note_poll(self.now(), place)) return body;
  return after_pause(self, spin, std::move(body));
}

}  // namespace smpisim::rma
