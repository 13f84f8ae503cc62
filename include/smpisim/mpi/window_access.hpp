// The calls of Window that read and write a rank's memory. docs/one-sided.md gives what each costs.
//
// A buffer must live until the call's await ends. An access outside the window or outside an epoch throws UsageError.
// One to proc_null does nothing.
#pragma once

#include "smpisim/mpi/window_base.hpp"

namespace smpisim {

namespace calls {
inline constexpr CallType put{"put", CallFamily::one_sided};
inline constexpr CallType get{"get", CallFamily::one_sided};
inline constexpr CallType accumulate{"accumulate", CallFamily::one_sided};
inline constexpr CallType get_accumulate{"get_accumulate", CallFamily::one_sided};
inline constexpr CallType fetch_and_op{"fetch_and_op", CallFamily::one_sided};
inline constexpr CallType compare_and_swap{"compare_and_swap", CallFamily::one_sided};
inline constexpr CallType rput{"rput", CallFamily::one_sided};
inline constexpr CallType rget{"rget", CallFamily::one_sided};
inline constexpr CallType raccumulate{"raccumulate", CallFamily::one_sided};
inline constexpr CallType rget_accumulate{"rget_accumulate", CallFamily::one_sided};
}  // namespace calls

class WindowAccess : public WindowBase {
 public:
  using WindowBase::WindowBase;

  /// Starts the transfer and returns.
  Task<> put(ConstBuffer data, Target to, Location where = Location::current()) const {
    return put_as<void>(reach(calls::put, where, to, data), data);
  }

  /// Starts the transfer and returns. The data may be used after a flush, or when the epoch has ended.
  Task<> get(Buffer room, Target from, Location where = Location::current()) const {
    const Reach at = reach(calls::get, where, from, room);
    if (at.is_void()) return start<void>(at, nothing());
    require_fit(at, at.data(), room);
    return read<void>(at, rma::get(place(), room, at.remote));
  }

  /// `target = data op target`, atomically. Returns when it is done. The operation is a predefined one or ops::replace.
  Task<> accumulate(ConstBuffer data, Target to, Op op, Location where = Location::current()) const {
    return accumulate_as<void>(reach(calls::accumulate, where, to, data, op), data);
  }

  /// Also fetches what was there before. With ops::no_op it only does that, and `data` is ignored.
  Task<> get_accumulate(ConstBuffer data, Buffer result, Target at, Op op, Location where = Location::current()) const {
    return fetch_as<void>(reach(calls::get_accumulate, where, at, result, op), data, result);
  }

  Task<> fetch_and_op(ConstBuffer value, Buffer result, Target at, Op op, Location where = Location::current()) const {
    const Reach one = reach(calls::fetch_and_op, where, at, result, op);
    require(result.count() == 1, one.info, Misuse::count, "it takes one element");
    return fetch_as<void>(one, value, result);
  }

  /// Fetches one integer, and replaces it with `desired` if it equals `expected`. Gives whether it did.
  Task<bool> compare_and_swap(ConstBuffer desired, ConstBuffer expected, Buffer result, Target at,
                              Location where = Location::current()) const {
    const Reach one = reach(calls::compare_and_swap, where, at, result);
    if (one.is_void()) return start<bool>(one, never());
    for (const ConstBuffer value : {desired, expected, ConstBuffer{result}, one.data()}) {
      const Kind kind = value.type().kind();
      require(value.count() == 1 && value.bytes() == result.bytes() && !value.type().is_derived() &&
                  kind >= Kind::byte && kind <= Kind::uint64,
              one.info, Misuse::type, "it takes single integers, bools or bytes of one built-in type");
    }
    return read<bool>(one, rma::compare_and_swap(place(), desired, expected, result, one.remote));
  }

  // The request forms need a lock on the target. Only the request of a get has anything left to wait for.

  Task<Request> rput(ConstBuffer data, Target to, Location where = Location::current()) const {
    return put_as<Request>(reach_locked(calls::rput, where, to, data), data);
  }

