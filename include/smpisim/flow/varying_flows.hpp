// Flows over resources whose figures follow a profile. Each is cut where a figure changes, and goes on as a new flow.
#pragma once

#include <functional>
#include <list>
#include <utility>

#include "smpisim/flow/sharing.hpp"
#include "smpisim/platform/profile.hpp"

namespace smpisim::detail {

class VaryingFlows {
 public:
  struct Stretch {
    Flow& flow;
    double until;  ///< the date of the next change, or infinity
  };
  /// Makes the flow that carries an amount from now on, having brought the capacities up to date.
  using Plan = std::function<Stretch(double amount)>;

  VaryingFlows(Engine& engine, Sharing& sharing) : engine_{engine}, sharing_{sharing} {}

  void start(double amount, double delay, Plan plan, Callback& on_done) {
    Entry& entry = entries_.emplace_front(*this, amount, std::move(plan), on_done);
    entry.position = entries_.begin();
    if (delay > 0) {
      engine_.schedule(entry.change(), engine_.now() + delay);
    } else {
      begin_stretch(entry);
    }
  }

 private:
  struct Change : Event {};
  struct End : Callback {};

  struct Entry : Change, End {
    Entry(VaryingFlows& flows, double total, Plan planner, Callback& done)
        : owner{flows}, amount{total}, plan{std::move(planner)}, on_done{done} {
      Change::fire = [](Callback& change) {
        auto& self = static_cast<Entry&>(static_cast<Change&>(change));
        self.owner.begin_stretch(self);
      };
      End::fire = [](Callback& end) {
        auto& self = static_cast<Entry&>(static_cast<End&>(end));
        self.owner.finish(self);
      };
    }
    Change& change() { return *this; }

    VaryingFlows& owner;
    double amount;
    Plan plan;
    Callback& on_done;
    Flow* flow = nullptr;
    std::list<Entry>::iterator position;
  };

  void begin_stretch(Entry& entry) {
    if (entry.flow != nullptr) entry.amount = sharing_.interrupt(*entry.flow);
    const Stretch stretch = entry.plan(entry.amount);
    entry.flow = &stretch.flow;
    sharing_.start(stretch.flow, 0, static_cast<End&>(entry));
    // At least an instant later, so that the flow is sharing by then.
    engine_.schedule(entry.change(), std::max(stretch.until, engine_.now() + 2 * engine_.precision()));
  }

  void finish(Entry& entry) {
    engine_.cancel(entry.change());
    Callback& on_done = entry.on_done;
    entries_.erase(entry.position);
    on_done.fire(on_done);
  }

  Engine& engine_;
  Sharing& sharing_;
  std::list<Entry> entries_;
};

/// Reads profiles for one stretch, and notes when the first of them changes.
class ProfileReader {
 public:
  /// A change that is due in this instant counts as made.
  explicit ProfileReader(const Engine& engine) : date_{engine.now() + engine.precision()} {}
  explicit ProfileReader(double date) : date_{date} {}

  double value(const Profile* profile, double nominal) {
    if (profile == nullptr) return nominal;
    next_change_ = std::min(next_change_, profile->next_change(date_));
    return profile->value_at(date_, nominal);
  }

  [[nodiscard]] double next_change() const { return next_change_; }

 private:
  double date_;
  double next_change_ = infinity;
};

}  // namespace smpisim::detail
