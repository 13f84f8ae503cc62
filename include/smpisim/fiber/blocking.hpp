// The bridge from ordinary, blocking code to tasks. Such a rank is a coroutine that owns a fiber: the kernel sees only
// the coroutine. A task starts on the fiber's stack, and the fiber is left only if the task really blocks.
#pragma once

#include <coroutine>

#include "smpisim/fiber/fiber.hpp"
#include "smpisim/kernel/task.hpp"

namespace smpisim {

class BlockingFiber : public Fiber {
 public:
  /// From inside: what co_await is to a coroutine.
  template <class T>
  T block_on(Task<T> task) {
    finish_task(task);
    return task.result();
  }

  /// Like `block_on`, but leaves the result in the task.
  template <class T>
  [[gnu::always_inline]] void finish_task(Task<T>& task) {
    if (task.start()) return;
    task.finished().await_suspend(owner_);
    suspend();
  }

  /// For the owning coroutine, after a `resume` that left the fiber unfinished: until the task it blocked on is done.
  static std::suspend_always unblocked() { return {}; }
  /// For the owning coroutine, before the first `resume`.
  auto adopt() {
    struct Adoption : std::suspend_always {
      [[nodiscard]] bool await_suspend(std::coroutine_handle<> owner) const {
        fiber.owner_ = owner;
        return false;
      }
      BlockingFiber& fiber;
    };
    return Adoption{{}, *this};
  }

 private:
  std::coroutine_handle<> owner_;
};

}  // namespace smpisim
