// Collectives of one phase: a rank posts all of its messages, waits for them, and perhaps reduces what came. The wait
// may follow at once (`complete`), or be left to a request, which makes the collective non-blocking.
#pragma once

#include <coroutine>
#include <cstddef>
#include <utility>
#include <vector>

#include "smpisim/coll/team.hpp"
#include "smpisim/data/blocks.hpp"

namespace smpisim::coll {

/// Whether a block with no data still makes a message.
enum class Empties : bool { sent, skipped };

inline bool travels(ConstBuffer block, Empties empties) { return empties == Empties::sent || block.bytes() > 0; }

class Posted {
 public:
  [[gnu::noinline]] explicit Posted(Team team, int expected_messages = 0) : team_{team} {
    requests_.reserve(static_cast<std::size_t>(expected_messages));
  }

  Posted(Posted&&) = default;
  Posted& operator=(Posted&&) = delete;
  [[gnu::noinline]] ~Posted() = default;

  /// An await that needs no coroutine when the send has no overhead.
  class [[nodiscard]] Sending {
   public:
    explicit Sending(Task<> task) : task_{std::move(task)} {}
    bool await_ready() { return !task_ || task_.start(); }
    void await_suspend(std::coroutine_handle<> parent) const { task_.finished().await_suspend(parent); }
    void await_resume() {
      if (task_) task_.result();
    }

   private:
    Task<> task_;
  };

  [[gnu::noinline]] Sending isend(ConstBuffer data, int peer) {
    if (team_.self().isend_overhead(data.bytes()) > 0) return Sending{isend_slowly(data, peer)};
    requests_.push_back(team_.post(data, peer));
    return Sending{{}};
  }
  [[gnu::noinline]] void irecv(Buffer room, int peer) { requests_.push_back(team_.irecv(room, peer)); }

  /// At the end, `result` becomes the reduction of `operands` buffers like `shape`, in their order.
  [[gnu::noinline]] void reduce_into(Buffer result, Op op, ConstBuffer shape, int operands) {
    storage_ = team_.scratches(shape, operands);
    result_ = result;
    op_ = op;
    operands_ = operands;
  }
  [[nodiscard]] Buffer operand(int index) const { return storage_[static_cast<std::size_t>(index)]; }

  /// Keeps data that is being sent alive.
  void keep(Scratch data) { storage_ = std::move(data); }

  /// Waits for what has been posted; more may be posted afterwards.
  Task<> wait() { return team_.wait_all(requests_); }
  void clear() { requests_.clear(); }

  [[nodiscard]] const Team& team() const { return team_; }
  [[nodiscard]] std::span<Request> requests() { return requests_; }

  [[gnu::noinline]] void reduce() const {
    if (operands_ == 0 || storage_.buffer().is_phantom()) return;
    // In pairs, which rounds less than a running sum, and as the trees of real MPI libraries do.
    for (int step = 1; step < operands_; step *= 2) {
      for (int right = operands_ - 1; right >= step; right -= 2 * step)
        team_.apply(op_, operand(right - step), operand(right));
    }
    team_.copy(operand(operands_ - 1), result_);
  }

 private:
  Task<> isend_slowly(ConstBuffer data, int peer) {
    Request request = co_await team_.isend(data, peer);
    requests_.push_back(std::move(request));
  }

  Team team_;
  Scratch storage_;
  Buffer result_;
  Op op_;
  int operands_ = 0;
  std::vector<Request> requests_;
};

inline Task<> complete(Task<Posted> posting) {
  Posted posted = co_await std::move(posting);
  posting = {};
  co_await posted.wait();
  posted.reduce();
}

/// The root receives block k of `all` from rank k.
inline Task<Posted> post_fan_in(Team team, ConstBuffer own, Blocks all, int root) {
  Posted posted{team, team.rank() == root ? team.size() - 1 : 1};
  if (team.rank() != root) {
    co_await posted.isend(own, root);
    co_return posted;
  }
  team.copy(own, all[root]);
  for (int peer = 0; peer < team.size(); ++peer) {
    if (peer != root) posted.irecv(all[peer], peer);
  }
  co_return posted;
}

/// The root sends block k of `all` to rank k.
inline Task<Posted> post_fan_out(Team team, ConstBlocks all, Buffer own, int root) {
  Posted posted{team, team.rank() == root ? team.size() - 1 : 1};
  if (team.rank() != root) {
    posted.irecv(own, root);
    co_return posted;
  }
  team.copy(all[root], own);
  for (int peer = 0; peer < team.size(); ++peer) {
    if (peer != root) co_await posted.isend(all[peer], peer);
  }
  co_return posted;
}

}  // namespace smpisim::coll
