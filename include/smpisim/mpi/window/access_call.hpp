// One access to a window on its way in: the checks of its target, its epoch and its buffers, and its start.
#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "smpisim/mpi/window/call_on_window.hpp"
#include "smpisim/rma/operations.hpp"

namespace smpisim::detail {

/// `Result` is void for a blocking call and Request for an immediate one.
class AccessCall : public CallOnWindow {
 public:
  /// Checks the target and the epoch. A target without a type has that of `shape`.
  AccessCall(const rma::Place& place, const CallTypeWith<WindowCall>& type, Location where, Target target,
             ConstBuffer shape, Op op = {})
      : CallOnWindow{place, type, where, target.rank} {
    if (target.type == nullptr) target = {target.rank, target.displacement, shape.count(), &shape.type()};
    details_.target = target;
    details_.op = op;
    call_.bytes = target.count * target.type->size();
    if (target.rank == proc_null) return;
    require_target();
    const Endpoint& owner = place.self().message_layer().endpoint(call_.context->group[target.rank]);
    remote_ = {target.rank, epoch(), {owner, checked_memory(target)}, type.is_immediate()};
    require(!type.is_immediate() || remote_.epoch == rma::Epoch::passive, Misuse::rma_sync,
            "a call that gives a request needs a lock on its target");
  }

  template <class Result>
  Task<Result> put(ConstBuffer data) const {
    if (is_void()) return run<Result>(nothing());
    require_fit(data, remote_.memory.buffer);
    if (remote_.epoch == rma::Epoch::passive) own().epochs().spin.note_progress();
    return run<Result>(rma::put(place_, data, remote_));
  }

  template <class Result>
  Task<Result> get(Buffer room) const {
    if (is_void()) return run<Result>(nothing());
    require_fit(remote_.memory.buffer, room);
    if constexpr (std::is_void_v<Result>) {
      return read<Result>(rma::get(place_, room, remote_));
    } else {
      return read<Result>(rma::request_get(place_, room, remote_));
    }
  }

  template <class Result>
  Task<Result> accumulate(ConstBuffer data) const {
    if (is_void()) return run<Result>(nothing());
    require(details_.op.code() != OpCode::no_op, Misuse::op, "no_op is for the calls that fetch");
    require_operand(data);
    return run<Result>(rma::accumulate(place_, {{place_.self(), data}, remote_.memory, details_.op}, remote_.rank));
  }

  template <class Result>
  Task<Result> fetch(ConstBuffer data, Buffer result) const {
    if (is_void()) return run<Result>(nothing());
    require_fit(remote_.memory.buffer, result);
    if (details_.op.code() != OpCode::no_op) require_operand(data);
    return read<Result>(rma::get_accumulate(place_, data, result, remote_, details_.op));
  }

  Task<bool> compare_and_swap(ConstBuffer desired, ConstBuffer expected, Buffer result) const {
    if (is_void()) return run<bool>(never());
    for (const ConstBuffer value : {desired, expected, ConstBuffer{result}, ConstBuffer{remote_.memory.buffer}}) {
      const Kind kind = value.type().kind();
      require(value.count() == 1 && value.bytes() == result.bytes() && !value.type().is_derived() &&
                  kind >= Kind::byte && kind <= Kind::uint64,
              Misuse::type, "it takes single integers, bools or bytes of one built-in type");
    }
    return read<bool>(rma::compare_and_swap(place_, desired, expected, result, remote_));
  }

 private:
  [[nodiscard]] bool is_void() const { return remote_.rank == proc_null; }

  [[nodiscard]] rma::Epoch epoch() const {
    rma::Epochs* epochs = own().lazy_epochs.get();
    if (epochs != nullptr && epochs->is_passive()) {
      require_lock(*epochs);
      return rma::Epoch::passive;
    }
    if (epochs != nullptr && epochs->is_started) {
      if (epochs->targets.contains(call_.context->group[call_.peer])) return rma::Epoch::started;
      reject(Misuse::rma_sync, "target ", call_.peer, " is not in the group that start was given");
    }
    require(own().is_fenced, Misuse::rma_sync, "no epoch is open: call fence, start or lock first");
    own().has_fenced_access = true;
    return rma::Epoch::fence;
  }

