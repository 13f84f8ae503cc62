// One collective call on its way in: the checks of its arguments, and its start as a blocking or a non-blocking call.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "smpisim/coll/collective_check.hpp"
#include "smpisim/coll/inter.hpp"
#include "smpisim/coll/non_blocking.hpp"
#include "smpisim/coll/posted.hpp"

namespace smpisim::detail {

class CollectiveCall {
 public:
  CollectiveCall(const Port& port, const CallTypeWith<CollectiveArguments>& type, Location where)
      : port_{port}, call_{type, where, port.context} {}

  [[nodiscard]] call_kinds::Collective kind() const { return call_.type->kind.as<call_kinds::Collective>(); }
  [[nodiscard]] int rank() const { return port_.rank; }
  [[nodiscard]] int size() const { return port_.context->group.size(); }
  [[nodiscard]] bool is_inter() const { return port_.context->is_inter(); }
  /// The number of blocks in a buffer that has one for each rank.
  [[nodiscard]] int peers() const { return port_.context->peers.size(); }
  [[nodiscard]] bool is_root() const { return call_.peer == (is_inter() ? inter_root : port_.rank); }
  /// Whether this rank has a block of its own in a rooted call.
  [[nodiscard]] bool contributes() const { return call_.peer >= 0; }

  void require(bool holds, Misuse rule, const char* complaint) const {
    if (!holds) [[unlikely]] {
      port_.boundary().reject(call_, rule, complaint);
    }
  }

  void set_root(int root) {
    call_.peer = root;
    if (is_inter() && (root == inter_root || root == proc_null)) return;
    if (root < 0 || root >= peers()) [[unlikely]] {
      port_.boundary().reject(call_, Misuse::root, "root ", root, " is not a rank of this communicator of ", peers());
    }
  }

  void require_data(ConstBuffer data) const {
    require(!is_in_place(data), Misuse::buffer, "this buffer cannot be given in place");
  }

  /// `given`, or `otherwise` if it is in_place.
  template <class B>
  B resolve(B given, std::type_identity_t<B> otherwise) const {
    if (is_inter()) require_data(given);
    return is_in_place(given) ? otherwise : given;
  }

  /// A block that a rank passes to itself must fill its place.
  void require_same_size(std::size_t sent, std::size_t room) const {
    if (sent != room) [[unlikely]] {
      port_.boundary().reject(call_, sent > room ? Misuse::truncation : Misuse::count, "it sends ", sent,
                              " bytes to itself but expects ", room);
    }
  }

  void require_blocks(const ConstBlocks& blocks) const { require_blocks(blocks, peers()); }
  void require_blocks(const ConstBlocks& blocks, int parts) const {
    require_data(blocks.base());
    const char* fault = blocks.fault(parts);
    require(fault == nullptr, Misuse::count, fault);
  }

  template <class B>
  BasicBlocks<B> blocks_of(const BasicBlocks<B>& all) const {
    require(all.is_listed() || is_in_place(all.base()), Misuse::argument, "the blocks have no counts");
    return all;
  }
  template <class B>
  BasicBlocks<B> blocks_of(const B& all) const {
    return split(all, peers());
  }
  template <class B>
  BasicBlocks<B> blocks_of(const Borrowed<B>& all) const {
    return split<B>(all, peers());
  }

  /// `all` as equal blocks.
  template <class B>
  BasicBlocks<B> split(B all, int parts) const {
    if (parts == 0) return {};
    if (all.count() % static_cast<std::size_t>(parts) != 0) [[unlikely]] {
      port_.boundary().reject(call_, Misuse::count, "a buffer of ", all.count(),
                              " elements is not one equal block for each of ", parts, " ranks");
    }
    return BasicBlocks<B>::equal(B{all.data(), all.count() / static_cast<std::size_t>(parts), all.type()});
  }

  /// `out` is to get `count` elements like those of `in`.
  void require_result(ConstBuffer in, ConstBuffer out, std::size_t count) const {
    require_data(out);
    require(in.type().size() == out.type().size() && in.type().kind() == out.type().kind(), Misuse::type,
            "the operand and the result have different datatypes");
    if (out.count() != count) [[unlikely]] {
      port_.boundary().reject(call_, Misuse::count, "the result has ", count, " elements but its buffer has ",
                              out.count());
    }
  }

