// A function that runs on a stack of its own and can be left and re-entered at any depth. It has its own errno and its
// own exceptions in flight. A fiber that is destroyed unfinished is abandoned, not unwound: C frames cannot be.
#pragma once

#include <cxxabi.h>

#include <boost/context/detail/fcontext.hpp>
#include <cerrno>
#include <cstddef>
#include <span>
#include <utility>

// Present whenever any part of the process was built with AddressSanitizer, which must be told of each switch.
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom, std::size_t* old_size);
}

namespace smpisim {

class Fiber {
 public:
  using Body = void (*)(void* argument) noexcept;

  Fiber() = default;
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  /// The first `resume`, which must be made on this thread, calls `body(argument)`.
  void prepare(std::span<std::byte> stack, Body body, void* argument) {
    other_side_ = boost::context::detail::make_fcontext(stack.data() + stack.size(), stack.size(), &Fiber::begin);
    thread_exceptions_ = reinterpret_cast<Exceptions*>(abi::__cxa_get_globals());
    thread_errno_ = &errno;
    other_bottom_ = stack.data();
    other_size_ = stack.size();
    body_ = body;
    argument_ = argument;
  }

  /// From outside: runs the fiber until it suspends or finishes.
  void resume() {
    std::swap(*thread_exceptions_, other_exceptions_);
    *thread_errno_ = errno_;
    jump();
    errno_ = *thread_errno_;
    std::swap(*thread_exceptions_, other_exceptions_);
  }

  /// From inside: returns from `resume`.
  void suspend() { jump(); }

  /// From inside: ends the fiber where it is, as `exit` ends a process.
  [[noreturn]] void finish() {
    finished_ = true;
    if (__sanitizer_start_switch_fiber != nullptr) __sanitizer_start_switch_fiber(nullptr, other_bottom_, other_size_);
    boost::context::detail::jump_fcontext(other_side_, this);
    __builtin_unreachable();
  }

  /// From outside: the lowest address of its stack that a suspended fiber uses.
  [[nodiscard]] const std::byte* stack_pointer() const { return static_cast<const std::byte*>(other_side_); }

  [[nodiscard]] bool finished() const { return finished_; }

 private:
  /// __cxa_eh_globals, as the Itanium C++ ABI lays it out.
  struct Exceptions {
    void* caught = nullptr;
    unsigned uncaught = 0;
  };

  static void begin(boost::context::detail::transfer_t from) noexcept {
    Fiber& self = *static_cast<Fiber*>(from.data);
    self.other_side_ = from.fctx;
    if (__sanitizer_finish_switch_fiber != nullptr) {
      __sanitizer_finish_switch_fiber(nullptr, &self.other_bottom_, &self.other_size_);
    }
    self.body_(self.argument_);
    self.finish();
  }

  void jump() {
    if (__sanitizer_start_switch_fiber != nullptr) [[unlikely]] {
      jump_under_sanitizer();
      return;
    }
    other_side_ = boost::context::detail::jump_fcontext(other_side_, this).fctx;
  }

  [[gnu::noinline, gnu::cold]] void jump_under_sanitizer() {
    void* fake_stack = nullptr;
    __sanitizer_start_switch_fiber(&fake_stack, other_bottom_, other_size_);
    other_side_ = boost::context::detail::jump_fcontext(other_side_, this).fctx;
    __sanitizer_finish_switch_fiber(fake_stack, &other_bottom_, &other_size_);
  }

  // "Other" is whichever of the fiber and its resumer is not running.
  boost::context::detail::fcontext_t other_side_ = nullptr;
  Exceptions other_exceptions_;
  Exceptions* thread_exceptions_ = nullptr;
  int* thread_errno_ = nullptr;
  int errno_ = 0;
  bool finished_ = false;
  const void* other_bottom_ = nullptr;
  std::size_t other_size_ = 0;
  Body body_ = nullptr;
  void* argument_ = nullptr;
};

}  // namespace smpisim
