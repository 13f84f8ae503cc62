// Turns the events of a run into the history of causes, the ledger, the loads of links and the check of buffering.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "smpisim/analysis/buffering.hpp"
#include "smpisim/analysis/link_loads.hpp"
#include "smpisim/analysis/threads.hpp"
#include "smpisim/mpi/rank.hpp"
#include "smpisim/trace/slots.hpp"

namespace smpisim::detail {

/// A measured burst, known by the call that ends it.
inline constexpr CallType code_before_call{CallTime::code_before, CallFamily::local};

/// The records of a Tracker, which must exist before its Threads.
struct Findings {
  Findings(World& world, ActivityListener* listener, std::size_t trail_points)
      : history{world.endpoint_count(), world.platform().link_count(), trail_points},
        ledger{world.endpoint_count(), listener},
        links{world},
        buffering{world.endpoint_count()} {}

  PathHistory history;
  Ledger ledger;
  LinkLoads links;
  BufferingCheck buffering;
  double core_sharing = 0;
};

class Tracker final : public Findings, public Threads {
 public:
  Tracker(World& world, ActivityListener* listener, std::size_t trail_points)
      : Findings{world, listener, trail_points},
        Threads{world, history, ledger},
        world_{world},
        listener_{listener},
        calls_(world.endpoint_count()) {}

  void begin_call(RankId rank, const CallInfo& info) {
    Call& call = calls_[rank];
    if (call.depth++ > 0) return;
    Thread& thread = (*this)[rank];
    const CallFamily family = info.type->family;
    thread.site = ledger.site(*info.type, info.where);
    thread.caused_at = world_.now();
    const CallTraits& traits = ledger.accounts()[thread.site].traits;
    thread.delay_part = traits.delay_part;
    call.needs_all = traits.needs_all;
    ledger.count(thread.site, info.bytes);
    if (family == CallFamily::collective && info.details != nullptr) {
      ledger.count_algorithm(thread.site, static_cast<const CollectiveArguments*>(info.details)->algorithm, info.bytes);
    }
    if (family == CallFamily::probe) begin_streak(call, world_.now() + world_.config().costs.iprobe);
  }

  void end_call(RankId rank, const CallInfo& info) {
    Call& call = calls_[rank];
    if (--call.depth > 0) return;
    Thread& thread = (*this)[rank];
    if (info.type->family == CallFamily::probe) {
      call.probed_until = world_.now();
    } else if (thread.delay_part == Part::polling) {
      end_test(thread, call);
    } else if (info.type->family != CallFamily::local) {
      call.polling_since = infinity;
    }
    leave_call(thread);
  }

  void begin_computation(const Rank& rank, double flops) {
    Call& call = calls_[rank.id()];
    call.alone = rank.host().speed_profile() == nullptr ? flops / world_.processors().speed(rank.host()) : infinity;
    if (call.depth > 0) return;
    Thread& thread = (*this)[rank.id()];
    thread.site = ledger.site(code_before_call, rank.last_call().where);
    thread.delay_part = Part::overhead;
    ledger.count(thread.site, 0);
  }

  void end_computation(RankId rank, double seconds) {
    Call& call = calls_[rank];
    call.computed += seconds;
    if (seconds - call.alone > world_.precision()) core_sharing += seconds - call.alone;
  }

  void post_send(Transfer& transfer) {
    const Thread& thread = (*this)[running()];
    Message& message = message_of(transfer);
    message.posted = thread.head;
    message.site = thread.site;
    buffering.post(transfer.send().owner->id(), message.shadow, Side::send, is_in_order(thread, transfer));
  }

  void post_receive(Transfer& transfer, const Envelope& pattern) {
    Thread& thread = (*this)[running()];
    Message& message = message_of(transfer);
    message.has_wildcard = pattern.source == any_source;
    buffering.post(transfer.destination->id(), message.shadow, Side::receive, is_in_order(thread, transfer));
    if (thread.is_task || thread.rank == no_rank) return;
    // A rank that probed in vain until this message was posted has been waiting for its sender.
    Call& call = calls_[thread.rank];
    if (call.polling_since > call.probed_until || history[message.posted].end > call.probed_until) return;
    if (was_polling_for(call, message.posted)) follow(thread, message.posted);
  }

  void begin_transfer(Transfer& transfer) {
    const Thread& thread = (*this)[running()];
    Message& message = messages_[transfer.send().serial];
    message.head = thread.head;
    message.starter = thread.rank;
    links.begin(transfer, message.flight);
  }

  void end_transfer(Transfer& transfer) {
    Message& message = messages_[transfer.send().serial];
    Step& step = history.extend(message.head, message.starter, message.site);
    links.end(message.flight, transfer.bytes, step);
    note_arrival(message.head);
    if (listener_ != nullptr) listener_->on_arrival(transfer, step, message.flight.from, message.flight.to);
    if (transfer.holders == 1 && (transfer.is_matched || transfer.is_cancelled)) forget(transfer);
  }

