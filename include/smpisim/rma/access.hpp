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
  Memory(const Endpoint& rank, ConstBuffer data)
      : owner{&rank}, buffer{data.with_data(const_cast<void*>(data.data()))} {}

  /// Where it is now. The answer holds until the caller next blocks.
  [[nodiscard]] Buffer located() const {
    return owner != nullptr ? owner->post_office().locate(*owner, buffer) : buffer;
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

/// Starts a transfer between two ranks of the communicator of `caller`, who pays `or` if it waits for the result.
inline ReceiveSide& start_transfer(const Port& caller, int source, int destination, std::size_t bytes) {
  PostOffice& post = caller.self->post_office();
  const Group& group = caller.context->group;
  ReceiveSide& arrival = post.post_one_sided(Port::of(post.endpoint(group[source]), *caller.context, source),
                                             post.endpoint(group[destination]), bytes);
  arrival.fee = caller.self->receive_overhead(bytes);
  return arrival;
}

/// Pays `ois` and waits for such a transfer.
inline Task<> transfer_and_wait(Port caller, int source, int destination, std::size_t bytes) {
  Waiter waiter{caller.self->engine()};
  co_await waiter.delay(caller.self->isend_overhead(bytes));
  ReceiveSide& arrival = start_transfer(caller, source, destination, bytes);
  co_await waiter.until_done(arrival);
  caller.self->post_office().release(arrival);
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
    access.arrival_ = &start_transfer(caller, source, destination, bytes);
    return access;
  }

  /// Has `update` applied when the transfer ends, and then `changed` notified. Its buffers must live until then, but
  /// for the operand if it is `staged`: that is copied now.
  void on_arrival(const Update& update, bool staged, Signal* changed = nullptr) {
    Transfer& transfer = Transfer::of(*arrival_);
    auto& landing = *(landing_ = &pool().make<Landing>());
    landing.update = update;
    landing.changed = changed;
    if (staged) landing.stage(pool());
    // A matched transfer has no more use for its buffer, so that is where it remembers the landing.
    transfer.buffer = raw_bytes(&landing, 0);
    landing.deliver = std::exchange(transfer.fire, land);
  }

  [[nodiscard]] bool has_arrived() const { return arrival_->done; }
  [[nodiscard]] std::size_t bytes() const { return Transfer::of(*arrival_).bytes; }

  /// Applies the update ahead of the arrival.
  void land_now() const {
    if (landing_ != nullptr) landing_->apply_once();
  }

  /// Makes `payer`, which is blocked on `waiter`, wait for the arrival. Returns what is left to pay of `or`.
  double await_with(Waiter& waiter, const Endpoint& payer) {
    const double fee = payer.receive_overhead(bytes());
    arrival_->fee = is_paid_last ? 0 : fee;
    waiter.watch(*arrival_);
    return fee - arrival_->fee;
  }

  /// After the arrival, and once it is in no list.
  void retire() {
    detail::Pool& memory = pool();
    arrival_->owner->post_office().release(*arrival_);
    if (landing_ != nullptr) memory.destroy(*landing_);
    memory.destroy(*this);
  }

  int source = 0;
  int destination = 0;
  bool is_paid_last = false;  ///< its `or` is paid after all others that are waited for with it

 private:
  struct Landing {
    void stage(detail::Pool& pool) {
      const Buffer operand = update.operand.located();
      update.operand = {};
      if (operand.is_phantom() || operand.bytes() == 0 || update.target.buffer.is_phantom()) return;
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
    decltype(Callback::fire) deliver = nullptr;
  };

  static void land(Callback& arrived) {
    auto& transfer = static_cast<Transfer&>(arrived);
    Landing& landing = *static_cast<Landing*>(transfer.buffer.data());
    landing.apply_once();
    if (landing.staged != nullptr) {
      transfer.destination->engine().pool().deallocate(landing.staged, landing.update.operand.buffer.bytes());
    }
    if (landing.changed != nullptr) landing.changed->notify_all();
    landing.deliver(arrived);
  }

  [[nodiscard]] detail::Pool& pool() const { return arrival_->owner->engine().pool(); }

  ReceiveSide* arrival_ = nullptr;
  Landing* landing_ = nullptr;
};

/// Has `waiter` wait for all of `accesses`, and `self` pay `or` for each as it arrives. Returns what is to be paid
/// last.
inline double watch_all(Waiter& waiter, const Endpoint& self, const detail::IntrusiveList<OutboxLink>& accesses) {
  double last_fees = 0;
  accesses.for_each([&](OutboxLink& link) { last_fees += static_cast<Access&>(link).await_with(waiter, self); });
  return last_fees;
}

inline void retire_all(detail::IntrusiveList<OutboxLink>& accesses) {
  while (!accesses.empty()) static_cast<Access&>(accesses.pop_front()).retire();
}

}  // namespace smpisim::rma