  void require_op(ConstBuffer operand) const {
    const Op op = arguments_.op;
    require_data(operand);
    require(op.code() != OpCode::no_op && op.code() != OpCode::replace, Misuse::op,
            "replace and no_op are for one-sided calls only");
    if (!operand.is_phantom() && !op.accepts(operand.type())) [[unlikely]] {
      port_.boundary().reject(call_, Misuse::op, "the operation ", op.name(), " is not defined on this datatype");
    }
  }

  void note(const ConstBlocks& in, const ConstBlocks& out, Op op = {}, std::span<const int> counts = {}) {
    arguments_ = {in, out, counts, op};
  }
  void note(ConstBuffer in, ConstBuffer out, Op op = {}, std::span<const int> counts = {}) {
    note(ConstBlocks::equal(in), ConstBlocks::equal(out), op, counts);
  }

  void note(const Neighbors& neighbors) { arguments_.neighbors = neighbors; }

  /// Adds the next entry of a list that all ranks must agree on.
  void agree_on(std::size_t count) { fingerprint_ = (fingerprint_ ^ count) * 0x9e3779b97f4a7c15U; }

  /// Ends the checks. All ranks must give the same `agreed_bytes`.
  Team join(std::size_t bytes, std::size_t agreed_bytes) {
    call_.bytes = bytes;
    CollectiveSignature signature{.op = arguments_.op.code(), .commutes = arguments_.op.is_commutative()};
    if (!is_inter()) signature = {agreed_bytes, fingerprint_, call_.peer, signature.op, signature.commutes};
    const Team team = join_collective(port_, call_, signature);
    roster_ = &team.roster();
    roster_->chosen = "default";
    return team;
  }
  Team join(std::size_t bytes) { return join(bytes, bytes); }

  // `Result` is void for a blocking call and Request for a non-blocking one.

  template <class Result>
  Task<Result> run(Task<> algorithm) {
    if constexpr (std::is_void_v<Result>) {
      return start(std::move(algorithm));
    } else {
      return start(coll::in_background(port_, std::move(algorithm)));
    }
  }

  template <class Result>
  Task<Result> run(Task<coll::Posted> posting) {
    if constexpr (std::is_void_v<Result>) {
      return start(coll::complete(std::move(posting)));
    } else {
      return start(coll::leave_pending(std::move(posting)));
    }
  }

  /// Runs `configured(team, arguments...)`; a non-blocking call runs `flat` instead, if it is set up to.
  template <class Result, auto configured, auto flat, class... Arguments>
  Task<Result> run_either(Team team, const Arguments&... arguments) {
    if constexpr (!std::is_void_v<Result>) {
      if (!serves_non_blocking(team)) return run<Result>(flat(team, arguments...));
    }
    return run<Result>(configured(team, arguments...));
  }

 private:
  [[nodiscard, gnu::noinline]] double local_cost() const {
    if (size() == 1 || (call_.peer != CallSummary::unused && !is_root())) return 0;
    const CollectiveCosts& costs = port_.self->message_layer().config().collective_costs;
    const std::size_t bytes = call_.bytes;
    using enum call_kinds::Collective;
    switch (kind()) {
      case barrier:
        return costs.barrier.cost(0);
      case reduce:
        return costs.reduce.cost(bytes);
      case allreduce:
        return costs.allreduce.cost(bytes);
      case gather:
      case gatherv:
        return costs.gather.cost(bytes);
      case scatter:
      case scatterv:
        return costs.scatter.cost(bytes);
      case allgather:
      case allgatherv:
        return costs.allgather.cost(bytes);
      case alltoall:
        return costs.alltoall.cost(bytes);
      case alltoallv:
        return costs.alltoall.cost(bytes / static_cast<std::size_t>(peers()));
      case bcast:
      case scan:
      case exscan:
      case reduce_scatter:
      case reduce_scatter_block:
      case alltoallw:
      case neighbors:
        break;
    }
    return 0;
  }

  static Task<> then_delay(Engine& engine, Task<> algorithm, double seconds) {
    co_await std::move(algorithm);
    Waiter waiter{engine};
    co_await waiter.delay(seconds);
  }

  template <class Result>
  Task<Result> start(Task<Result> body) {
    arguments_.algorithm = roster_->chosen;
    if constexpr (std::is_void_v<Result>) {
      if (port_.self->message_layer().has_collective_costs()) [[unlikely]] {
        body = then_delay(port_.self->engine(), std::move(body), local_cost());
      }
    }
    return port_.boundary().call(call_, std::move(body), arguments_);
  }

  Port port_;
  Call<CollectiveArguments> call_;
  CollectiveArguments arguments_;
  const Roster* roster_ = nullptr;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace smpisim::detail
