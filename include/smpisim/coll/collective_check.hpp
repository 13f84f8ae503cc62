// Numbers the collective calls on a communicator, and checks that its ranks make the same ones. The first rank to reach
// a call leaves a record, with which the others compare themselves in O(1) time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "smpisim/coll/algorithms.hpp"
#include "smpisim/p2p/message_layer.hpp"

namespace smpisim {

/// What all ranks of a collective call must agree on, beside the kind of call.
struct CollectiveSignature {
  bool operator==(const CollectiveSignature&) const = default;

  std::size_t bytes = 0;
  std::uint64_t counts = 0;  ///< a fingerprint of the blocks' sizes, where all ranks list the same ones
  int root = CallSummary::unused;
  OpCode op = OpCode::no_op;  ///< no_op for a call without one
  bool commutes = false;
  bool has_no_precede = false;  ///< of a fence
};

namespace detail {

class CollectiveCheck {
 public:
  CollectiveCheck(Context& context, MessageLayer& layer)
      : roster_{context, layer.shared<Algorithms>()}, calls_made_(static_cast<std::size_t>(context.group.size())) {}

  /// Throws UsageError, naming both calls, if another rank made a different one in this place.
  Team join(Endpoint& self, int rank, const CallSummary& info, const CollectiveSignature& signature) {
    const std::uint32_t number = calls_made_[static_cast<std::size_t>(rank)]++;
    if (number == calls_begun_) {
      if (slot(number).absent > 0 && records_.size() < most_records) grow();
      slot(calls_begun_++) = {info.type, info.where, signature, self.id(), roster_.context().group.size()};
    }
    if (calls_begun_ - number <= records_.size()) {
      Record& first = slot(number);
      --first.absent;
      if (first.type != info.type || first.signature != signature) [[unlikely]] {
        reject(self, info, signature, first);
      }
    }
    return {self, roster_, rank, static_cast<int>(number & 0x7fffffffU)};
  }

 private:
  /// A rank that lags by more calls than this is not checked.
  static constexpr std::size_t most_records = 1 << 16;

  struct Record {
    const CallType* type = nullptr;
    Location where{};
    CollectiveSignature signature{};
    RankId rank = 0;
    int absent = 0;
  };

  Record& slot(std::uint32_t number) { return records_[number & (records_.size() - 1)]; }

  /// With each record there twice, it is found under one more bit of its number.
  [[gnu::noinline]] void grow() {
    const std::size_t size = records_.size();
    records_.resize(2 * size);
    for (std::size_t i = 0; i < size; ++i) records_[size + i] = records_[i];
    for (std::uint32_t i = 0; i < size; ++i) slot(calls_begun_ + i).absent = 0;
  }

  [[noreturn, gnu::cold, gnu::noinline]] static void reject(Endpoint& self, const CallSummary& info,
                                                            const CollectiveSignature& ours, const Record& first) {
    const CollectiveSignature& theirs = first.signature;
    const auto fail = [&](Misuse rule, const std::string& here, const std::string& there) {
      const CallEnvironment& environment = self.boundary().environment();
      throw_usage_error(self.name(),
                        info.type->family() == CallFamily::window && first.type->family() == CallFamily::window
                            ? Misuse::rma_sync
                            : rule,
                        environment.describe(info), here, " does not match ",
                        environment.describe({first.type, first.where}), there, " on rank ", first.rank);
    };
    const auto root = [](const CollectiveSignature& one) { return concat(" with root ", one.root); };
    const auto size = [](const CollectiveSignature& one) { return concat(" of ", one.bytes, " bytes"); };
    const auto fence = [](const CollectiveSignature& one) {
      return concat(one.has_no_precede ? " with no_precede" : "");
    };
    const auto op = [](const CollectiveSignature& one) {
      const char* kind = one.op != OpCode::user ? "" : one.commutes ? "a commutative " : "a non-commutative ";
      return concat(" with ", kind, name_of(one.op));
    };
    if (first.type != info.type || ours.has_no_precede != theirs.has_no_precede)
      fail(Misuse::other, fence(ours), fence(theirs));
    if (ours.root != theirs.root) fail(Misuse::root, root(ours), root(theirs));
    if (ours.bytes != theirs.bytes) {
      fail(ours.bytes < theirs.bytes ? Misuse::truncation : Misuse::count, size(ours), size(theirs));
    }
    if (ours.counts != theirs.counts) fail(Misuse::count, "", " with another list of counts");
    fail(Misuse::op, op(ours), op(theirs));
    __builtin_unreachable();
  }

  Roster roster_;
  std::vector<std::uint32_t> calls_made_;  // by rank
  std::uint32_t calls_begun_ = 0;
  std::vector<Record> records_{1};  // a ring, of a power of two
};

}  // namespace detail

/// The team for the next collective call on the communicator of `port`. Every rank must ask once for each call.
inline Team join_collective(const Port& port, const CallSummary& info, const CollectiveSignature& signature = {}) {
  Endpoint& self = *port.self;
  return port.context->attachments.get<detail::CollectiveCheck>(*port.context, self.message_layer())
      .join(self, port.rank, info, signature);
}

}  // namespace smpisim