  Task<Request> rget(Borrowed<Buffer> room, Target from, Location where = Location::current()) const {
    const Reach at = reach_locked(calls::rget, where, from, room);
    if (at.is_void()) return start<Request>(at, nothing());
    require_fit(at, at.data(), room);
    return read<Request>(at, rma::request_get(place(), room, at.remote));
  }

  Task<Request> raccumulate(ConstBuffer data, Target to, Op op, Location where = Location::current()) const {
    return accumulate_as<Request>(reach_locked(calls::raccumulate, where, to, data, op), data);
  }

  Task<Request> rget_accumulate(ConstBuffer data, Borrowed<Buffer> result, Target at, Op op,
                                Location where = Location::current()) const {
    return fetch_as<Request>(reach_locked(calls::rget_accumulate, where, at, result, op), data, result);
  }

 private:
  /// A call whose target and epoch have been checked.
  struct Reach {
    [[nodiscard]] bool is_void() const { return remote.rank == proc_null; }
    [[nodiscard]] ConstBuffer data() const { return remote.memory.buffer; }

    CallInfo info;
    Target target;
    Op op;
    rma::Remote remote{};
  };

  Reach reach(const CallType& type, Location where, Target target, ConstBuffer shape, Op op = {}) const {
    if (target.type == nullptr) target = {target.rank, target.displacement, shape.count(), &shape.type()};
    Reach at{begin(type, where, target.rank), target, op};
    at.info.bytes = target.count * target.type->size();
    if (target.rank == proc_null) return at;
    require_target(at.info);
    const rma::Epoch epoch = epoch_for(at.info);
    const Endpoint& owner = caller().post_office().endpoint(at.info.context->group[target.rank]);
    at.remote = {target.rank, epoch, {owner, checked_memory(at.info, target)}};
    return at;
  }

  Reach reach_locked(const CallType& type, Location where, Target target, ConstBuffer shape, Op op = {}) const {
    Reach at = reach(type, where, target, shape, op);
    at.remote.has_request = true;
    require(at.is_void() || at.remote.epoch == rma::Epoch::passive, at.info, Misuse::rma_sync,
            "a call that gives a request needs a lock on its target");
    return at;
  }

  [[nodiscard]] rma::Epoch epoch_for(const CallInfo& info) const {
    rma::Epochs* epochs = own().lazy_epochs.get();
    if (epochs != nullptr && epochs->is_passive()) {
      if (!epochs->has_lock_on(info.peer))
        caller().reject(info, Misuse::rma_sync, "target ", info.peer, " is not locked");
      return rma::Epoch::passive;
    }
    if (epochs != nullptr && epochs->is_started) {
      if (epochs->targets.contains(info.context->group[info.peer])) return rma::Epoch::started;
      caller().reject(info, Misuse::rma_sync, "target ", info.peer, " is not in the group that start was given");
    }
    require(own().is_fenced, info, Misuse::rma_sync, "no epoch is open: call fence, start or lock first");
    own().has_fenced_access = true;
    return rma::Epoch::fence;
  }

  [[nodiscard]] Buffer checked_memory(const CallInfo& info, const Target& target) const {
    rma::Member& owner = member(target.rank);
    const Buffer shape{nullptr, target.count, *target.type};
    if (shape.bytes() == 0) return shape;
    const ByteSpan span = byte_span(shape);
    std::ptrdiff_t offset = 0;
    std::ptrdiff_t first = 0;
    std::ptrdiff_t end = 0;
    require(!__builtin_mul_overflow(target.displacement, owner.unit, &offset) &&
                !__builtin_add_overflow(offset, span.begin, &first) && !__builtin_add_overflow(offset, span.end, &end),
            info, Misuse::rma_range, "the displacement is too large for any window");
    if (flavor() == WindowFlavor::dynamic) {
      require_attached(info, owner.epochs(), static_cast<std::uintptr_t>(first), static_cast<std::uintptr_t>(end),
                       shape);
      return raw_bytes(bottom(), 0).shifted(offset, target.count, *target.type);
    }
    if (first < 0 || static_cast<std::size_t>(end) > owner.bytes) [[unlikely]] {
      caller().reject(info, Misuse::rma_range, "bytes ", first, " to ", end, " are outside the window of rank ",
                      target.rank, ", which has ", owner.bytes);
    }
    return raw_bytes(owner.base, 0).shifted(offset, target.count, *target.type);
  }

