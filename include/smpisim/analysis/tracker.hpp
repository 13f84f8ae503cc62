// Turns the events of a run into the history of causes, the accounts, the loads of links and the check of buffering.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "smpisim/analysis/buffering.hpp"
#include "smpisim/analysis/link_loads.hpp"
#include "smpisim/analysis/threads.hpp"
#include "smpisim/base/slots.hpp"
#include "smpisim/flow/processors.hpp"
#include "smpisim/mpi/rank.hpp"

namespace smpisim::detail {

/// A measured burst, known by the call that ends it.
inline constexpr CallType code_before_call{.name = CallTime::code_before, .kind = call_kinds::Local::other};

/// What a plain delay inside such a call is.
constexpr Part delay_part_of(const CallType& type) {
  return type.has(call_traits::polls) ? Part::polling : type.has(call_traits::idles) ? Part::sleep : Part::overhead;
}

/// Whether such a call could not have returned without each request that it completes.
constexpr bool needs_all_requests(const CallType& type) {
  return type.family() != CallFamily::completion || type.kind == call_kinds::Completion::wait ||
         type.kind == call_kinds::Completion::wait_all;
}

/// The records of a Tracker, which must exist before its Threads.
struct Findings {
  Findings(const World& world, ActivityListener* listener, std::size_t trail_points)
      : history{world.rank_count(), world.platform().link_count(), trail_points},
        accounts{world.rank_count(), listener},
        links{world},
        buffering{world.rank_count()} {}

  PathHistory history;
  TimeAccounts accounts;
  LinkLoads links;
  BufferingCheck buffering;
  double core_sharing = 0;
};

class Tracker final : public Findings, public Threads {
 public:
  Tracker(const World& world, ActivityListener* listener, std::size_t trail_points)
      : Findings{world, listener, trail_points},
        Threads{world, history, accounts},
        world_{world},
        listener_{listener},
        calls_(world.rank_count()) {}

  void begin_call(RankId rank, const CallInfo& info) {
    RankCall& call = calls_[rank];
    if (call.depth++ > 0) return;
    Thread& thread = (*this)[rank];
    const CallFamily family = info.type->family();
    thread.site = accounts.site(*info.type, info.where);
    thread.caused_at = world_.now();
    thread.delay_part = delay_part_of(*info.type);
    call.needs_all = needs_all_requests(*info.type);
    accounts.count(thread.site, info.bytes);
    if (const CollectiveArguments* given = info.details)
      accounts.count_algorithm(thread.site, given->algorithm, info.bytes);
    if (family == CallFamily::probe) begin_streak(call, world_.now() + world_.config().costs.iprobe);
  }

  void end_call(RankId rank, const CallInfo& info) {
    RankCall& call = calls_[rank];
    if (--call.depth > 0) return;
    Thread& thread = (*this)[rank];
    if (info.type->family() == CallFamily::probe) {
      call.probed_until = world_.now();
    } else if (thread.delay_part == Part::polling) {
      end_test(thread, call);
    } else if (info.type->family() != CallFamily::local) {
      call.polling_since = infinity;
    }
    leave_call(thread);
  }

  void begin_computation(const Rank& rank, double flops) {
    RankCall& call = calls_[rank.id()];
    call.alone = rank.host().speed_profile() == nullptr ? flops / world_.processors().speed(rank.host()) : infinity;
    if (call.depth > 0) return;
    Thread& thread = (*this)[rank.id()];
    thread.site = accounts.site(code_before_call, rank.last_call().where);
    thread.delay_part = Part::overhead;
    accounts.count(thread.site, 0);
  }

  void end_computation(RankId rank, double seconds) {
    RankCall& call = calls_[rank];
    call.computed += seconds;
    if (seconds - call.alone > world_.config().precision) core_sharing += seconds - call.alone;
  }

  void post_send(Transfer& transfer) {
    const Thread& thread = (*this)[running()];
    Message& message = message_of(transfer);
    message.posted = thread.head;
    message.site = thread.site;
    buffering.post(transfer.sender->id(), message.shadow, Side::send, is_in_order(thread, transfer));
  }

  void post_receive(Transfer& transfer, const Envelope& pattern) {
    Thread& thread = (*this)[running()];
    Message& message = message_of(transfer);
    message.has_wildcard = pattern.source == any_source;
    buffering.post(transfer.destination->id(), message.shadow, Side::receive, is_in_order(thread, transfer));
    if (thread.is_task || thread.rank == no_rank) return;
    // A rank that probed in vain until this message was posted has been waiting for its sender.
    RankCall& call = calls_[thread.rank];
    if (call.polling_since > call.probed_until || history[message.posted].end > call.probed_until) return;
    if (was_polling_for(call, message.posted)) follow(thread, message.posted);
  }

