// The calls of shmem::Pe that read and write another PE's memory. A symmetric buffer is this PE's own copy of what is
// meant. Buffers must live until the call's await ends. An access to a PE's own memory is free.
#pragma once

#include <type_traits>

#include "smpisim/shmem/pe_base.hpp"

namespace smpisim::shmem {

class PeAccess : public PeBase {
 public:
  using PeBase::PeBase;

  /// Starts the transfer and returns. The data is written when it arrives.
  Task<> put(Buffer symmetric, ConstBuffer source, int pe, Location where = Location::current()) const {
    const PeCall call = begin(calls::shmem_put, where, pe, source.bytes());
    require_fit(call, source, symmetric);
    return write(call, {{endpoint(), source}, counterpart(call, symmetric)});
  }

  /// Returns with the data, after one transfer from `pe`.
  Task<> get(Buffer destination, ConstBuffer symmetric, int pe, Location where = Location::current()) const {
    return read(begin(calls::shmem_get, where, pe, symmetric.bytes()), destination, symmetric);
  }

  /// Starts the transfer and returns. The data may be used after `quiet`.
  Task<> get_nbi(Borrowed<Buffer> destination, ConstBuffer symmetric, int pe,
                 Location where = Location::current()) const {
    return read(begin(calls::shmem_get_nbi, where, pe, symmetric.bytes()), destination, symmetric);
  }

  /// `symmetric = value op symmetric` on `pe`, for one number. It costs what a put costs.
  Task<> atomic(Buffer symmetric, ConstBuffer value, Op op, int pe, Location where = Location::current()) const {
    const PeCall call = checked_atomic(calls::shmem_atomic, symmetric, value, op, pe, where);
    return write(call, {{endpoint(), value}, counterpart(call, symmetric), op});
  }

  /// Also gives what was there before, after a transfer each way. ops::replace swaps.
  Task<> atomic_fetch(Buffer result, Buffer symmetric, ConstBuffer value, Op op, int pe,
                      Location where = Location::current()) const {
    const PeCall call = checked_atomic(calls::shmem_atomic_fetch, symmetric, value, op, pe, where);
    const rma::Update update{{endpoint(), value}, counterpart(call, symmetric), op, {endpoint(), result}};
    return fetch(call, update, [](const rma::Update& step) { step.apply(); });
  }

  /// Gives what was there before, and writes `value` if that was `expected`.
  Task<> compare_swap(Buffer result, Buffer symmetric, ConstBuffer expected, ConstBuffer value, int pe,
                      Location where = Location::current()) const {
    const PeCall call = checked_atomic(calls::shmem_compare_swap, symmetric, value, ops::replace, pe, where);
    require_alike(call, symmetric, expected);
    const rma::Update update{{endpoint(), value}, counterpart(call, symmetric), ops::replace, {endpoint(), result}};
    return fetch(call, update, [wanted = rma::Memory{endpoint(), expected}](const rma::Update& step) {
      rma::compare_and_swap(step.operand, wanted, step.target, step.result);
    });
  }

  template <class T>
  Task<T> fetch_add(T& symmetric, std::type_identity_t<T> value, int pe, Location where = Location::current()) const {
    return add_and_give(*this, symmetric, value, pe, where);
  }

 private:
  void require_fit(const PeCall& call, ConstBuffer data, ConstBuffer room) const {
    if (data.bytes() > room.bytes()) {
      boundary().reject(call, Misuse::truncation, data.bytes(), " bytes do not fit in ", room.bytes());
    }
  }

  void require_alike(const PeCall& call, ConstBuffer symmetric, ConstBuffer value) const {
    if (symmetric.count() != 1 || value.count() != 1 || symmetric.type().kind() != value.type().kind() ||
        value.type().is_derived() || value.type().kind() < Kind::int8 || value.type().kind() > Kind::float64) {
      boundary().reject(call, Misuse::type, "it takes single numbers of one type");
    }
  }

  PeCall checked_atomic(const CallTypeWith<NoDetails>& type, ConstBuffer symmetric, ConstBuffer value, Op op, int pe,
                        Location where) const {
    const PeCall call = begin(type, where, pe, value.bytes());
    require_alike(call, symmetric, value);
    if (!op.is_predefined() || !op.accepts(value.type())) {
      boundary().reject(call, Misuse::op, "the operation ", op.name(), " cannot be applied to this type");
    }
    return call;
  }

