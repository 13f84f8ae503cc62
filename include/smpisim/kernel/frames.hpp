// Where coroutine frames live. A coroutine's operator new cannot reach its simulation, so this is kept per thread.
#pragma once

#include <cstddef>
#include <new>

#include "smpisim/base/pool.hpp"

namespace smpisim::detail {

/// Is told of a task that was destroyed without ever being awaited.
class DroppedTaskHandler {
 public:
  virtual void on_dropped_task(bool was_call) = 0;

 protected:
  ~DroppedTaskHandler() = default;
};

struct ThreadFrames {
  FreeLists pool;
  void* newest = nullptr;
  DroppedTaskHandler* handler = nullptr;  ///< the simulation that is running on this thread
};

inline constinit thread_local ThreadFrames thread_frames;

[[gnu::noinline]] inline void* allocate_fresh_frame(std::size_t bytes) {
  struct Owner {
    ~Owner() { thread_frames.pool.release_all(); }
  };
  thread_local Owner owner;
  return thread_frames.pool.allocate(bytes);
}

[[gnu::always_inline]] inline void* allocate_frame(std::size_t bytes) {
  ThreadFrames& frames = thread_frames;
  if constexpr (address_sanitizer) return frames.newest = ::operator new(bytes);  // so that a leaked frame is reported
  void* reused = frames.pool.reuse(bytes);
  return frames.newest = reused != nullptr ? reused : allocate_fresh_frame(bytes);
}

[[gnu::always_inline]] inline void free_frame(void* frame, std::size_t bytes) {
  if constexpr (address_sanitizer) return ::operator delete(frame);
  thread_frames.pool.deallocate(frame, bytes);
}

}  // namespace smpisim::detail
