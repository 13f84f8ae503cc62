// Follows each thread of control (a rank, a background task or another actor) through its waits.
//
// Simulated time passes only while a thread is blocked, and the kernel says what ended each block. So every thread
// carries the critical path to its present, and takes over the path of whatever it last had to wait for.
#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include "smpisim/analysis/path_history.hpp"
#include "smpisim/analysis/time_accounts.hpp"
#include "smpisim/base/slots.hpp"
#include "smpisim/mpi/rank.hpp"

namespace smpisim::detail {

/// A rank's thread has the rank's id.
using ThreadId = std::uint32_t;
inline constexpr ThreadId no_thread = UINT32_MAX;

inline constexpr CallType outside_calls{.name = "other activity", .kind = call_kinds::Local::other};

struct Thread {
  enum class Cause : std::uint8_t {
    delay,
    computation,
    bare_transfer,  ///< Actor::transfer, which is no message
    message,
    partner,  ///< another thread, through a Signal
    task,     ///< a background task of the same rank
  };

  const Actor* actor = nullptr;
  double since = 0;      ///< when it last ran, which is when `head` ends
  double caused_at = 0;  ///< when its latest wait for something else ended
  StepId head = 0;
  StepId cause_head = 0;  ///< the path of that something
  ThreadId cause_task = 0;
  ThreadId returns_to = no_thread;  ///< who goes on when it blocks, while it is being started
  RankId rank = no_rank;
  SiteId site = 0;
  Part delay_part = Part::sleep;  ///< what a plain delay is, in the call that is under way
  Cause cause = Cause::delay;
  bool is_task = false;
};

class Threads {
 public:
  Threads(const World& world, PathHistory& history, TimeAccounts& accounts)
      : world_{world},
        history_{history},
        accounts_{accounts},
        ranks_{world.rank_count()},
        idle_site_{accounts.site(outside_calls, {})},
        threads_(ranks_) {
    for (RankId rank = 0; rank < ranks_; ++rank) {
      threads_[rank] = {.actor = &world.rank(rank), .rank = rank, .site = idle_site_};
    }
  }
  virtual ~Threads() = default;

  Thread& operator[](ThreadId id) { return threads_[id]; }

  ThreadId running() {
    if (current_ == no_thread || threads_[current_].actor != world_.running()) [[unlikely]] {
      current_ = thread_of(world_.running());
    }
    return current_;
  }

  /// The path that ends the run.
  [[nodiscard]] StepId last_head() const { return threads_.empty() ? 0 : threads_[latest_].head; }
  [[nodiscard]] RankId last_rank() const { return threads_.empty() ? no_rank : threads_[latest_].rank; }

  /// A rank that is about to do something outside any call.
  void leave_call(Thread& thread) const {
    thread.site = idle_site_;
    thread.delay_part = Part::sleep;
  }

  /// Whatever the arrival wakes, it wakes because of this step.
  void note_arrival(StepId step) {
    arrival_ = step;
    current_ = no_thread;
    // A one-sided transfer signals those who watch its target just before it arrives.
    for (const ThreadId id : unexplained_) set_cause(threads_[id], Thread::Cause::message, step);
    unexplained_.clear();
  }

  void begin_task(std::uint32_t slot) {
    const ThreadId parent = running();
    tasks_[slot] = {current_ = add(threads_[parent])};
    Thread& task = threads_[current_];
    task.returns_to = parent;
    task.is_task = true;
    task.delay_part = Part::overhead;
  }

  void end_task(std::uint32_t slot) {
    current_ = threads_[tasks_[slot].thread].returns_to;
    let_go_of_task(slot);
  }

  [[nodiscard]] StepId head_of_task(std::uint32_t slot) { return threads_[tasks_[slot].thread].head; }

  /// Once for its end and once for its request, in either order.
  void let_go_of_task(std::uint32_t slot) {
    if (--tasks_[slot].holders > 0) return;
    threads_[tasks_[slot].thread] = {};
    others_.free(tasks_[slot].thread + 1 - ranks_);
  }

  /// Makes the thread's path that of `cause`, followed by polling until now.
  void follow(Thread& thread, StepId cause) {
    thread.head = cause;
    thread.caused_at = history_[cause].end;
    extend(thread, thread.caused_at, Part::polling);
  }

  /// Appends a step of the thread's own, from `begin` until now.
  void extend(Thread& thread, double begin, Part part, double overhead = 0) {
    if (begin >= world_.now() && overhead == 0) return;
    PathStep& step = history_.extend(thread.head, thread.rank, thread.site);
    step.begin = begin;
    step.end = world_.now();
    step.fixed = overhead;
    step.part = part;
  }

  /// After a run that failed, books what the blocked ranks were doing until `end`.
  void book_unfinished(double end) {
    for (RankId rank = 0; rank < ranks_; ++rank) {
      const Thread& thread = threads_[rank];
      const Part busy = thread.delay_part == Part::overhead ? Part::compute : thread.delay_part;
      if (!thread.actor->is_finished()) book(rank, thread.actor->is_busy() ? busy : Part::waiting, thread.since, end);
    }
  }

  template <class Visit>
  void for_each_root(Visit& visit) {
    for (Thread& thread : threads_) {
      visit(thread.head);
      visit(thread.cause_head);
    }
    visit(arrival_);
  }

  void block(std::uint32_t wait) {
    const ThreadId id = waiting_[wait] = running();
    current_ = std::exchange(threads_[id].returns_to, no_thread);
  }

