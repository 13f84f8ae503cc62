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
  double overhead = 0;  ///< seconds for which it keeps its waiter busy, once done; they never overlap
  bool done = false;
  bool ended_wait = false;  ///< it was the one that woke its waiter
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
    stay_busy(seconds);
    return {*this};
  }

  /// Ends the `delay` that it is blocked in, unless that is over.
  void cut_short() {
    if (busy_until_ == idle) return;
    engine_.cancel(*this);
    wake(*this);
  }

  /// Adds an operation to those that `all` waits for.
  void watch(Operation& operation) {
    if (operation.done) return stay_busy(operation.overhead);
    operation.waiter = this;
    ++outstanding_;
  }

  /// Until every watched operation is done and its overhead has passed.
  Awaiter all() { return {*this}; }

  Awaiter until_done(Operation& operation) {
    watch(operation);
    return all();
  }

  /// Until the first watched operation is done and its overhead has passed. The caller then clears the others'
  /// `waiter`.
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
  auto yield() {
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

  void stay_busy(double seconds) {
    if (seconds > 0) busy_until_ = std::max(busy_until_, engine_.now()) + std::max(seconds, engine_.precision());
  }

  void remember(std::coroutine_handle<> coroutine) {
    coroutine_ = coroutine;
    runner_ = engine_.runner();

    blocked_since_ = engine_.now();
    if (engine_.listeners().waits != nullptr) [[unlikely]] {
      wait_ = engine_.listeners().waits->on_block();
    }
  }

  void block(std::coroutine_handle<> coroutine) {
    remember(coroutine);
    if (outstanding_ == 0) wake_after_overheads();
  }

  void notify(Operation& operation) {
    if (outstanding_ == 0) return;
    if (engine_.listeners().waits != nullptr) [[unlikely]] {
      if (busy_until_ <= engine_.now()) engine_.listeners().waits->on_unblock(wait_, operation);
    }
    stay_busy(operation.overhead);
    if (--outstanding_ != 0) return;
    operation.ended_wait = true;
    wake_after_overheads();
  }

  void wake_after_overheads() {
    if (busy_until_ < engine_.now()) return wake(*this);
    fire = wake;
    engine_.schedule(*this, busy_until_);
  }

  static void wake(Callback& callback) {
    auto& self = static_cast<Waiter&>(callback);
    self.busy_until_ = idle;
    self.fire = resume;
    self.engine_.make_ready(self, self.runner_.number);
  }

  static void resume(Callback& callback) {
    auto& self = static_cast<Waiter&>(callback);

    self.engine_.set_running(self.runner_);
    if (self.engine_.listeners().waits != nullptr) [[unlikely]] {
      self.engine_.listeners().waits->on_resume(self.wait_);
    }
    self.coroutine_.resume();
  }

  Engine& engine_;
  Engine::Runner runner_;

  std::coroutine_handle<> coroutine_;
  double busy_until_ = idle;
  double blocked_since_ = 0;
  std::uint32_t outstanding_ = 0;
  std::uint32_t wait_ = 0;
};

inline void Operation::finish() {
  done = true;
  if (waiter != nullptr) std::exchange(waiter, nullptr)->notify(*this);
}

}  // namespace smpisim