  Task<> write(const PeCall& call, const rma::Update& update) const {
    state().spin.note_progress();
    return boundary().call(call, send(*this, update, call.peer));
  }

  Task<> read(const PeCall& call, Buffer destination, ConstBuffer symmetric) const {
    require_fit(call, symmetric, destination);
    Task<> body =
        bring(*this, {counterpart(call, symmetric), {endpoint(), destination}}, call.peer, call.is(calls::shmem_get));
    return call.peer == my_pe() ? poll(call, symmetric.data(), std::move(body))
                                : boundary().call(call, std::move(body));
  }

  template <class Step>
  Task<> fetch(const PeCall& call, const rma::Update& update, Step step) const {
    require_alike(call, update.target.buffer, update.result.buffer);
    if (call.peer != my_pe())
      return boundary().call(call, visit(port(), update, call.peer, step, state(call.peer).changed));
    return poll(call, update.target.buffer.data(), visit_self(state(), update, step));
  }

  /// Starts a transfer that `quiet` completes. Those that have arrived are let go first, or they would pile up.
  [[nodiscard]] rma::Access& start(int source, int destination, std::size_t bytes) const {
    PeState& own = state();
    while (!own.unfinished.empty() && static_cast<rma::Access&>(own.unfinished.front()).has_arrived()) {
      auto& arrived = static_cast<rma::Access&>(own.unfinished.pop_front());
      own.deferred_overhead += endpoint().receive_overhead(arrived.bytes());
      arrived.retire();
    }
    if (own.unfinished.empty()) own.retained.clear();
    rma::Access& access = rma::Access::start(port(), source, destination, bytes);
    own.unfinished.push_back(access);
    return access;
  }

  static Task<> send(PeAccess self, rma::Update update, int pe);
  static Task<> bring(PeAccess self, rma::Update update, int pe, bool waits);

  template <class Step>
  static Task<> visit(Port port, rma::Update update, int pe, Step step, Signal& changed) {
    co_await rma::transfer_and_wait(port, port.rank, pe, update.operand.buffer.bytes());
    step(update);
    changed.notify_all();
    co_await rma::transfer_and_wait(port, pe, port.rank, update.result.buffer.bytes());
  }

  template <class Step>
  static Task<> visit_self(PeState& own, rma::Update update, Step step) {
    step(update);
    const Buffer after = update.target.located();
    const Buffer before = update.result.located();
    if (after.is_phantom() || before.is_phantom() || std::memcmp(after.data(), before.data(), after.bytes()) != 0) {
      own.spin.note_progress();
    }
    co_return;
  }

  template <class T>
  static Task<T> add_and_give(PeAccess self, T& symmetric, T value, int pe, Location where) {
    T before{};
    co_await self.atomic_fetch(before, symmetric, value, ops::sum, pe, where);
    co_return before;
  }
};

inline Task<> PeAccess::send(PeAccess self, rma::Update update, int pe) {
  if (pe == self.my_pe()) {
    update.apply();
    co_return;
  }
  const std::size_t bytes = update.operand.buffer.bytes();
  Waiter waiter{self.endpoint().engine()};
  co_await waiter.delay(self.endpoint().isend_overhead(bytes));
  self.start(self.my_pe(), pe, bytes).on_arrival(update, true, &self.state(pe).changed);
  if (update.target.buffer.type().is_derived()) self.state().retained.emplace_back(update.target.buffer.type());
}

inline Task<> PeAccess::bring(PeAccess self, rma::Update update, int pe, bool waits) {
  const std::size_t bytes = update.operand.buffer.bytes();
  update.apply();
  if (pe == self.my_pe()) co_return;
  if (waits) {
    co_await rma::transfer_and_wait(self.port(), pe, self.my_pe(), bytes);
  } else {
    Waiter waiter{self.endpoint().engine()};
    co_await waiter.delay(self.endpoint().isend_overhead(bytes));
    static_cast<void>(self.start(pe, self.my_pe(), bytes));
  }
}

}  // namespace smpisim::shmem
