// The calls of shmem::Pe that wait for other PEs without a collective: for a variable to change, and for a lock.
#pragma once

#include <cstdint>
#include <type_traits>

#include "smpisim/shmem/pe_access.hpp"

namespace smpisim::shmem {

enum class Comparison : std::uint8_t { equal, not_equal, greater, greater_equal, less, less_equal };

/// "This integer variable compares so with that value", for any type of integer.
class Condition {
 public:
  template <class T>
    requires std::is_integral_v<T>
  Condition(const T& variable, Comparison comparison, std::type_identity_t<T> value)
      : variable_{variable}, comparison_{comparison}, value_{static_cast<std::uint64_t>(value)}, order_{order<T>} {}

  [[nodiscard]] ConstBuffer variable() const { return variable_; }

  [[nodiscard]] bool holds_for(const Endpoint& owner) const {
    const int order = order_(rma::Memory{owner, variable_}.located().data(), value_);
    const std::array<bool, 6> answers{order == 0, order != 0, (order > 0), order >= 0, (order < 0), order <= 0};
    return answers[static_cast<std::size_t>(comparison_)];
  }

 private:
  template <class T>
  static int order(const void* variable, std::uint64_t value) {
    const T now = variable != nullptr ? *static_cast<const T*>(variable) : T{};
    return now < static_cast<T>(value) ? -1 : now == static_cast<T>(value) ? 0 : 1;
  }

  ConstBuffer variable_;
  Comparison comparison_;
  std::uint64_t value_;
  int (*order_)(const void*, std::uint64_t);
};

class PeWaiting : public PeAccess {
 public:
  using PeAccess::PeAccess;

  /// Returns in the instant in which the write arrives that makes the condition hold.
  Task<> wait_until(const Condition& condition, Location where = Location::current()) const {
    const PeCall call = watching(calls::shmem_wait_until, condition, where);
    return boundary().call(call, until(endpoint(), state(), condition));
  }

  Task<bool> test(const Condition& condition, Location where = Location::current()) const {
    const PeCall call = watching(calls::shmem_test, condition, where);
    return poll(call, condition.variable().data(), evaluate(endpoint(), condition));
  }

  // A lock is named by a symmetric variable, whose value is left alone. It lives on PE 0, and is granted in the order
  // in which the requests arrive there.

  /// A message to PE 0, the wait for the lock, and a message back.
  Task<> set_lock(const long& lock, Location where = Location::current()) const {
    const PeCall call = begin(calls::shmem_set_lock, where, home, sizeof lock);
    const void* name = name_of(call, lock);
    if (holds(name)) boundary().reject(call, Misuse::rma_sync, "this PE already holds the lock");
    return boundary().call(call, acquire<void>(port(), shared(), name));
  }

  /// Gives whether it got the lock, without waiting for it.
  Task<bool> test_lock(const long& lock, Location where = Location::current()) const {
    const PeCall call = begin(calls::shmem_test_lock, where, home, sizeof lock);
    return poll(call, &lock, acquire<bool>(port(), shared(), name_of(call, lock)));
  }

  /// A quiet, then a message to PE 0.
  Task<> clear_lock(const long& lock, Location where = Location::current()) const {
    const PeCall call = begin(calls::shmem_clear_lock, where, home, sizeof lock);
    const void* name = name_of(call, lock);
    if (!holds(name)) boundary().reject(call, Misuse::rma_sync, "this PE does not hold the lock");
    state().spin.note_progress();
    return boundary().call(call, release(port(), shared(), state(), name));
  }

 private:
  static constexpr int home = 0;

  PeCall watching(const CallTypeWith<NoDetails>& type, const Condition& condition, Location where) const {
    const PeCall call = begin(type, where, my_pe());
    static_cast<void>(counterpart(call, condition.variable()));  // nobody could write to any other
    return call;
  }

  [[nodiscard]] const void* name_of(const PeCall& call, const long& lock) const {
    return counterpart(call, lock).buffer.data();
  }

  [[nodiscard]] bool holds(const void* name) const {
    const auto found = shared().locks.find(name);
    return found != shared().locks.end() && found->second.holder == my_pe();
  }

  static Task<> until(Endpoint& self, PeState& own, Condition condition) {
    for (bool holds = condition.holds_for(self); !holds; holds = condition.holds_for(self)) {
      co_await own.changed.wait(self.engine());
    }
  }

  static Task<bool> evaluate(Endpoint& self, Condition condition) { co_return condition.holds_for(self); }

  static Task<> tell(const Port& port, int source, int destination) {
    return source == destination ? nothing() : rma::transfer_and_wait(port, source, destination, sizeof(long));
  }

  /// Waits for the lock if `Result` is void.
  template <class Result>
  static Task<Result> acquire(Port port, SharedState& shared, const void* name) {
    co_await tell(port, port.rank, home);
    Lock& lock = shared.locks[name];
    const bool was_free = lock.queue.try_acquire();
    if (!was_free && std::is_void_v<Result>) co_await lock.queue.wait(port.self->engine());
    if (was_free || std::is_void_v<Result>) lock.holder = port.rank;
    co_await tell(port, home, port.rank);
    co_return static_cast<Result>(was_free);
  }

  static Task<> release(Port port, SharedState& shared, PeState& own, const void* name) {
    co_await finish(port, own);
    co_await tell(port, port.rank, home);
    Lock& lock = shared.locks[name];
    lock.holder = -1;
    lock.queue.release();
    if (!lock.queue.is_held()) shared.locks.erase(name);
  }
};

}  // namespace smpisim::shmem
