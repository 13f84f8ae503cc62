// The lines of collective calls. Algorithms cut their data between elements, so the size of an element is kept.
#pragma once

#include <algorithm>
#include <cstddef>

#include "smpisim/replay/record/rank_recorder.hpp"

namespace smpisim::detail::ti {

/// A datatype as a code, or else as bytes with the size of an element under a key.
class CodedType {
 public:
  explicit CodedType(const Datatype& type, bool keeps_derived = false)
      : size_{type.size()}, is_derived_{keeps_derived && type.is_derived() && size_ > 0} {
    const auto* const found = std::ranges::find(type_sizes, size_);
    if (size_ > 1 && found != type_sizes.end() && !is_derived_) code_ = static_cast<int>(found - type_sizes.begin());
  }

  [[nodiscard]] int code() const { return code_; }
  [[nodiscard]] std::size_t count(std::size_t elements) const {
    return code_ == byte_code ? elements * size_ : elements;
  }

  void add_key(Line line, Key key) const {
    if (code_ == byte_code && (size_ > 1 || is_derived_)) line.key(key, size_).mark(Key::derived, is_derived_);
  }

 private:
  std::size_t size_;
  bool is_derived_;
  int code_ = byte_code;
};

class CollectiveRecorder {
 public:
  CollectiveRecorder(RankRecorder& recorder, const CallInfo& call)
      : recorder_{recorder},
        call_{call},
        given_{call.details.as<CollectiveArguments>()},
        rank_{recorder.rank_in(*call.context)},
        peers_{call.context->peers.size()} {}

  void record() {
    const int number = recorder_.number_of(*call_.context);
    add_fields(recorder_.line(*call_.type));
    recorder_.end_on(number);
    if (call_.type->is_immediate()) recorder_.starting.push_back(recorder_.number_request());
  }

 private:
  void add_fields(Line line) const {
    switch (call_.type->kind.as<Collective>()) {
      case Collective::barrier:
        return;
      case Collective::bcast:
        return broadcast(line);
      case Collective::reduce:
      case Collective::allreduce:
      case Collective::scan:
      case Collective::exscan:
      case Collective::reduce_scatter:
      case Collective::reduce_scatter_block:
        return reduction(line);
      case Collective::gather:
      case Collective::scatter:
      case Collective::allgather:
      case Collective::alltoall:
        return equal_blocks(line);
      case Collective::gatherv:
      case Collective::allgatherv:
        return gathered_blocks(line);
      case Collective::scatterv:
        return scattered_blocks(line);
      case Collective::alltoallv:
      case Collective::alltoallw:
        return exchanged_blocks(line);
      case Collective::neighbors:
        return neighbors(line);
    }
  }

  [[nodiscard]] bool is(Collective kind) const { return call_.type->kind == kind; }
  [[nodiscard]] bool is_rooted() const { return call_.peer != CallSummary::unused; }
  [[nodiscard]] bool is_root() const { return call_.peer == (call_.context->is_inter() ? inter_root : rank_); }
  [[nodiscard]] Line root(Line line) const { return is_rooted() ? line << call_.peer : line; }

  /// A rank's own block, which may be in place among `all`, or mean nothing on an inter-communicator.
  [[nodiscard]] ConstBuffer own_block(const ConstBlocks& own, const ConstBlocks& all) const {
    if (is_rooted() && call_.peer < 0) return {};
    return is_in_place(own.base()) ? all[rank_] : own.base();
  }

  static void end_with_types(Line line, const CodedType& sent, const CodedType& received) {
    sent.add_key(line << sent.code() << received.code(), Key::element);
    received.add_key(line, Key::relement);
  }

  /// Zeros, where the list means nothing on this rank.
  void add_counts(Line line, const ConstBlocks& blocks, const CodedType& type) const {
    for (int peer = 0; peer < peers_; ++peer)
      line << (blocks.is_typed() ? blocks[peer].bytes() : type.count(blocks[peer].count()));
  }