  void unblock(std::uint32_t wait, std::uint32_t task_slot) {
    const ThreadId id = waiting_[wait];
    Thread& thread = threads_[id];
    if (task_slot != 0) {
      set_cause(thread, Thread::Cause::task, head_of_task(task_slot));
      thread.cause_task = tasks_[task_slot].thread;
    } else if (!thread.is_task && thread.actor->is_busy()) {
      thread.cause = Thread::Cause::computation;
    } else if (current_ != no_thread && threads_[current_].since == world_.now()) {
      set_cause(thread, Thread::Cause::partner, threads_[current_].head);
    } else if (history_[arrival_].end == world_.now()) {
      set_cause(thread, Thread::Cause::message, arrival_);
    } else {
      thread.cause = Thread::Cause::bare_transfer;
      unexplained_.push_back(id);
    }
  }

  void resume(std::uint32_t wait) {
    const ThreadId id = waiting_[wait];
    Thread& thread = threads_[id];
    const Thread::Cause cause = std::exchange(thread.cause, Thread::Cause::delay);
    const bool polls = thread.delay_part == Part::polling;
    double begin = thread.since;
    Part part = thread.delay_part;
    if (cause == Thread::Cause::computation) {
      part = polls ? Part::polling : Part::compute;
    } else if (cause == Thread::Cause::bare_transfer) {
      part = Part::transfer;
    } else if (cause != Thread::Cause::delay) {
      if (cause == Thread::Cause::message) book_message(id, history_[thread.cause_head]);
      if (cause == Thread::Cause::partner) book(id, Part::waiting, begin, thread.caused_at);
      if (cause == Thread::Cause::task) book_task(id);
      thread.head = std::exchange(thread.cause_head, 0);
      begin = thread.caused_at;
      part = polls ? Part::polling : Part::overhead;
    }
    book(id, part, begin, world_.now());
    extend(thread, begin, part);
    thread.since = world_.now();
    current_ = id;

    unexplained_.clear();
    if (!thread.is_task) latest_ = id;
    if (history_.wants_collection()) [[unlikely]] {
      collect_history();
    }
  }

 protected:
  virtual void collect_history() = 0;

 private:
  /// What a task did while its rank was blocked, in case the rank turns out to be waiting for it.
  struct Foreground {
    double since = -1;
    Breakdown parts;
  };

  struct BackgroundTask {
    ThreadId thread = 0;
    int holders = 2;
  };

  ThreadId add(Thread thread) {
    const ThreadId id = ranks_ + others_.add() - 1;
    if (id == threads_.size()) threads_.emplace_back();
    threads_[id] = thread;
    foregrounds_[id - ranks_] = {};
    return id;
  }

  /// A new actor takes over the path of the thread that spawned it, which has run in this instant.
  [[gnu::noinline]] ThreadId thread_of(const Actor* actor) {
    if (actor->is_rank()) return actor->id();
    const auto [entry, is_new] = actors_.try_emplace(actor, 0);
    if (!is_new) return entry->second;
    Thread thread{.actor = actor, .since = world_.now(), .head = last_head(), .site = idle_site_};
    extend(thread, history_[thread.head].end, Part::sleep);
    return entry->second = add(thread);
  }

  void set_cause(Thread& thread, Thread::Cause cause, StepId head) const {
    thread.cause = cause;
    thread.cause_head = head;
    thread.caused_at = world_.now();
  }

  /// The thread's wait is put down to what the task did meanwhile.
  void book_task(ThreadId id) {
    const Thread& thread = threads_[id];
    const Foreground task = foregrounds_[thread.cause_task - ranks_];
    double begin = thread.since;
    if (task.since == thread.since) {
      for (const Part part : all_parts) {
        const double end = std::min(begin + task.parts[part], thread.caused_at);
        book(id, part, std::exchange(begin, end), end);
      }
    }
    if (thread.caused_at - begin > world_.config().precision / 2) book(id, Part::waiting, begin, thread.caused_at);
  }

  /// The thread waited for a partner until the transfer began. It saw transfer and contention in their proportion.
  void book_message(ThreadId id, const PathStep& step) {
    const double since = threads_[id].since;
    const double begin = std::max(since, step.begin);
    const double flows_from = std::clamp(step.begin + step.fixed, begin, step.end);
    const double contention = step.contention();
    const double alone_until =
        contention > 0 ? step.end - (step.end - flows_from) * contention / (contention + step.transfer) : step.end;
    book(id, Part::waiting, since, begin);
    book(id, Part::latency, begin, flows_from);
    book(id, Part::transfer, flows_from, alone_until);
    book(id, Part::contention, alone_until, step.end);
  }

  [[gnu::always_inline]] void book(ThreadId id, Part part, double begin, double end) {
    if (end <= begin) return;
    if (id < ranks_) return accounts_.book({begin, end, id, threads_[id].site, part});
    if (threads_[id].rank != no_rank) book_for_task(id, part, begin, end);
  }

  [[gnu::noinline]] void book_for_task(ThreadId id, Part part, double begin, double end) {
    const double blocked_since = threads_[threads_[id].rank].since;
    Foreground& foreground = foregrounds_[id - ranks_];
    if (foreground.since != blocked_since) foreground = {blocked_since, {}};
    foreground.parts[part] += std::max(0.0, end - std::max(begin, blocked_since));
  }

  const World& world_;
  PathHistory& history_;
  TimeAccounts& accounts_;
  RankId ranks_;
  SiteId idle_site_;
  ThreadId current_ = no_thread;
  ThreadId latest_ = 0;  // of the ranks and actors, the one that ran last
  StepId arrival_ = 0;

  std::vector<Thread> threads_;
  BySlot<Foreground> foregrounds_;  // of the threads that are no ranks
  SlotNumbers others_;              // their numbers
  BySlot<BackgroundTask> tasks_;
  BySlot<ThreadId> waiting_;
  std::vector<ThreadId> unexplained_;  // woken in this instant by nothing that is known yet
  std::unordered_map<const Actor*, ThreadId> actors_;
};

}  // namespace smpisim::detail
