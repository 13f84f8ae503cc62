// The calls that read and write a window. Arguments are checked before.
//
// A get reads the target when it starts. A put writes it on arrival, or at once in an active-target epoch, where no
// correct program can tell. An accumulation is applied on arrival, in one step, which makes it atomic.
#pragma once

#include "smpisim/rma/completion.hpp"

namespace smpisim::rma {

enum class Epoch : std::uint8_t { fence, started, passive };

/// The target's side of an operation.
struct Remote {
  int rank = proc_null;
  Epoch epoch = Epoch::fence;
  Memory memory{};
  bool has_request = false;
};

/// Waits for the inboxes of both ends, where they are locked, and then enqueues the transfer. A call that gives a
/// request does not wait for the caller's own.
inline Task<> enqueue_when_unlocked(Place place, int target, Access& access, bool has_request = false) {
  if (place.at(target).inbox_lock.is_held()) co_await wait_for_inbox(place, target);
  if (place.own().inbox_lock.is_held() && !has_request) co_await wait_for_inbox(place, place.port.rank);
  enqueue(place, access);
}

inline bool try_enqueue(const Place& place, int target, Access& access) {
  if (place.at(target).inbox_lock.is_held() || place.own().inbox_lock.is_held()) return false;
  enqueue(place, access);
  return true;
}

/// Keeps a derived type alive until the caller's puts have arrived.
inline void retain(Member& own, const Datatype& type) {
  std::vector<SharedType>& retained = own.epochs().retained;
  if (retained.empty() || retained.back().get() != &type) retained.emplace_back(type);
}

inline Task<> put(Place place, ConstBuffer data, Remote to) {
  const Update update{{place.self(), data}, to.memory};
  if (to.rank == place.port.rank) {
    update.apply();
    co_return;
  }
  Waiter waiter{place.engine()};
  co_await waiter.delay(place.self().isend_overhead(data.bytes()));
  if (to.epoch != Epoch::fence) co_await waiter.yield();
  Access& access = Access::start(place.port, place.port.rank, to.rank, data.bytes());
  if (to.epoch != Epoch::passive || data.is_phantom()) {
    update.apply();
  } else {
    if (to.memory.buffer.type().is_derived()) retain(place.own(), to.memory.buffer.type());
    access.on_arrival(update, true);
  }
  if (!try_enqueue(place, to.rank, access)) co_await enqueue_when_unlocked(place, to.rank, access, to.has_request);
}

inline Task<> get(Place place, Buffer room, Remote from) {
  const std::size_t bytes = from.memory.buffer.bytes();
  const Update update{from.memory, {place.self(), room}};
  if (from.rank == place.port.rank) {
    update.apply();
    co_return;
  }
  Waiter waiter{place.engine()};
  co_await waiter.delay(place.self().isend_overhead(bytes));
  if (from.epoch != Epoch::fence) co_await waiter.yield();
  update.apply();
  Access& access = Access::start(place.port, from.rank, place.port.rank, bytes);
  if (!try_enqueue(place, from.rank, access)) co_await enqueue_when_unlocked(place, from.rank, access);
}

inline Request completed_request(const Place& place) { return p2p::post_send(place.port, {}, proc_null, 0, {}); }

/// A get that no flush waits for: the request does.
inline Task<Request> request_get(Place place, Buffer room, Remote from) {
  const std::size_t bytes = from.memory.buffer.bytes();
  const bool is_local = from.rank == place.port.rank;
  Waiter waiter{place.engine()};
  co_await waiter.delay(is_local ? 0 : place.self().isend_overhead(bytes));
  Update{from.memory, {place.self(), room}}.apply();
  if (is_local) co_return completed_request(place);
  co_await waiter.yield();
  ReceiveSide& arrival = start_transfer(place.port, from.rank, place.port.rank, bytes);
  arrival.is_internal = false;
  if (place.at(from.rank).inbox_lock.is_held()) co_await wait_for_inbox(place, from.rank);
  co_return Request{arrival};
}

/// A put and a flush. Even to the caller itself it is a message.
inline Task<> accumulate(Place place, Update update, int target) {
  const std::size_t bytes = update.operand.buffer.bytes();
  Waiter waiter{place.engine()};
  co_await waiter.delay(place.self().isend_overhead(bytes));
  co_await waiter.yield();
  Access& access = Access::start(place.port, place.port.rank, target, bytes);
  access.on_arrival(update, false);
  access.overhead_comes_last = true;
  if (!try_enqueue(place, target, access)) co_await enqueue_when_unlocked(place, target, access);
  co_await flush(place, target);
}

/// Takes the target's turn at fetching operations, and waits for a get into `room`.
inline Task<> begin_fetch(Place place, Buffer room, Remote from) {
  FairLock& atomics = place.at(from.rank).atomics;
  if (!atomics.try_acquire()) co_await atomics.wait(place.engine());
  Request fetched = co_await request_get(place, room, from);
  co_await p2p::wait<void>(fetched);
}

/// A completed get, then an accumulation unless the operation is no_op. Both take effect with the second.
inline Task<> get_accumulate(Place place, ConstBuffer operand, Buffer result, Remote at, Op op) {
  const bool only_reads = op.code() == OpCode::no_op;
  co_await begin_fetch(place, only_reads ? result : result.with_data(nullptr), at);
  if (!only_reads) {
    const Update update{{place.self(), operand}, at.memory, op, {place.self(), result}};
    co_await accumulate(place, update, at.rank);
  }
  place.at(at.rank).atomics.release();
}

/// A completed get, then a put if the values are equal. Both take effect when the get is complete.
inline Task<bool> compare_and_swap(Place place, ConstBuffer desired, ConstBuffer expected, Buffer result, Remote at) {
  co_await begin_fetch(place, result.with_data(nullptr), at);
  const Endpoint& self = place.self();
  const bool swapped = compare_and_swap({self, desired}, {self, expected}, at.memory, {self, result});
  if (swapped) co_await put(place, desired.with_data(nullptr), at);
  place.at(at.rank).atomics.release();
  co_return swapped;
}

}  // namespace smpisim::rma