  /// Contiguous data may span regions that touch. Of data with gaps, only the two ends are checked.
  void require_attached(const CallInfo& info, rma::Epochs& owner, std::uintptr_t first, std::uintptr_t end,
                        ConstBuffer shape) const {
    for (std::uintptr_t at = first; at < end;) {
      const auto region = owner.region_from(at);
      if (region == owner.regions.end() || region->begin > at) {
        caller().reject(info, Misuse::rma_range, "address ", static_cast<const void*>(detail::to_pointer(at)),
                        " is not attached on rank ", info.peer);
      }
      at = shape.type().is_contiguous() ? region->end : std::max(region->end, end - 1);
    }
  }

  void require_fit(const Reach& at, ConstBuffer data, ConstBuffer room) const {
    if (data.bytes() > room.bytes()) [[unlikely]] {
      caller().reject(at.info, Misuse::truncation, data.bytes(), " bytes do not fit in ", room.bytes());
    }
  }

  void require_operand(const Reach& at, ConstBuffer data) const {
    require_fit(at, data, at.data());
    require(at.op.is_predefined(), at.info, Misuse::op, "a user's operation cannot be applied to a window");
    if (data.bytes() == 0 || data.is_phantom()) return;
    require(data.type().kind() == at.data().type().kind(), at.info, Misuse::type,
            "the origin and the target have different basic datatypes");
    if (!at.op.accepts(data.type())) [[unlikely]] {
      caller().reject(at.info, Misuse::op, "the operation ", at.op.name(), " is not defined on this datatype");
    }
  }

  template <class Result>
  Task<Result> put_as(const Reach& at, ConstBuffer data) const {
    if (at.is_void()) return start<Result>(at, nothing());
    require_fit(at, data, at.data());
    if (at.remote.epoch == rma::Epoch::passive) own().epochs().spin.note_progress();
    return start<Result>(at, rma::put(place(), data, at.remote));
  }

  template <class Result>
  Task<Result> accumulate_as(const Reach& at, ConstBuffer data) const {
    if (at.is_void()) return start<Result>(at, nothing());
    require(at.op.code() != OpCode::no_op, at.info, Misuse::op, "no_op is for the calls that fetch");
    require_operand(at, data);
    return start<Result>(at, rma::accumulate(place(), {{caller(), data}, at.remote.memory, at.op}, at.remote.rank));
  }

  template <class Result>
  Task<Result> fetch_as(const Reach& at, ConstBuffer data, Buffer result) const {
    if (at.is_void()) return start<Result>(at, nothing());
    require_fit(at, at.data(), result);
    if (at.op.code() != OpCode::no_op) require_operand(at, data);
    return read<Result>(at, rma::get_accumulate(place(), data, result, at.remote, at.op));
  }

  template <class Result, class T>
  Task<Result> start(const Reach& at, Task<T> body) const {
    return caller().call(at.info, giving<Result>(std::move(body)), WindowCall{at.target, at.op});
  }

  template <class Result, class T>
  Task<Result> read(const Reach& at, Task<T> body) const {
    if (at.remote.epoch != rma::Epoch::passive) return start<Result>(at, std::move(body));
    if (at.remote.rank == rank()) {
      return look(at.info, at.target.displacement, giving<Result>(std::move(body)), {at.target, at.op});
    }
    own().epochs().spin.note_progress();
    return start<Result>(at, std::move(body));
  }

  /// `body`, followed by a request that is already complete where one is wanted.
  template <class Result, class T>
  Task<Result> giving(Task<T> body) const {
    if constexpr (std::is_same_v<Result, T>) {
      return body;
    } else {
      return then_request(place(), std::move(body));
    }
  }

  static Task<Request> then_request(rma::Place place, Task<> body) {
    co_await std::move(body);
    co_return rma::completed_request(place);
  }

  static Task<bool> never() { co_return false; }
};

}  // namespace smpisim