  void begin_background(Pending& task) { task.serial = begin_task(); }

  void end_background(Pending& task) {
    end_task(task.serial, task);
    if (static_cast<Background&>(task).is_let_go) free_task(task.serial);
  }

  void release(Pending& pending) {
    if (pending.kind == Pending::Kind::background) {
      if (!pending.done) return;
      note_completion((*this)[running()], (*this)[pending.serial].head, 0);
      return free_task(pending.serial);
    }
    const Transfer& transfer = Transfer::of(pending);
    if (transfer.send().serial == 0) return;  // to or from proc_null
    if (pending.done && !transfer.is_cancelled) complete(pending, transfer);
    if (transfer.holders == 1) forget(transfer);
  }

 private:
  using Side = BufferingCheck::Side;

  struct Message {
    Flight flight;
    StepId posted = 0;  ///< the sender's path when it posted
    StepId head = 0;    ///< the path to the start of the transfer, and then to its end
    RankId starter = 0;
    BufferingCheck::MessageId shadow = 0;
    SiteId site = 0;
    bool has_wildcard = false;
  };

  /// A rank's call, and its streak of polls that found nothing.
  struct Call {
    double polling_since = infinity;  ///< the end of the streak's first poll
    double probed_until = -1;
    double computed = 0;  ///< seconds, within the streak
    double alone = 0;     ///< what the computation under way would take on a core of its own
    double fees = 0;      ///< of the requests that this test has completed
    std::uint16_t depth = 0;
    bool needs_all = false;
    bool has_completed = false;
  };

  Message& message_of(Transfer& transfer) {
    std::uint32_t& serial = transfer.send().serial;
    if (serial == 0) {
      serial = messages_.add();
      messages_[serial].shadow = buffering.open();
    }
    return messages_[serial];
  }

  void forget(const Transfer& transfer) {
    buffering.close(messages_[transfer.send().serial].shadow);
    messages_.free(transfer.send().serial);
  }

  /// The origin of a one-sided transfer posts both its sides, and so waits for nobody.
  static bool is_in_order(const Thread& thread, const Transfer& transfer) {
    return !thread.is_task && !transfer.is_one_sided();
  }

  void complete(const Pending& side, const Transfer& transfer) {
    Thread& thread = (*this)[running()];
    if (thread.is_task || thread.rank == no_rank) return;
    const Message& message = messages_[transfer.send().serial];
    const bool is_receive = side.kind == Pending::Kind::receive;
    if (thread.delay_part == Part::polling) {
      const bool pays = is_receive && transfer.is_detached && !transfer.is_one_sided();
      return note_completion(thread, is_receive || !transfer.is_detached ? message.head : 0,
                             pays ? transfer.destination->receive_overhead(transfer.bytes) : 0);
    }
    const Call& call = calls_[thread.rank];
    const bool would_block =
        is_receive ? !message.has_wildcard : !side.is_internal && transfer.mode != SendMode::buffered;
    if (!would_block || !call.needs_all || call.depth == 0) return;
    buffering.wait(thread.rank, message.shadow, is_receive ? Side::send : Side::receive, transfer, message.site);
  }

  /// Keeps the latest of the things that a test finds done.
  void note_completion(Thread& thread, StepId done, double fee) {
    if (thread.is_task || thread.delay_part != Part::polling) return;
    calls_[thread.rank].has_completed = true;
    calls_[thread.rank].fees += fee;
    if (history[done].end > history[thread.cause_head].end) thread.cause_head = done;
  }

  void end_test(Thread& thread, Call& call) {
    if (!std::exchange(call.has_completed, false)) return begin_streak(call, world_.now());
    const StepId done = std::exchange(thread.cause_head, 0);
    const double call_begin = thread.caused_at;
    if (was_polling_for(call, done)) follow(thread, done);
    call.polling_since = infinity;
    const double fees = std::min(std::exchange(call.fees, 0), world_.now() - std::max(call_begin, thread.caused_at));
    if (fees <= 0) return;
    extend(thread, world_.now(), Part::polling, fees);
    ledger.rebook_as_overhead(thread.rank, thread.site, fees);
  }

  static void begin_streak(Call& call, double first_failure) {
    if (call.polling_since != infinity) return;
    call.polling_since = first_failure;
    call.computed = 0;
  }

  /// A rank that mostly computed between its polls would have done that work anyway, and so was not waiting.
  [[nodiscard]] bool was_polling_for(const Call& call, StepId event) const {
    return history[event].end > call.polling_since && 2 * call.computed < world_.now() - call.polling_since;
  }

  void collect_history() override {
    history.collect([this](auto visit) {
      for_each_root(visit);
      for (Message& message : messages_.all()) {
        visit(message.posted);
        visit(message.head);
      }
    });
  }

  World& world_;
  ActivityListener* listener_;
  std::vector<Call> calls_;
  Slots<Message> messages_;
};

}  // namespace smpisim::detail
