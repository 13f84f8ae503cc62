// Team: the ranks of one collective call, and point-to-point between them. Its messages cost what a program's would,
// but meet only those of the same call, and are not measured or traced as calls.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "smpisim/base/linkage.hpp"
#include "smpisim/coll/exchange.hpp"
#include "smpisim/data/buffer.hpp"
#include "smpisim/data/op.hpp"
#include "smpisim/data/scratch.hpp"
#include "smpisim/kernel/task.hpp"

namespace smpisim {

struct Algorithms;

/// Who is in a team: a whole communicator, or some ranks of another team.
class Roster {
 public:
  Roster(Context& context, const Algorithms& algorithms)
      : context_{&context}, algorithms_{&algorithms}, members_{0, context.group.size()} {}

  /// `members` are ranks of `whole`, which must outlive this.
  Roster(const Roster& whole, Group members)
      : context_{whole.context_}, algorithms_{whole.algorithms_}, whole_{&whole}, members_{std::move(members)} {}

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] bool is_part() const { return whole_ != nullptr; }

  /// The name of the algorithm that was last chosen for this team.
  mutable const char* chosen = nullptr;

 private:
  friend class Team;

  [[nodiscard]] int in_communicator(int rank) const {
    for (const Roster* part = this; part->is_part(); part = part->whole_) rank = static_cast<int>(part->members_[rank]);
    return rank;
  }

  Context* context_;
  const Algorithms* algorithms_;
  const Roster* whole_ = nullptr;
  Group members_;
};

/// Three words, passed by value. Most members are kept out of line, which halves the code of every algorithm.
class Team {
 public:
  Team(Endpoint& self, const Roster& roster, int rank, int tag)
      : self_{&self}, roster_{&roster}, rank_{rank}, tag_{tag} {}

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return roster_->members_.size(); }
  /// The rank `steps` after this one around the ring, for `steps` from -size() to size().
  [[nodiscard]] int ahead(int steps) const {
    const int sum = rank_ + steps;
    return sum < 0 ? sum + size() : sum >= size() ? sum - size() : sum;
  }
  [[nodiscard]] SMPISIM_INLINE const Host& host_of(int rank) const;
  [[nodiscard]] const Algorithms& algorithms() const { return *roster_->algorithms_; }
  /// Whether SimGrid's defaults serve where no algorithm is named, and not Open MPI's.
  [[nodiscard]] SMPISIM_INLINE bool follows_simgrid() const;
  [[nodiscard]] const Roster& roster() const { return *roster_; }
  [[nodiscard]] Endpoint& self() const { return *self_; }
  /// Tells the calls on one communicator apart.
  [[nodiscard]] int tag() const { return tag_; }

  /// This rank within `part`, a Roster{roster(), members} that it is a member of.
  [[nodiscard]] Team within(const Roster& part) const {
    return {*self_, part, part.members_.rank_of(static_cast<RankId>(rank_)), tag_};
  }

  [[gnu::noinline]] SMPISIM_INLINE Task<> send(ConstBuffer data, int peer) const;
  [[gnu::noinline]] SMPISIM_INLINE Task<> recv(Buffer room, int peer) const;
  [[gnu::noinline]] SMPISIM_INLINE Task<Request> isend(ConstBuffer data, int peer) const;
  [[gnu::noinline]] SMPISIM_INLINE Request irecv(Buffer room, int peer) const;

  /// An isend whose overhead, self().isend_overhead(bytes), has already passed.
  [[gnu::noinline]] SMPISIM_INLINE Request post(ConstBuffer data, int peer) const;

  /// An isend, an irecv and a wait for both, to be awaited at once. With oneself it is a free copy.
  coll::Exchange exchange(ConstBuffer out, int to, Buffer in, int from) const {
    if (to == rank_ && from == rank_) {
      copy(out, in);
      return coll::Exchange{self_->engine()};
    }
    return {port(), out, roster_->in_communicator(to), in, roster_->in_communicator(from), tag_};
  }

  SMPISIM_INLINE static Task<> wait(Request& request);
  SMPISIM_INLINE Task<> wait_all(std::span<Request> requests) const;

  // Local work is free. It goes through the team because a rank's memory may have been moved aside (BufferFilter).

  [[gnu::noinline]] SMPISIM_INLINE void copy(ConstBuffer from, Buffer to) const;

  /// `inout = in op inout`.
  [[gnu::noinline]] SMPISIM_INLINE void apply(Op op, ConstBuffer in, Buffer inout) const;

  /// Adds to `total` the contribution of some lower or higher ranks, which it may overwrite.
  [[gnu::noinline]] SMPISIM_INLINE void absorb(Op op, Buffer contribution, bool is_lower, Buffer total) const;

  /// Room for `count` elements like those of `shape`; phantom if it is.
  [[nodiscard]] Scratch scratch(ConstBuffer shape, std::size_t count) const { return noted({locate(shape), count}); }
  [[nodiscard]] Scratch scratch(ConstBuffer shape) const { return scratch(shape, shape.count()); }
  [[nodiscard]] Scratch scratch_bytes(ConstBuffer source, std::size_t bytes) const {
    return noted(Scratch::packed(locate(source), bytes));
  }
  [[nodiscard]] Scratch scratches(ConstBuffer shape, int copies) const {
    return noted(Scratch::several(locate(shape), static_cast<std::size_t>(copies)), copies);
  }
  [[nodiscard]] Scratch scratch_copy(ConstBuffer source) const { return noted(Scratch::copy_of(locate(source))); }

 private:
  [[nodiscard]] SMPISIM_INLINE Scratch noted(Scratch scratch, int copies = 1) const;

  [[nodiscard]] Port port() const {
    return Port::of(*self_, roster_->context(), roster_->in_communicator(rank_)).internal();
  }

  [[nodiscard, gnu::noinline]] SMPISIM_INLINE Buffer locate(ConstBuffer buffer) const;

  Endpoint* self_;
  const Roster* roster_;
  int rank_;
  int tag_;
};

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/coll/team.ipp"
#endif