  void broadcast(Line line) const {
    const ConstBuffer data = given_.in.base();
    const CodedType type{data.type()};
    type.add_key(root(line << type.count(data.count())) << type.code(), Key::element);
  }

  void reduction(Line line) const {
    ConstBuffer operand =
        is_in_place(given_.in.base()) || call_.peer == inter_root ? given_.out.base() : given_.in.base();
    if (call_.peer == proc_null) operand = {};
    const CodedType type{operand.type(), true};
    if (is(Collective::reduce_scatter)) {
      for (const int count : given_.counts) line << type.count(static_cast<std::size_t>(count));
    } else {
      const bool is_block = is(Collective::reduce_scatter_block);
      line << type.count(operand.count() / static_cast<std::size_t>(is_block ? call_.context->group.size() : 1));
    }
    type.add_key(root(line << 0) << type.code(), Key::element);
    line.mark(Key::ordered, !given_.op.is_commutative());
  }

  void equal_blocks(Line line) const {
    const bool scatters = is(Collective::scatter);
    const ConstBlocks& many = scatters ? given_.in : given_.out;
    const ConstBuffer own = own_block(scatters ? given_.out : given_.in, many);
    const ConstBuffer other = is_rooted() && !is_root() ? own : many.base();
    const ConstBuffer sent = scatters ? other : own;
    const ConstBuffer received = scatters ? own : other;
    const CodedType sent_type{sent.type()};
    const CodedType received_type{received.type()};
    line << sent_type.count(sent.count()) << received_type.count(received.count());
    end_with_types(root(line), sent_type, received_type);
    line.mark(Key::inplace, is(Collective::alltoall) && is_in_place(given_.in.base()));
  }

  void gathered_blocks(Line line) const {
    const ConstBuffer own = own_block(given_.in, given_.out);
    const CodedType sent{own.type()};
    const CodedType received{given_.out.base().type()};
    add_counts(line << sent.count(own.count()), given_.out, received);
    end_with_types(root(line), sent, received);
    // The mpich selector counts these.
    if (const std::size_t values = given_.out.base().type().facts().primitives; values > 1)
      line.key(Key::values, values);
  }

  void scattered_blocks(Line line) const {
    const ConstBuffer own = own_block(given_.out, given_.in);
    const CodedType sent{given_.in.base().type()};
    const CodedType received{own.type()};
    add_counts(line, given_.in, sent);
    end_with_types(root(line << received.count(own.count())), sent, received);
  }

  void exchanged_blocks(Line line) const {
    const bool is_swap = is_in_place(given_.in.base());
    const ConstBlocks& in = is_swap ? given_.out : given_.in;
    const auto add_side = [&](const ConstBlocks& blocks) {
      const CodedType type{blocks.base().type()};
      add_counts(line << blocks.total_bytes(peers_) / type_sizes[static_cast<std::size_t>(type.code())], blocks, type);
      return type;
    };
    const CodedType sent = add_side(in);
    const CodedType received = add_side(given_.out);
    end_with_types(line, sent, received);
    line.mark(Key::inplace, is_swap).mark(Key::typed, given_.out.is_typed());
  }

  /// In the order in which the messages are posted.
  void neighbors(Line line) const {
    const Neighbors& own = given_.neighbors;
    const std::size_t swap = own.is_grid ? 1 : 0;
    const auto add = [&line](int rank, ConstBuffer block) {
      if (rank != proc_null) line << rank << block.bytes();
    };
    line << std::ranges::count_if(own.sources, [](int rank) { return rank != proc_null; });
    for (std::size_t i = 0; i < own.sources.size(); ++i)
      add(own.sources[i ^ swap], given_.out[static_cast<int>(i ^ swap)]);
    for (std::size_t i = 0; i < own.destinations.size(); ++i) add(own.destinations[i], given_.in[static_cast<int>(i)]);
  }

  RankRecorder& recorder_;
  const CallInfo& call_;
  const CollectiveArguments& given_;
  int rank_;
  int peers_;
};

}  // namespace smpisim::detail::ti
