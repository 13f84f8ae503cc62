// Task<T>, the one coroutine type. It is lazy, move-only and owns its frame.
//
// An await runs the task at once, on the awaiting coroutine's stack, and suspends only if the task blocks. The stack
// therefore grows with the nesting of tasks, never with their number, even where the compiler makes no tail calls.
#pragma once

#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <type_traits>
#include <utility>

#include "smpisim/base/error.hpp"
#include "smpisim/kernel/frames.hpp"

namespace smpisim {

template <class T = void>
class Task;

namespace detail {

struct PromiseBase {
  enum class State : std::uint8_t { created, created_as_call, started };

  struct Return : std::suspend_always {
    template <class Promise>
    [[nodiscard]] std::coroutine_handle<> await_suspend(std::coroutine_handle<Promise> self) const noexcept {
      return self.promise().continuation;
    }
  };

  [[gnu::always_inline]] static void* operator new(std::size_t bytes) { return allocate_frame(bytes); }
  [[gnu::always_inline]] static void operator delete(void* frame, std::size_t bytes) { free_frame(frame, bytes); }

  static std::suspend_always initial_suspend() noexcept { return {}; }
  static Return final_suspend() noexcept { return {}; }
  void unhandled_exception() { exception = std::current_exception(); }

  [[gnu::always_inline]] void rethrow_if_failed() const {
    if (exception) [[unlikely]] {
      rethrow();
    }
  }

  [[noreturn, gnu::cold, gnu::noinline]] void rethrow() const { std::rethrow_exception(exception); }

  /// g++ 12 can lay a frame out wrongly, after which its body silently never runs.
  static void check_layout([[maybe_unused]] std::coroutine_handle<> handle) {
#if !defined(__clang__) && __GNUC__ < 13
    if (handle.address() != thread_frames.newest) [[unlikely]] {
      throw_usage_error(Misuse::other,
                        "g++ 12 miscompiles co_await in the condition of an if, while or switch: "
                        "store the result in a variable first");
    }
#endif
  }

  std::coroutine_handle<> continuation = std::noop_coroutine();
  std::exception_ptr exception;
  State state = State::created;
};

template <class T>
struct Promise : PromiseBase {
  Task<T> get_return_object();
  void return_value(T result) { value.emplace(std::move(result)); }

  T take() {
    rethrow_if_failed();
    return std::move(*value);  // NOLINT(bugprone-unchecked-optional-access): a finished task has one or the other
  }

  std::optional<T> value;
};

template <>
struct Promise<void> : PromiseBase {
  Task<> get_return_object();
  static void return_void() {}
  void take() const { rethrow_if_failed(); }
};

}  // namespace detail

template <class T>
class [[nodiscard("a task does nothing until it is awaited: write co_await")]] Task {
 public:
  using promise_type = detail::Promise<T>;
  using Handle = std::coroutine_handle<promise_type>;

  Task() = default;
  explicit Task(Handle handle) : handle_{handle} {}
  Task(Task&& other) noexcept : handle_{std::exchange(other.handle_, nullptr)} {}
  Task& operator=(Task other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  [[gnu::always_inline]] ~Task() {
    if (!handle_) return;
    if (handle_.promise().state != State::started) [[unlikely]] {
      report_dropped(handle_.promise().state);
    }
    handle_.destroy();
  }

  explicit operator bool() const { return static_cast<bool>(handle_); }

  /// Runs the task until it finishes (true) or blocks (false). With `finished` and `result`, this is the bridge from
  /// code that is not a coroutine.
  bool start() { return run(handle_); }

  /// Awaits a task that was started, and leaves its result in it.
  [[nodiscard]] auto finished() const {
    struct Awaiter : Continue {
      [[nodiscard]] bool await_ready() const { return this->task.done(); }
      void await_resume() const {}
    };
    return Awaiter{{handle_}};
  }

  /// Has a task that is blocked resume `other` when it finishes. `other` must be suspended by then.
  void then_resume(const Task<>& other) const;

  /// The value of a finished task, or its exception.
  T result() { return handle_.promise().take(); }

  /// The value of a finished task, left in it; null if it threw.
  [[nodiscard]] const T* value() const
    requires(!std::is_void_v<T>)
  {
    return handle_.promise().value ? &*handle_.promise().value : nullptr;
  }

  auto operator co_await() && {
    struct Awaiter : Continue {
      [[nodiscard]] bool await_ready() const { return run(this->task); }
      T await_resume() const { return this->task.promise().take(); }
    };
    return Awaiter{{handle_}};
  }

  /// Lets the report of a forgotten co_await name the MPI call.
  void mark_as_call() { handle_.promise().state = State::created_as_call; }

 private:
  template <class>
  friend class Task;
  using State = detail::PromiseBase::State;

  struct Continue {
    void await_suspend(std::coroutine_handle<> parent) const { task.promise().continuation = parent; }
    Handle task;
  };

  static bool run(Handle task) {
    task.promise().state = State::started;
    task.resume();
    return task.done();
  }

  [[gnu::cold, gnu::noinline]] static void report_dropped(State state) {
    detail::DroppedTaskHandler* handler = detail::thread_frames.handler;
    if (handler != nullptr && std::uncaught_exceptions() == 0) handler->on_dropped_task(state != State::created);
  }

  Handle handle_;
};

template <class T>
void Task<T>::then_resume(const Task<>& other) const {
  handle_.promise().continuation = other.handle_;
}

template <class T>
Task<T> detail::Promise<T>::get_return_object() {
  const auto handle = Task<T>::Handle::from_promise(*this);
  check_layout(handle);
  return Task<T>{handle};
}

inline Task<> detail::Promise<void>::get_return_object() {
  const auto handle = Task<>::Handle::from_promise(*this);
  check_layout(handle);
  return Task<>{handle};
}

/// A task with nothing to do, for a function that returns one of several tasks.
inline Task<> nothing() { co_return; }

}  // namespace smpisim