  void begin_transfer(Transfer& transfer) {
    const Thread& thread = (*this)[running()];
    Message& message = messages_[transfer.slot];
    message.head = thread.head;
    message.starter = thread.rank;
    links.begin(transfer.path, message.flight);
  }

  void end_transfer(Transfer& transfer) {
    Message& message = messages_[transfer.slot];
    PathStep& step = history.extend(message.head, message.starter, message.site);
    links.end(transfer.path, message.flight, step);
    note_arrival(message.head);
    if (listener_ != nullptr) listener_->on_arrival(transfer, step);
  }

  void end_message(Transfer& transfer) {
    buffering.close(messages_[transfer.slot].shadow);
    messages_[transfer.slot] = {};
  }

  void release(const RequestInfo& request) {
    if (request.kind == RequestInfo::Kind::background) {
      if (request.is_done) note_completion((*this)[running()], head_of_task(request.task_slot), 0);
      return let_go_of_task(request.task_slot);
    }
    if (request.transfer != nullptr && request.is_done && !request.transfer->is_cancelled)
      complete(request, *request.transfer);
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
  struct RankCall {
    double polling_since = infinity;  ///< the end of the streak's first poll
    double probed_until = -1;
    double computed = 0;   ///< seconds, within the streak
    double alone = 0;      ///< what the computation under way would take on a core of its own
    double overheads = 0;  ///< of the requests that this test has completed
    std::uint16_t depth = 0;
    bool needs_all = false;
    bool has_completed = false;
  };

  Message& message_of(Transfer& transfer) {
    Message& message = messages_[transfer.slot];
    if (message.shadow == 0) message.shadow = buffering.open();
    return message;
  }

  /// The origin of a one-sided transfer posts both its sides, and so waits for nobody.
  static bool is_in_order(const Thread& thread, Transfer& transfer) {
    return !thread.is_task && !transfer.is_one_sided;
  }

  void complete(const RequestInfo& side, Transfer& transfer) {
    Thread& thread = (*this)[running()];
    if (thread.is_task || thread.rank == no_rank) return;
    const Message& message = messages_[transfer.slot];
    const bool is_receive = side.kind == RequestInfo::Kind::receive;
    if (thread.delay_part == Part::polling) {
      const bool has_overhead = is_receive && transfer.is_detached && !transfer.is_one_sided;
      return note_completion(thread, is_receive || !transfer.is_detached ? message.head : 0,
                             has_overhead ? transfer.receive_overhead : 0);
    }
    const RankCall& call = calls_[thread.rank];
    const bool would_block =
        is_receive ? !message.has_wildcard : !side.is_internal && transfer.mode != SendMode::buffered;
    if (!would_block || !call.needs_all || call.depth == 0) return;
    buffering.wait(thread.rank, message.shadow, is_receive ? Side::send : Side::receive, transfer, message.site);
  }

  /// Keeps the latest of the things that a test finds done.
  void note_completion(Thread& thread, StepId done, double overhead) {
    if (thread.is_task || thread.delay_part != Part::polling) return;
    calls_[thread.rank].has_completed = true;
    calls_[thread.rank].overheads += overhead;
    if (history[done].end > history[thread.cause_head].end) thread.cause_head = done;
  }

  void end_test(Thread& thread, RankCall& call) {
    if (!std::exchange(call.has_completed, false)) return begin_streak(call, world_.now());
    const StepId done = std::exchange(thread.cause_head, 0);
    const double call_begin = thread.caused_at;
    if (was_polling_for(call, done)) follow(thread, done);
    call.polling_since = infinity;
    const double overheads =
        std::min(std::exchange(call.overheads, 0), world_.now() - std::max(call_begin, thread.caused_at));
    if (overheads <= 0) return;
    extend(thread, world_.now(), Part::polling, overheads);
    accounts.rebook_as_overhead(thread.rank, thread.site, overheads);
  }

  static void begin_streak(RankCall& call, double first_failure) {
    if (call.polling_since != infinity) return;
    call.polling_since = first_failure;
    call.computed = 0;
  }

  /// A rank that mostly computed between its polls would have done that work anyway, and so was not waiting.
  [[nodiscard]] bool was_polling_for(const RankCall& call, StepId event) const {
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

  const World& world_;
  ActivityListener* listener_;
  std::vector<RankCall> calls_;
  BySlot<Message> messages_;
};

}  // namespace smpisim::detail
