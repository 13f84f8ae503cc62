// The clock and the main loop.
//
// One instant goes: the clock jumps to the earliest event; every event less than `precision` later fires; the actors
// that they woke run until all are blocked; only then do the models work out new rates. Nothing is ever resumed from
// inside another actor's call, so the order of a run depends on its program alone.
#pragma once

#include <cstdint>
#include <exception>
#include <span>
#include <utility>
#include <vector>

#include "smpisim/base/intrusive_list.hpp"
#include "smpisim/base/pool.hpp"
#include "smpisim/kernel/event_queue.hpp"
#include "smpisim/kernel/ready_queue.hpp"
#include "smpisim/kernel/task.hpp"

namespace smpisim {

class Strand;
struct Operation;

/// How the engine reports to the simulation's observers.
class EngineListener {
 public:
  /// The running coroutine blocks. The other two events of its wait give back the number that this returns.
  virtual std::uint32_t on_block() = 0;
  /// An operation that it waits for is done, at a time when no earlier overhead keeps it busy.
  virtual void on_unblock(std::uint32_t wait, const Operation& operation) = 0;
  virtual void on_resume(std::uint32_t wait) = 0;
  /// The clock is about to move, so rates are final for the interval that begins.
  virtual void on_instant_end() = 0;

 protected:
  ~EngineListener() = default;
};

class Engine {
 public:
  explicit Engine(double precision) : precision_{precision} {}

  [[nodiscard]] double now() const { return now_; }
  [[nodiscard]] double precision() const { return precision_; }
  [[nodiscard]] bool is_due(double date) const { return date <= now_ || date - now_ < precision_; }

  /// Memory for the records of this simulation, all freed with it.
  detail::Pool& pool() { return pool_; }

  /// Fires `event` at `date`, instead of at any date it had.
  void schedule(Event& event, double date) { events_.schedule(event, date); }
  void cancel(Event& event) { events_.cancel(event); }
  [[nodiscard]] bool has_event_after(double date) const { return events_.has_event_after(date); }

  /// Fires `event` in this instant, after those that became ready before it.
  void make_ready(Callback& event, std::uint32_t strand = 0) { ready_.push(event, strand); }
  [[nodiscard]] bool has_ready() const { return !ready_.empty(); }

  [[nodiscard]] std::span<const ReadyQueue::Entry> ready() const { return ready_.waiting(); }

  /// Fires `event` in this instant, once every actor is blocked.
  void defer(Event& event) { deferred_.push_back(event); }

  /// Makes `event` ready as soon as the clock has moved, or has nowhere to move to.
  void postpone(Event& event) { postponed_.push_back(event); }

  /// A strand, and its number in order of creation.
  struct Runner {
    Strand* strand = nullptr;
    std::uint32_t number = 0;
  };

  /// The strand whose code is running.
  [[nodiscard]] Strand* running() const { return runner_.strand; }
  [[nodiscard]] Runner runner() const { return runner_; }
  void set_running(Runner runner) { runner_ = runner; }

  /// Each is null unless something follows those events.
  struct Listeners {
    EngineListener* waits = nullptr;
    EngineListener* instants = nullptr;
  };
  [[nodiscard]] Listeners& listeners() { return listeners_; }

  /// Ends the run with `error` as soon as the running strand blocks. The first error wins.
  [[gnu::noinline]] void fail(std::exception_ptr error) {
    if (!error_) error_ = std::move(error);
    stopping_ = true;
  }

  /// Like `fail`, for an error that may be no more than the consequence of an exception on its way up.
  [[gnu::noinline]] void fail_unless_explained(std::exception_ptr error) {
    if (!secondary_error_) secondary_error_ = std::move(error);
    stopping_ = true;
  }

  /// Ends the run without an error.
  void stop() { stopping_ = true; }
  [[nodiscard]] bool is_stopping() const { return stopping_; }

  /// From here on nothing fires, and destructors leave the simulation's records alone.
  void halt() {
    halted_ = true;
    root_continuation_ = {};
  }
  [[nodiscard]] bool is_halted() const { return halted_; }

  /// Runs until nothing is left to happen or the run is ended, then throws the error if there was one.
  void run() {
    while (finish_instant()) {
      if (events_.empty() && postponed_.empty()) break;
      if (!events_.empty()) now_ = events_.next_date();
      while (!events_.empty() && is_due(events_.next_date())) fire(events_.pop());
      ready_.sort_if_long();
      while (!postponed_.empty()) make_ready(postponed_.pop_front());
    }
    if (error_ || secondary_error_) std::rethrow_exception(error_ ? error_ : secondary_error_);
  }

 private:
  friend class Strand;

  static void fire(Callback& event) { event.fire(event); }

  bool finish_instant() {
    while (!stopping_) {
      if (!ready_.empty()) {
        fire(ready_.pop());
      } else if (!deferred_.empty()) {
        fire(deferred_.pop_front());
      } else {
        if (listeners_.instants != nullptr) listeners_.instants->on_instant_end();
        break;
      }
    }
    return !stopping_;
  }

  double now_ = 0;
  double precision_;
  Runner runner_;
  std::uint32_t strand_count_ = 0;
  Listeners listeners_;
  bool stopping_ = false;
  bool halted_ = false;
  ReadyQueue ready_;
  detail::IntrusiveList<Event> deferred_;
  detail::IntrusiveList<Event> postponed_;

  std::exception_ptr error_;
  std::exception_ptr secondary_error_;
  Task<> root_continuation_;  // see Strand
  detail::Pool pool_;
  EventQueue events_;
};

}  // namespace smpisim
