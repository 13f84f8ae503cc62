// How a coroutine blocks: for a time, or until operations are done.
#pragma once

#include <algorithm>
#include <coroutine>
#include <cstddef>
#include <cstdint>

#include "smpisim/kernel/engine.hpp"

namespace smpisim {

class Waiter;

/// Something under way, for which at most one coroutine waits.
struct Operation {
  /// Marks it done and tells its waiter.
  inline void finish();

  Waiter* waiter = nullptr;
  double fee = 0;  ///< seconds that it costs its waiter, once done; fees are paid one after another
  bool done = false;
  bool ended_wait = false;  ///< it was the one that woke its waiter
};

/// Sees every block and its cause. A coroutine lets time pass in no other way, so this is all that a run depends on.
class WaitObserver {
 public:
  /// The running coroutine blocks. The other two events give back the number that this returns.
  virtual std::uint32_t on_block() = 0;
  /// An operation that it waits for is done, at a time when it has no earlier fee left to pay.
  virtual void on_unblock(std::uint32_t token, const Operation& operation) = 0;
  virtual void on_resume(std::uint32_t token) = 0;

 protected:
  ~WaitObserver() = default;
};

/// A local variable of the coroutine that blocks. It can be used for one wait after another.
class Waiter : Event {
 public:
  explicit Waiter(Engine& engine) : engine_{engine} {}
  Waiter(const Waiter&) = delete;
  Waiter& operator=(const Waiter&) = delete;
  ~Waiter() = default;

  /// One pointer, because g++ reserves room in the frame for each co_await.
  struct [[nodiscard]] Awaiter {
    [[nodiscard]] bool await_ready() const { return self.outstanding_ == 0 && self.busy_until_ < self.engine_.now(); }
    void await_suspend(std::coroutine_handle<> coroutine) const { self.block(coroutine); }
    void await_resume() const {}
    Waiter& self;
  };

  /// No time at all if `seconds` is not positive, and otherwise at least the engine's precision.
  Awaiter delay(double seconds) {
    pay(seconds);
    return {*this};
  }

  /// Adds an operation to those that `all` waits for.
  void watch(Operation& operation) {
    if (operation.done) return pay(operation.fee);
    operation.waiter = this;
    ++outstanding_;
  }

  /// Until every watched operation is done and its fee is paid.
  Awaiter all() { return {*this}; }

  Awaiter until_done(Operation& operation) {
    watch(operation);
    return all();
  }

  /// Until the first watched operation is done and its fee is paid. The caller then clears the others' `waiter`.
  Awaiter any() {
    outstanding_ = 1;
    return {*this};
  }

  [[nodiscard]] double time_blocked() const { return engine_.now() - blocked_since_; }

  /// Lets the rest of the simulation take a step, for a loop that would otherwise never block.
  auto next_instant() {
    struct Postpone : std::suspend_always {
      void await_suspend(std::coroutine_handle<> coroutine) const {
        self.remember(coroutine);
        self.fire = resume;
        self.engine_.postpone(self);
      }
      Waiter& self;
    };
    return Postpone{{}, *this};
  }

  /// Lets the others that can run in this instant go first.
  auto take_turns() {
    struct Requeue : std::suspend_always {
      [[nodiscard]] bool await_ready() const { return !self.engine_.has_ready(); }
      void await_suspend(std::coroutine_handle<> coroutine) const {
        self.remember(coroutine);
        wake(self);
      }
      Waiter& self;
    };
    return Requeue{{}, *this};
  }

 private:
  friend struct Operation;

  static constexpr double idle = -1;

  void pay(double seconds) {
    if (seconds > 0) busy_until_ = std::max(busy_until_, engine_.now()) + std::max(seconds, engine_.precision());
  }

  void remember(std::coroutine_handle<> coroutine) {
    coroutine_ = coroutine;
    runner_ = engine_.runner();
    stack_ = static_cast<const std::byte*>(__builtin_frame_address(0));
    blocked_since_ = engine_.now();
    if (engine_.wait_observer() != nullptr) [[unlikely]] {
      token_ = engine_.wait_observer()->on_block();
    }
  }

  void block(std::coroutine_handle<> coroutine) {
    remember(coroutine);
    if (outstanding_ == 0) wake_when_paid();
  }

  void notify(Operation& operation) {
    if (outstanding_ == 0) return;
    if (engine_.wait_observer() != nullptr) [[unlikely]] {
      if (busy_until_ <= engine_.now()) engine_.wait_observer()->on_unblock(token_, operation);
    }
    pay(operation.fee);
    if (--outstanding_ != 0) return;
    operation.ended_wait = true;
    wake_when_paid();
  }

  void wake_when_paid() {
    if (busy_until_ < engine_.now()) return wake(*this);
    fire = wake;
    engine_.schedule(*this, busy_until_);
  }

  static void wake(Callback& callback) {
    auto& self = static_cast<Waiter&>(callback);
    self.busy_until_ = idle;
    self.fire = resume;
    self.engine_.make_ready(self, self.runner_.place);
  }

  [[nodiscard]] bool blocked_on_another_stack() const {
    constexpr std::uintptr_t near = 1U << 16U;
    const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    return stack_ != nullptr && here - reinterpret_cast<std::uintptr_t>(stack_) > near;
  }

  /// With thousands of fibers, each switch misses the TLB and the cache. Asked for together, those misses overlap.
  [[gnu::noinline]] void warm_next_stacks() const {
    constexpr std::size_t lines = 12;
    const auto next = engine_.ready().first(std::min<std::size_t>(engine_.ready().size(), 16));
    for (const bool is_first_pass : {true, false}) {
      for (const ReadyQueue::Entry& entry : next) {
        if (entry.callback->fire != resume) continue;
        const std::byte*& stack = static_cast<Waiter&>(*entry.callback).stack_;
        if (stack == nullptr) continue;
        for (std::size_t line = 0; line < (is_first_pass ? 1 : lines); ++line) __builtin_prefetch(stack + 64 * line, 1);
        if (!is_first_pass) stack = nullptr;
      }
    }
  }

  static void resume(Callback& callback) {
    auto& self = static_cast<Waiter&>(callback);
    if (self.blocked_on_another_stack()) self.warm_next_stacks();
    self.engine_.set_running(self.runner_);
    if (self.engine_.wait_observer() != nullptr) [[unlikely]] {
      self.engine_.wait_observer()->on_resume(self.token_);
    }
    self.coroutine_.resume();
  }

  Engine& engine_;
  Engine::Runner runner_;
  const std::byte* stack_ = nullptr;  // where it blocked; null once that is prefetched
  std::coroutine_handle<> coroutine_;
  double busy_until_ = idle;
  double blocked_since_ = 0;
  std::uint32_t outstanding_ = 0;
  std::uint32_t token_ = 0;
};

inline void Operation::finish() {
  done = true;
  if (waiter != nullptr) std::exchange(waiter, nullptr)->notify(*this);
}

}  // namespace smpisim
