// A task that runs ordinary, blocking code on a fiber.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <span>
#include <utility>

#include "smpisim/fiber/blocking.hpp"

namespace smpisim {

namespace detail {

struct BlockingCall {
  static void body(void* argument) noexcept {
    BlockingCall& self = *static_cast<BlockingCall*>(argument);
    try {
      self.function(self.fiber);
    } catch (...) {
      self.exception = std::current_exception();
    }
  }

  std::function<void(BlockingFiber&)> function;
  BlockingFiber fiber;
  std::exception_ptr exception;
};

}  // namespace detail

/// Calls `function(fiber)` on `stack`, where it may use `fiber.block_on`. An exception that leaves it leaves this task.
inline Task<> run_blocking(std::span<std::byte> stack, std::function<void(BlockingFiber&)> function) {
  detail::BlockingCall call;
  call.function = std::move(function);
  call.fiber.prepare(stack, &detail::BlockingCall::body, &call);
  co_await call.fiber.adopt();
  for (call.fiber.resume(); !call.fiber.finished(); call.fiber.resume()) co_await BlockingFiber::unblocked();
  if (call.exception) std::rethrow_exception(call.exception);
}

}  // namespace smpisim
