// Turns what the engine, the message layer and the call boundaries report into the events of each Observer.
// A simulation without observers has no such list.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <vector>

#include "smpisim/base/slots.hpp"
#include "smpisim/call/observer.hpp"
#include "smpisim/flow/utilisation.hpp"
#include "smpisim/mpi/message_records.hpp"
#include "smpisim/mpi/rank.hpp"
#include "smpisim/p2p/pending.hpp"

namespace smpisim::detail {

class ObserverList final : CallListener, MessageListener, EngineListener {
 public:
  explicit ObserverList(World& world) : world_{world}, layer_{message_layer_of(world)} {}

  /// Also during the run: the observer then hears of what happens from now on.
  void add(Observer& observer) {
    const Interests interests = observer.interests();
    CallEnvironment& environment = environment_of(world_);
    Engine::Listeners& engine = layer_.engine().listeners();
    all_.push_back(&observer);
    environment.run_listener = this;
    if (interests.calls) {
      of_calls_.push_back(&observer);
      environment.listener = this;
      environment.is_watched = true;
    }
    if (interests.messages) of_messages_.push_back(&observer);
    if (interests.waits) of_waits_.push_back(&observer);
    if (interests.instants) of_instants_.push_back(&observer);
    if (interests.utilisation) of_utilisation_.push_back(&observer);
    if (interests.messages || interests.waits) layer_.set_listener(this);
    if (interests.waits) engine.waits = this;
    if (interests.instants || interests.utilisation) engine.instants = this;
    if (interests.utilisation && !utilisation_) utilisation_.emplace(layer_.machine());
    keeps_routes_ = keeps_routes_ || (interests.messages && interests.routes);
  }

 private:
  using Observers = std::vector<Observer*>;

  /// By index, since an event may add an observer.
  template <auto event, class... Arguments>
  static void tell(const Observers& observers, Arguments&&... arguments) {
    for (std::size_t i = 0, count = observers.size(); i < count; ++i) (observers[i]->*event)(arguments...);
  }

  /// For the events that a destructor may cause.
  template <auto event, class Argument>
  void tell_without_throwing(const Argument& argument) try {
    tell<event>(of_messages_, argument);
  } catch (...) {
    layer_.engine().fail(std::current_exception());
  }

  void on_run_begin() override { tell<&Observer::on_run_begin>(all_, world_); }

  /// Each observer gets to finish its output, whatever another throws.
  void on_run_end(bool completed) override {
    environment_of(world_).listener = nullptr;
    layer_.set_listener(nullptr);
    layer_.engine().listeners() = {};
    utilisation_.reset();
    std::exception_ptr error;
    for (Observer* observer : Observers{all_}) {
      try {
        observer->on_run_end(world_, completed);
      } catch (...) {
        if (!error) error = std::current_exception();
      }
    }
    if (error) std::rethrow_exception(error);
  }

  void on_rank_begin(RankId id) override { tell<&Observer::on_rank_begin>(of_calls_, world_.rank(id)); }
  void on_rank_end(RankId id) override { tell<&Observer::on_rank_end>(of_calls_, world_.rank(id)); }

  void on_call_begin(RankId id, const CallInfo& call) override {
    const Rank& rank = world_.rank(id);
    if (!rank.counters().empty()) tell<&Observer::on_counters>(of_calls_, rank, rank.counters());
    tell<&Observer::on_call_begin>(of_calls_, rank, call);
  }
  void on_call_end(RankId id, const CallInfo& call) override {
    tell<&Observer::on_call_end>(of_calls_, world_.rank(id), call);
  }

  void on_compute_begin(RankId id, double flops) override {
    tell<&Observer::on_compute_begin>(of_calls_, world_.rank(id), flops);
  }
  void on_compute_end(RankId id, double begin) override {
    tell<&Observer::on_compute>(of_calls_, world_.rank(id), begin, layer_.engine().now());
  }

