// Team: the ranks of one collective call, and point-to-point between them. Its messages cost what a program's would,
// but meet only those of the same call, and are not measured or traced as calls.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "smpisim/data/buffer.hpp"
#include "smpisim/data/op.hpp"
#include "smpisim/data/scratch.hpp"
#include "smpisim/kernel/task.hpp"
#include "smpisim/p2p/messaging.hpp"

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
  [[nodiscard]] const Host& host_of(int rank) const {
    return self_->post_office().endpoint(roster_->context().group[roster_->in_communicator(rank)]).host();
  }
  [[nodiscard]] const Algorithms& algorithms() const { return *roster_->algorithms_; }
  [[nodiscard]] const Roster& roster() const { return *roster_; }
  [[nodiscard]] Endpoint& self() const { return *self_; }
  /// Tells the calls on one communicator apart.
  [[nodiscard]] int tag() const { return tag_; }

  /// This rank within `part`, a Roster{roster(), members} that it is a member of.
  [[nodiscard]] Team within(const Roster& part) const {
    return {*self_, part, part.members_.rank_of(static_cast<RankId>(rank_)), tag_};
  }

  [[gnu::noinline]] Task<> send(ConstBuffer data, int peer) const {
    return p2p::send(port(), data, roster_->in_communicator(peer), tag_, SendMode::standard);
  }
  [[gnu::noinline]] Task<> recv(Buffer room, int peer) const {
    return p2p::recv<void>(port(), room, roster_->in_communicator(peer), tag_);
  }
  [[gnu::noinline]] Task<Request> isend(ConstBuffer data, int peer) const {
    return p2p::isend(port(), data, roster_->in_communicator(peer), tag_, SendMode::standard);
  }
  [[gnu::noinline]] Request irecv(Buffer room, int peer) const {
    return p2p::irecv(port(), room, roster_->in_communicator(peer), tag_);
  }

  /// An isend whose overhead, self().isend_overhead(bytes), is already paid.
  [[gnu::noinline]] Request post(ConstBuffer data, int peer) const {
    return p2p::post_send(port(), data, roster_->in_communicator(peer), tag_, SendMode::standard);
  }

  /// An isend, an irecv and a wait for both, to be awaited at once. With oneself it is a free copy.
  p2p::Exchange exchange(ConstBuffer out, int to, Buffer in, int from) const {
    if (to == rank_ && from == rank_) {
      copy(out, in);
      return p2p::Exchange{self_->engine()};
    }
    return {port(), out, roster_->in_communicator(to), in, roster_->in_communicator(from), tag_};
  }

  static Task<> wait(Request& request) { return p2p::wait<void>(request); }
  Task<> wait_all(std::span<Request> requests) const { return p2p::wait_all(self_->engine(), requests); }

  // Local work is free. It goes through the team because a rank's memory may have been moved aside (BufferFilter).

  [[gnu::noinline]] void copy(ConstBuffer from, Buffer to) const {
    if (from.data() != to.data() || &from.type() != &to.type()) smpisim::copy(locate(from), locate(to));
  }

  /// `inout = in op inout`.
  [[gnu::noinline]] void apply(Op op, ConstBuffer in, Buffer inout) const { op.apply(locate(in), locate(inout)); }

  /// Adds to `total` the contribution of some lower or higher ranks, which it may overwrite.
  [[gnu::noinline]] void absorb(Op op, Buffer contribution, bool is_lower, Buffer total) const {
    if (is_lower || op.is_commutative()) return apply(op, contribution, total);
    apply(op, total, contribution);
    copy(contribution, total);
  }

  /// Room for `count` elements like those of `shape`; phantom if it is.
  [[nodiscard]] Scratch scratch(ConstBuffer shape, std::size_t count) const { return {locate(shape), count}; }
  [[nodiscard]] Scratch scratch(ConstBuffer shape) const { return scratch(shape, shape.count()); }
  [[nodiscard]] Scratch scratch_bytes(ConstBuffer source, std::size_t bytes) const {
    return Scratch::packed(locate(source), bytes);
  }
  [[nodiscard]] Scratch scratches(ConstBuffer shape, int copies) const {
    return Scratch::several(locate(shape), static_cast<std::size_t>(copies));
  }
  [[nodiscard]] Scratch scratch_copy(ConstBuffer source) const { return Scratch::copy_of(locate(source)); }

 private:
  [[nodiscard]] Port port() const {
    return Port::of(*self_, roster_->context(), roster_->in_communicator(rank_)).internal();
  }

  [[nodiscard, gnu::noinline]] Buffer locate(ConstBuffer buffer) const {
    return self_->post_office().locate(*self_, buffer.with_data(const_cast<void*>(buffer.data())));
  }

  Endpoint* self_;
  const Roster* roster_;
  int rank_;
  int tag_;
};

}  // namespace smpisim