  [[nodiscard]] Buffer checked_memory(const Target& target) const {
    rma::Member& owner = place_.at(target.rank);
    const Buffer shape{nullptr, target.count, *target.type};
    if (shape.bytes() == 0) return shape;
    const ByteSpan span = byte_span(shape);
    std::ptrdiff_t offset = 0;
    std::ptrdiff_t first = 0;
    std::ptrdiff_t end = 0;
    require(!__builtin_mul_overflow(target.displacement, owner.unit, &offset) &&
                !__builtin_add_overflow(offset, span.begin, &first) && !__builtin_add_overflow(offset, span.end, &end),
            Misuse::rma_range, "the displacement is too large for any window");
    if (place_.window->flavor == WindowFlavor::dynamic) {
      require_attached(owner.epochs(), static_cast<std::uintptr_t>(first), static_cast<std::uintptr_t>(end), shape);
      return raw_bytes(bottom(), 0).shifted(offset, target.count, *target.type);
    }
    if (first < 0 || static_cast<std::size_t>(end) > owner.bytes) [[unlikely]] {
      reject(Misuse::rma_range, "bytes ", first, " to ", end, " are outside the window of rank ", target.rank,
             ", which has ", owner.bytes);
    }
    return raw_bytes(owner.base, 0).shifted(offset, target.count, *target.type);
  }

  /// Contiguous data may span regions that touch. Of data with gaps, only the two ends are checked.
  void require_attached(rma::Epochs& owner, std::uintptr_t first, std::uintptr_t end, ConstBuffer shape) const {
    for (std::uintptr_t at = first; at < end;) {
      const auto region = owner.region_from(at);
      if (region == owner.regions.end() || region->begin > at) {
        reject(Misuse::rma_range, "address ", static_cast<const void*>(to_pointer(at)), " is not attached on rank ",
               call_.peer);
      }
      at = shape.type().is_contiguous() ? region->end : std::max(region->end, end - 1);
    }
  }

  void require_fit(ConstBuffer data, ConstBuffer room) const {
    if (data.bytes() > room.bytes()) [[unlikely]] {
      reject(Misuse::truncation, data.bytes(), " bytes do not fit in ", room.bytes());
    }
  }

  void require_operand(ConstBuffer data) const {
    require_fit(data, remote_.memory.buffer);
    require(details_.op.is_predefined(), Misuse::op, "a user's operation cannot be applied to a window");
    if (data.bytes() == 0 || data.is_phantom()) return;
    require(data.type().kind() == remote_.memory.buffer.type().kind(), Misuse::type,
            "the origin and the target have different basic datatypes");
    if (!details_.op.accepts(data.type())) [[unlikely]] {
      reject(Misuse::op, "the operation ", details_.op.name(), " is not defined on this datatype");
    }
  }

  template <class Result, class T>
  Task<Result> run(Task<T> body) const {
    return start(giving<Result>(std::move(body)), details_);
  }

  template <class Result, class T>
  Task<Result> read(Task<T> body) const {
    if (remote_.epoch != rma::Epoch::passive) return run<Result>(std::move(body));
    if (remote_.rank == place_.port.rank)
      return poll(details_.target.displacement, giving<Result>(std::move(body)), details_);
    own().epochs().spin.note_progress();
    return run<Result>(std::move(body));
  }

  /// `body`, followed by a request that is already complete where one is wanted.
  template <class Result, class T>
  Task<Result> giving(Task<T> body) const {
    if constexpr (std::is_same_v<Result, T>) {
      return body;
    } else {
      return then_request(place_, std::move(body));
    }
  }

  static Task<Request> then_request(rma::Place place, Task<> body) {
    co_await std::move(body);
    co_return rma::completed_request(place);
  }

  static Task<bool> never() { co_return false; }

  WindowCall details_;
  rma::Remote remote_;
};

}  // namespace smpisim::detail
