// Numbers the collective calls on a communicator, and checks that its ranks make the same ones. The first rank to reach
// a call leaves a record, with which the others compare themselves in O(1) time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "smpisim/coll/algorithms.hpp"
#include "smpisim/mpi/caller.hpp"

namespace smpisim {

/// What all ranks of a collective call must agree on, beside the kind of call.
struct Terms {
  bool operator==(const Terms&) const = default;

  std::size_t bytes = 0;
  std::uint64_t counts = 0;  ///< a fingerprint of the blocks' sizes, where all ranks list the same ones
  int root = CallInfo::unused;
  OpCode op = OpCode::no_op;  ///< no_op for a call without one
  bool commutes = false;
};

namespace detail {

class Agreement {
 public:
  Agreement(Context& context, World& world)
      : roster_{context, world.shared<Algorithms>()}, calls_made_(static_cast<std::size_t>(context.group.size())) {}

  /// Throws UsageError, naming both calls, if another rank made a different one in this place.
  Team join(Caller& self, int rank, const CallInfo& info, const Terms& terms) {
    const std::uint32_t number = calls_made_[static_cast<std::size_t>(rank)]++;
    if (number == calls_begun_) {
      if (slot(number).absent > 0 && records_.size() < most_records) grow();
      slot(calls_begun_++) = {info.type, info.where, terms, self.id(), roster_.context().group.size()};
    }
    if (calls_begun_ - number <= records_.size()) {
      Record& first = slot(number);
      --first.absent;
      if (first.type != info.type || first.terms != terms) [[unlikely]] {
        reject(self, info, terms, first);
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
    Terms terms{};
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

  [[noreturn, gnu::cold, gnu::noinline]] static void reject(const Caller& self, const CallInfo& info, const Terms& ours,
                                                            const Record& first) {
    const Terms& theirs = first.terms;
    const auto fail = [&](Misuse rule, const std::string& here, const std::string& there) {
      const World& world = self.simulation();
      throw UsageError{self.name() + ": " + world.describe(info) + here + " does not match " +
                           world.describe({first.type, first.where}) + there + " on " +
                           world.endpoint(first.rank).name(),
                       rule};
    };
    const auto root = [](const Terms& terms) { return " with root " + std::to_string(terms.root); };
    const auto size = [](const Terms& terms) { return " of " + std::to_string(terms.bytes) + " bytes"; };
    const auto op = [](const Terms& terms) {
      const char* kind = terms.op != OpCode::user ? "" : terms.commutes ? "a commutative " : "a non-commutative ";
      return std::string{" with "} + kind + name_of(terms.op);
    };
    if (first.type != info.type) fail(Misuse::other, "", "");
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
inline Team join_collective(const Port& port, const CallInfo& info, const Terms& terms = {}) {
  auto& self = static_cast<Caller&>(*port.self);
  return port.context->attachments.get<detail::Agreement>(*port.context, self.simulation())
      .join(self, port.rank, info, terms);
}

}  // namespace smpisim
