// One call on a window on its way in: the checks that all have in common, and its start.
#pragma once

#include <cstdint>
#include <utility>

#include "smpisim/rma/memory_poll.hpp"
#include "smpisim/rma/window_state.hpp"

namespace smpisim::detail {

class CallOnWindow {
 public:
  CallOnWindow(const rma::Place& place, const CallTypeWith<WindowCall>& type, Location where,
               int target = CallSummary::unused)
      : place_{place}, call_{type, where, place.port.context, target} {}

  [[nodiscard]] const rma::Place& place() const { return place_; }
  [[nodiscard]] rma::Member& own() const { return place_.own(); }

  void require(bool holds, Misuse rule, const char* complaint) const {
    if (!holds) [[unlikely]] {
      reject(rule, complaint);
    }
  }

  void require_target() const {
    const int size = call_.context->group.size();
    if (call_.peer < 0 || call_.peer >= size) [[unlikely]] {
      reject(Misuse::rank, "target ", call_.peer, " is not a rank of this window of ", size);
    }
  }

  template <class T>
  Task<T> start(Task<T> body, const WindowCall& details = {}) const {
    return place_.port.boundary().call(call_, std::move(body), details);
  }

  /// For a call that a loop may repeat until the memory at `address` has changed.
  template <class T>
  Task<T> poll(std::int64_t address, Task<T> body, const WindowCall& details = {}) const {
    return start(rma::poll_memory(place_.self(), own().epochs().spin, address, std::move(body)), details);
  }

 protected:
  template <class... Parts>
  [[noreturn]] void reject(Misuse rule, Parts... parts) const {
    place_.port.boundary().reject(call_, rule, parts...);
  }

  void require_lock(rma::Epochs& epochs) const {
    if (!epochs.has_lock_on(call_.peer)) reject(Misuse::rma_sync, "target ", call_.peer, " is not locked");
  }

  rma::Place place_;
  Call<WindowCall> call_;
};

}  // namespace smpisim::detail
