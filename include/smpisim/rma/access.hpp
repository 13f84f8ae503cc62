// One transfer between two ranks' memories, which only one of them takes part in, and what it does on arrival.
// Windows and OpenSHMEM both build on it.
#pragma once

#include <cstddef>
#include <cstring>

#include "smpisim/base/intrusive_list.hpp"
#include "smpisim/data/op.hpp"
#include "smpisim/kernel/signal.hpp"
#include "smpisim/p2p/messaging.hpp"

namespace smpisim::rma {

/// Memory of one rank, as that rank addresses it.
struct Memory {
  Memory() = default;
  Memory(const Endpoint& rank, ConstBuffer data) : owner{&rank}, buffer{detail::writable(data)} {}

  /// Where it is now. The answer holds until the caller next blocks.
  [[nodiscard]] Buffer located() const {
    return owner != nullptr ? owner->message_layer().locate(*owner, buffer) : buffer;
  }

  const Endpoint* owner = nullptr;  ///< null for the simulator's own
  Buffer buffer;
};

/// `result = target`, then `target = operand op target`, in one step.
struct Update {
  void apply() const {
    const Buffer at = target.located();
    if (!result.buffer.is_phantom()) copy(at, result.located());
    op.apply(operand.located(), at);
  }

  Memory operand;
  Memory target;
  Op op = ops::replace;
  Memory result{};
};

/// `result = target`, then `target = desired` if it was `expected`. Phantoms count as equal.
inline bool compare_and_swap(const Memory& desired, const Memory& expected, const Memory& target,
                             const Memory& result) {
  const Buffer at = target.located();
  const Buffer wanted = expected.located();
  const bool is_equal = at.is_phantom() || wanted.is_phantom() ||
                        std::memcmp(detail::first_byte(at), detail::first_byte(wanted), at.bytes()) == 0;
  const Buffer fresh = desired.located();
  std::array<std::byte, 16> kept{};  // the program may pass one variable as `desired` and `result`
  const Buffer replacement = raw_bytes(fresh.is_phantom() ? nullptr : kept.data(), at.bytes());
  copy(fresh, replacement);
  copy(at, result.located());
  if (is_equal) copy(replacement, at);
  return is_equal;
}

/// Starts a transfer between two ranks of the communicator of `caller`, to whom it costs `or` if it waits for the
/// result.
inline OneSidedMessage& start_transfer(const Port& caller, int source, int destination, std::size_t bytes) {
  MessageLayer& layer = caller.self->message_layer();
  const Group& group = caller.context->group;
  OneSidedMessage& message = layer.post_one_sided(Port::of(layer.endpoint(group[source]), *caller.context, source),
                                                  layer.endpoint(group[destination]), bytes);
  message.receive().overhead = caller.self->receive_overhead(bytes);
  return message;
}

/// Spends `ois`, and then waits for such a transfer.
inline Task<> transfer_and_wait(Port caller, int source, int destination, std::size_t bytes) {
  Waiter waiter{caller.self->engine()};
  co_await waiter.delay(caller.self->isend_overhead(bytes));
  ReceiveSide& arrival = start_transfer(caller, source, destination, bytes);
  co_await waiter.until_done(arrival);
  caller.self->message_layer().release(arrival);
}

struct InboxLink : detail::ListLink {};
struct OutboxLink : detail::ListLink {};

/// A transfer that nobody has completed yet. It lives in the simulation's pool.
class Access : public InboxLink, public OutboxLink {
 public:
  static Access& start(const Port& caller, int source, int destination, std::size_t bytes) {
    auto& access = caller.self->engine().pool().make<Access>();
    access.source = source;
    access.destination = destination;
    access.message_ = &start_transfer(caller, source, destination, bytes);
    return access;
  }

  /// Has `update` applied when the transfer ends, and then `changed` notified. Its buffers must live until then, but
  /// for the operand if it is `staged`: that is copied now.
  void on_arrival(const Update& update, bool staged, Signal* changed = nullptr) {
    auto& pending = *(update_ = &pool().make<PendingUpdate>());
    pending.update = update;
    pending.changed = changed;
    if (staged) pending.stage(pool());
    pending.fire = arrive;
    message_->on_arrival = &pending;
  }

  [[nodiscard]] bool has_arrived() const { return arrival().done; }
  [[nodiscard]] std::size_t bytes() const { return message_->bytes; }

  /// Applies the update ahead of the arrival.
  void apply_now() const {
    if (update_ != nullptr) update_->apply_once();
  }

  /// Makes `rank`, which is blocked on `waiter`, wait for the arrival. Returns the part of `or` that is to follow.
  double await_with(Waiter& waiter, const Endpoint& rank) {
    const double overhead = rank.receive_overhead(bytes());
    arrival().overhead = overhead_comes_last ? 0 : overhead;
    waiter.watch(arrival());
    return overhead - arrival().overhead;
  }

  /// After the arrival, and once it is in no list.
  void retire() {
    detail::Pool& memory = pool();
    message_->destination->message_layer().release(arrival());
    if (update_ != nullptr) memory.destroy(*update_);
    memory.destroy(*this);
  }

  int source = 0;
  int destination = 0;
  bool overhead_comes_last = false;  ///< its `or` comes after those of all others that are waited for with it

 private:
  struct PendingUpdate : Callback {
    void stage(detail::Pool& pool) {
      const Buffer operand = update.operand.located();
      update.operand = {};
      if (operand.is_phantom() || operand.bytes() == 0 || update.target.buffer.is_phantom()) return;
      staged_in = &pool;
      staged = pool.allocate(operand.bytes());
      // A reduction needs to know the type; those that are staged have a built-in one without gaps.
      update.operand.buffer =
          update.op == ops::replace ? raw_bytes(staged, operand.bytes()) : operand.with_data(staged);
      copy(operand, update.operand.buffer);
    }

    void apply_once() {
      if (!std::exchange(is_applied, true)) update.apply();
    }

    Update update;
    bool is_applied = false;
    Signal* changed = nullptr;
    void* staged = nullptr;
    detail::Pool* staged_in = nullptr;
  };

  static void arrive(Callback& callback) {
    auto& pending = static_cast<PendingUpdate&>(callback);
    pending.apply_once();
    if (pending.staged != nullptr) pending.staged_in->deallocate(pending.staged, pending.update.operand.buffer.bytes());
    if (pending.changed != nullptr) pending.changed->notify_all();
  }

  [[nodiscard]] ReceiveSide& arrival() const { return *message_; }

  [[nodiscard]] detail::Pool& pool() const { return message_->destination->engine().pool(); }

  OneSidedMessage* message_ = nullptr;
  PendingUpdate* update_ = nullptr;
};

/// Has `waiter` wait for all of `accesses`, each of which costs `self` `or` as it arrives. Returns the overheads
/// that come last.
inline double watch_all(Waiter& waiter, const Endpoint& self, const detail::IntrusiveList<OutboxLink>& accesses) {
  double last_overheads = 0;
  accesses.for_each([&](OutboxLink& link) { last_overheads += static_cast<Access&>(link).await_with(waiter, self); });
  return last_overheads;
}

inline void retire_all(detail::IntrusiveList<OutboxLink>& accesses) {
  while (!accesses.empty()) static_cast<Access&>(accesses.pop_front()).retire();
}

}  // namespace smpisim::rma