  void on_send_posted(MessageState& message) override {
    tell<&Observer::on_send_posted>(of_messages_, messages_.update(message));
  }
  void on_receive_posted(MessageState& message, const Envelope& pattern) override {
    tell<&Observer::on_receive_posted>(of_messages_, messages_.update(message), pattern);
  }
  void on_match(MessageState& message) override { tell<&Observer::on_match>(of_messages_, messages_.update(message)); }
  void on_cancel(MessageState& message) override { messages_.update(message); }

  void on_transfer_begin(MessageState& message) override {
    const Interconnect& network = layer_.machine().network();
    if (keeps_routes_) messages_.keep_path(message, network.path());
    tell<&Observer::on_transfer_begin>(of_messages_, messages_.of(message), network);
  }
  void on_transfer_end(MessageState& message) override {
    tell<&Observer::on_transfer_end>(of_messages_, messages_.of(message));
  }

  void on_message_end(MessageState& message) override {
    if (message.destination == nullptr) return;
    tell_without_throwing<&Observer::on_message_end>(messages_.of(message));
    messages_.free(message);
  }

  void on_background_begin(Pending& task) override {
    task.observer_slot = tasks_.add();
    tell<&Observer::on_background_begin>(of_messages_, info_of(task));
  }

  void on_background_end(Pending& task) override {
    if (task.observer_slot == 0) return;
    ended_task_ = &task;
    tell<&Observer::on_background_end>(of_messages_, info_of(task));
    if (static_cast<Background&>(task).is_let_go) tasks_.free(task.observer_slot);
  }

  void on_release(Pending& pending) override {
    const bool is_task = pending.kind == Pending::Kind::background;
    if (is_task && pending.observer_slot == 0) return;
    tell_without_throwing<&Observer::on_release>(info_of(pending));
    if (is_task && pending.done) tasks_.free(pending.observer_slot);
  }

  RequestInfo info_of(Pending& pending) override {
    RequestInfo info{.id = reinterpret_cast<std::uintptr_t>(&pending),
                     .owner = &pending.owner->actor(),
                     .is_done = pending.done,
                     .is_internal = pending.is_internal};
    Pending* side = &pending;
    if (pending.kind == Pending::Kind::background) {
      info.kind = RequestInfo::Kind::background;
      info.task_slot = pending.observer_slot;
      side = static_cast<Background&>(pending).receive;
    } else {
      info.kind = pending.kind == Pending::Kind::send ? RequestInfo::Kind::send : RequestInfo::Kind::receive;
    }
    if (side != nullptr && MessageState::of(*side).destination != nullptr) {
      info.transfer = &messages_.of(MessageState::of(*side));
    }
    return info;
  }

  std::uint32_t on_block() override {
    const std::uint32_t wait = waits_.add();
    tell<&Observer::on_block>(of_waits_, wait);
    return wait;
  }

  void on_unblock(std::uint32_t wait, const Operation& operation) override {
    tell<&Observer::on_unblock>(of_waits_, wait, &operation == ended_task_ ? ended_task_->observer_slot : 0);
  }

  void on_resume(std::uint32_t wait) override {
    ended_task_ = nullptr;
    tell<&Observer::on_resume>(of_waits_, wait);
    waits_.free(wait);
  }

  void on_instant_end() override {
    if (utilisation_) {
      utilisation_->report(
          [this](LinkId link, double used) { tell<&Observer::on_link_use>(of_utilisation_, link, used); },
          [this](HostId host, double used) { tell<&Observer::on_host_use>(of_utilisation_, host, used); });
    }
    tell<&Observer::on_instant_end>(of_instants_);
  }

  World& world_;
  MessageLayer& layer_;
  Observers all_;
  Observers of_calls_;
  Observers of_messages_;
  Observers of_waits_;
  Observers of_instants_;
  Observers of_utilisation_;
  MessageRecords messages_;
  SlotNumbers tasks_;
  SlotNumbers waits_;
  const Pending* ended_task_ = nullptr;  // it wakes its waiter next
  bool keeps_routes_ = false;
  std::optional<Utilisation> utilisation_;
};

inline void add_observer(World& world, Observer& observer) {
  message_layer_of(world).shared<ObserverList>(world).add(observer);
}

}  // namespace smpisim::detail
