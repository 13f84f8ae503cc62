// The calls of shmem::Pe that wait for other PEs without a collective: for a variable to change, and for a lock.
#pragma once

#include <cstdint>
#include <type_traits>

#include "smpisim/shmem/pe_access.hpp"

namespace smpisim {

namespace calls {
inline constexpr CallType shmem_wait_until{"shmem_wait_until", CallFamily::one_sided};
inline constexpr CallType shmem_test{"shmem_test", CallFamily::one_sided};
inline constexpr CallType shmem_set_lock{"shmem_set_lock", CallFamily::one_sided};
inline constexpr CallType shmem_test_lock{"shmem_test_lock", CallFamily::one_sided};
inline constexpr CallType shmem_clear_lock{"shmem_clear_lock", CallFamily::one_sided};
}  // namespace calls

namespace shmem {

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
    const CallInfo info = watching(calls::shmem_wait_until, condition, where);
    return caller().call(info, until(caller(), state(), condition));
  }

  Task<bool> test(const Condition& condition, Location where = Location::current()) const {
    const CallInfo info = watching(calls::shmem_test, condition, where);
    return look(info, condition.variable().data(), evaluate(caller(), condition));
  }

  // A lock is named by a symmetric variable, whose value is left alone. It lives on PE 0, and is granted in the order
  // in which the requests arrive there.

  /// A message to PE 0, the wait for the lock, and a message back.
  Task<> set_lock(const long& lock, Location where = Location::current()) const {
    const CallInfo info = begin(calls::shmem_set_lock, where, home, sizeof lock);
    const void* name = name_of(info, lock);
    if (holds(name)) caller().reject(info, Misuse::rma_sync, "this PE already holds the lock");
    return caller().call(info, acquire<void>(port(), job(), name));
  }

  /// Gives whether it got the lock, without waiting for it.
  Task<bool> test_lock(const long& lock, Location where = Location::current()) const {
    const CallInfo info = begin(calls::shmem_test_lock, where, home, sizeof lock);
    return look(info, &lock, acquire<bool>(port(), job(), name_of(info, lock)));
  }

  /// A quiet, then a message to PE 0.
  Task<> clear_lock(const long& lock, Location where = Location::current()) const {
    const CallInfo info = begin(calls::shmem_clear_lock, where, home, sizeof lock);
    const void* name = name_of(info, lock);
    if (!holds(name)) caller().reject(info, Misuse::rma_sync, "this PE does not hold the lock");
    state().spin.note_progress();
    return caller().call(info, release(port(), job(), state(), name));
  }

 private:
  static constexpr int home = 0;

  CallInfo watching(const CallType& type, const Condition& condition, Location where) const {
    const CallInfo info = begin(type, where, my_pe());
    static_cast<void>(counterpart(info, condition.variable()));  // nobody could write to any other
    return info;
  }

  [[nodiscard]] const void* name_of(const CallInfo& info, const long& lock) const {
    return counterpart(info, lock).buffer.data();
  }

  [[nodiscard]] bool holds(const void* name) const {
    const auto found = job().locks.find(name);
    return found != job().locks.end() && found->second.holder == my_pe();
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
  static Task<Result> acquire(Port port, Job& job, const void* name) {
    co_await tell(port, port.rank, home);
    Lock& lock = job.locks[name];
    const bool was_free = lock.turns.try_acquire();
    if (!was_free && std::is_void_v<Result>) co_await lock.turns.wait(port.self->engine());
    if (was_free || std::is_void_v<Result>) lock.holder = port.rank;
    co_await tell(port, home, port.rank);
    co_return static_cast<Result>(was_free);
  }

  static Task<> release(Port port, Job& job, PeState& own, const void* name) {
    co_await finish(port, own);
    co_await tell(port, port.rank, home);
    Lock& lock = job.locks[name];
    lock.holder = -1;
    lock.turns.release();
    if (!lock.turns.is_held()) job.locks.erase(name);
  }
};

}  // namespace shmem
}  // namespace smpisim
