// The handle on a send, a receive or a background task that is under way.
#pragma once

#include <utility>

#include "smpisim/base/linkage.hpp"
#include "smpisim/call/call_info.hpp"
#include "smpisim/call/transfer.hpp"
#include "smpisim/p2p/receive_error.hpp"

namespace smpisim {

struct Pending;

namespace detail {
inline Pending*& pending_of(Request& request);
inline Pending* pending_of(const Request& request);
}  // namespace detail

/// Move-only. It must be completed, by a wait or a test, or detached; destroying it while active fails the run.
class [[nodiscard("a request must be waited for")]] Request {
 public:
  Request() = default;
  explicit Request(Pending& pending) : pending_{&pending} {}
  Request(Request&& other) noexcept : pending_{std::exchange(other.pending_, nullptr)} {}
  Request& operator=(Request other) noexcept {
    std::swap(pending_, other.pending_);
    return *this;
  }
  ~Request() {
    if (pending_ != nullptr) [[unlikely]] {
      drop(*pending_);
    }
  }

  [[nodiscard]] bool is_null() const { return pending_ == nullptr; }
  [[nodiscard]] SMPISIM_INLINE bool is_persistent() const;

  /// False for a null request, and for a persistent one that is not started.
  [[nodiscard]] SMPISIM_INLINE bool is_active() const;

  /// What a finished operation will report.
  [[nodiscard]] SMPISIM_INLINE Status status() const;

  /// Asks for a send or a receive not to take place. It must still be completed, and its status tells.
  SMPISIM_INLINE void cancel();

  /// Lets the operation finish on its own, as MPI_Request_free does. A receive's buffer must live until then.
  SMPISIM_INLINE void detach();

  /// For an observer with an interest in messages. Its kind is `none` unless the request is active.
  [[nodiscard]] SMPISIM_INLINE RequestInfo info() const;

  /// Of a persistent request.
  [[nodiscard]] SMPISIM_INLINE PersistentInfo arguments() const;

 private:
  friend Pending*& detail::pending_of(Request& request);
  friend Pending* detail::pending_of(const Request& request);
  friend void note_result(CallResult& result, const Request& request) { result.request = &request; }

  [[gnu::cold, gnu::noinline]] SMPISIM_INLINE static void drop(Pending& pending);

  Pending* pending_ = nullptr;
};

inline Pending*& detail::pending_of(Request& request) { return request.pending_; }
inline Pending* detail::pending_of(const Request& request) { return request.pending_; }

/// Which request of several was completed.
struct Completed {
  static constexpr int none = -1;

  int index = none;
  Status status;
};

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/p2p/request.ipp"
#endif
