// Weighted max-min sharing of resources among flows, solved exactly and locally.
//
// When a flow comes or goes, only its resources are looked at. Each one whose level no longer fits its load is filled
// again on its own, its flows limited by their other resources, and that may unsettle those in turn. A level depends
// only on lower ones, so this ends, having touched little more than the flows whose rates really change.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "smpisim/flow/allocation.hpp"
#include "smpisim/flow/water_fill.hpp"
#include "smpisim/kernel/engine.hpp"

namespace smpisim {

class Sharing : Event {
 public:
  /// `capacity_of` is asked when a resource is first used.
  Sharing(Engine& engine, std::size_t resource_count, std::function<double(ResourceId)> capacity_of)
      : engine_{engine}, allocation_{engine, resource_count, std::move(capacity_of)} {
    fire = [](Callback& self) { static_cast<Sharing&>(self).settle(); };
  }

  struct Demand {
    double amount;            ///< bytes or flops
    double cap;               ///< the highest level
    double rate_per_level;    ///< the amount done in a second at level 1
    double weight = 1;        ///< the load on a resource at level 1
    double light_weight = 0;  ///< the same for a light use
  };

  /// A flow whose uses the caller sets with `set_use`, before `start`.
  Flow& create(const Demand& demand, std::size_t use_count) {
    auto& flow = *new (engine_.pool().allocate(Flow::bytes_for(use_count))) Flow;
    flow.sharing = this;
    flow.rate_per_level = demand.rate_per_level;
    flow.work = demand.amount / demand.rate_per_level;
    flow.cap = demand.cap;
    flow.weights = {demand.weight, demand.light_weight};
    flow.level = 0;
    flow.use_count = static_cast<std::uint32_t>(use_count);
    flow.heap_position = flow.in_convoy = flow.needs_date = 0;
    return flow;
  }

  /// A resource may be named more than once.
  static void set_use(Flow& flow, std::uint32_t index, ResourceId resource, bool is_light = false) {
    new (&flow.uses()[index]) detail::Use{resource, 0, index, is_light ? 1U : 0U, 0};
  }

  /// The flow begins to share after `delay` seconds. When it is through, it is freed and `on_done` fires.
  void start(Flow& flow, double delay, Callback& on_done) {
    flow.on_done = &on_done;
    flow.fire = [](Callback& delayed) {
      auto& self = static_cast<Flow&>(delayed);
      self.sharing->admit(self);
    };
    if (delay > 0) {
      engine_.schedule(flow, engine_.now() + delay);
    } else {
      admit(flow);
    }
  }

  /// Frees a flow that has been sharing since an earlier instant, and returns the amount that it had left.
  double interrupt(Flow& flow) {
    engine_.cancel(flow);
    withdraw(flow);
    allocation_.catch_up(flow);
    const double left = std::max(flow.work, 0.0) * flow.rate_per_level;
    free(flow);
    return left;
  }

  void set_capacity(ResourceId id, double capacity) {
    allocation_.set_capacity(id, capacity);
    settle_later();
  }

  /// The fraction of the resource that its flows take. It adds them up, since the allocation holds only an upper bound.
  [[nodiscard]] double utilisation(ResourceId id) const {
    const detail::Resource& resource = allocation_.resource(id);
    double load = 0;
    for (detail::Use* use : resource.uses) load += use->flow().weight(*use) * detail::Allocation::level_of(use->flow());
    return load > 0 ? load / resource.capacity : 0;
  }

  /// From now on, appends to `resources` each one whose utilisation may have changed, perhaps more than once.
  void list_changes(std::vector<ResourceId>* resources) { changes_ = resources; }

  void expect_dense_use() { allocation_.expect_dense_use(); }

 private:
  using Resource = detail::Resource;
  using Use = detail::Use;
  using Claim = detail::Claim;
  using Convoy = detail::Convoy;

  static constexpr double above = 1 + detail::sharing_tolerance;
  /// A convoy pays off for a resource that holds back this many flows and has been filled again this often.
  static constexpr std::size_t convoy_flows = 12;
  static constexpr std::uint16_t convoy_refills = 3;

  void settle_later() {
    if (!is_linked()) engine_.defer(*this);
  }

  void admit(Flow& flow) {
    arrivals_.push_back(flow);
    settle_later();
  }

  void settle() {
    while (!arrivals_.empty()) {
      Flow& flow = arrivals_.pop_front();
      flow.fire = [](Callback& finished) {
        auto& self = static_cast<Flow&>(finished);
        self.sharing->finish(self);
      };
      allocation_.add(flow);
    }
    while (Resource* resource = allocation_.next_unsettled()) {
      if (!shift_convoy(*resource)) refill(*resource);
      resource->queued = false;
      if (!resource->is_full()) allocation_.review(*resource);  // flows that left for a convoy may have overbooked it
    }
    if (changes_ != nullptr) [[unlikely]] {
      allocation_.for_each_changed([this](Flow& flow) { note_change(flow); });
    }
    allocation_.set_dates();
  }

  [[gnu::cold, gnu::noinline]] void note_change(Flow& flow) {
    for (const Use& use : flow.uses()) changes_->push_back(use.resource);
  }

  void withdraw(Flow& flow) {
    if (changes_ != nullptr) [[unlikely]] {
      note_change(flow);
    }
    if (allocation_.remove(flow)) settle_later();
  }

  void free(Flow& flow) { engine_.pool().deallocate(&flow, Flow::bytes_for(flow.use_count)); }

  void finish(Flow& flow) {
    withdraw(flow);
    Callback& on_done = *flow.on_done;
    free(flow);
    on_done.fire(on_done);
  }

  void finish_due_members(Convoy& convoy) {
    do {
      finish(*convoy.members.top().item);
    } while (!convoy.members.empty() && engine_.is_due(convoy.next_finish()));
  }

  /// The short way to settle a resource, which works while no flow changes its bottleneck.
  bool shift_convoy(Resource& resource) {
    if (resource.convoy == 0) return false;
    Convoy& convoy = allocation_.convoy_of(resource);
    const double level = resource.level + (resource.capacity - resource.load) / convoy.weight;
    if (level <= 0 || level * above < resource.peak || level > convoy.lowest_cap) return false;
    allocation_.shift(convoy, level);
    return true;
  }

  [[gnu::noinline]] void refill(Resource& resource) {
    const double demand = gather_claims(resource);
    const bool fills = demand > resource.capacity * above;
    const double level =
        fills ? detail::water_fill(claims_, resource.capacity, resource.is_full() ? resource.level : 0) : infinity;
    if (resource.convoy != 0) release_members(resource, level);
    if (resource.convoy != 0) allocation_.shift(allocation_.convoy_of(resource), level);
    resource.level = level;
    if (fills && resource.convoy == 0 && deserves_convoy(resource)) start_convoy(resource);
    apply_claims(resource);
  }

  /// Lists what the flows ask of the resource, given all other resources, and returns the sum.
  double gather_claims(Resource& resource) {
    claims_.clear();
    double load = 0;
    for (Use* use : resource.uses) {
      Flow& flow = use->flow();
      if (flow.in_convoy != 0 && use->tied == 0) allocation_.tie(*use);
      const double level = detail::Allocation::level_of(flow);
      claims_.push_back({flow.weight(*use), level, flow.bottleneck, &flow});
      load += flow.weight(*use) * level;
    }
    resource.load = load;
    // While the level falls, the flows that it held back stay held back, and their other resources need no look.
    const bool falls = resource.is_overloaded();
    double demand = 0;
    for (Claim& claim : claims_) {
      if (claim.limited_by == &resource) {
        claim.limit = falls ? infinity : limit_elsewhere(*claim.flow, resource, claim.limited_by);
      }
      demand += claim.weight * claim.limit;
    }
    return demand;
  }

  double limit_elsewhere(Flow& flow, const Resource& except, Resource*& limited_by) {
    double limit = flow.cap;
    limited_by = nullptr;
    for (const Use& use : flow.uses()) {
      Resource& other = allocation_.resource(use.resource);
      if (other.level < limit && &other != &except) {
        limit = other.level;
        limited_by = &other;
      }
    }
    return limit;
  }

  /// Whether the claim's flow has `resource` as its bottleneck at `level`. In a tie, a flow stays where it is.
  static bool holds_back(const Resource& resource, double level, const Claim& claim) {
    return claim.flow->bottleneck == &resource ? claim.limit * above >= level : claim.limit > level * above;
  }

  /// Takes out of the convoy the members that it will no longer hold back, and sums up the others afresh.
  void release_members(Resource& resource, double level) {
    Convoy& convoy = allocation_.convoy_of(resource);
    double lowest_cap = infinity;
    double weight = 0;
    for (const Claim& claim : claims_) {
      Flow& flow = *claim.flow;
      if (flow.in_convoy == 0 || flow.bottleneck != &resource) continue;
      if (holds_back(resource, level, claim)) {
        lowest_cap = std::min(lowest_cap, flow.cap);
        weight += claim.weight;
      } else {
        allocation_.leave_convoy(flow);
      }
    }
    convoy.lowest_cap = lowest_cap;
    convoy.weight = weight;
  }

  bool deserves_convoy(Resource& resource) const {
    if (claims_.size() < convoy_flows) return false;
    if (resource.refills < convoy_refills) {
      ++resource.refills;
      return false;
    }
    const auto held = [&](const Claim& claim) { return holds_back(resource, resource.level, claim); };
    return static_cast<std::size_t>(std::count_if(claims_.begin(), claims_.end(), held)) >= convoy_flows;
  }

  void start_convoy(Resource& resource) {
    Convoy& convoy = allocation_.form_convoy(resource);
    convoy.sharing = this;
    convoy.fire = [](Callback& due) {
      auto& self = static_cast<Convoy&>(due);
      self.sharing->finish_due_members(self);
    };
  }

  void apply_claims(Resource& resource) {
    double peak = 0;
    for (const Claim& claim : claims_) {
      Flow& flow = *claim.flow;
      const bool was_held = flow.bottleneck == &resource;
      if (holds_back(resource, resource.level, claim)) {
        if (flow.in_convoy != 0 && was_held) continue;
        if (flow.in_convoy != 0) allocation_.leave_convoy(flow);
        allocation_.move(flow, resource.level, &resource);
      } else {
        if (was_held) allocation_.move(flow, claim.limit, claim.limited_by);
        peak = std::max(peak, claim.limit);
      }
    }
    resource.peak = peak;
  }

  Engine& engine_;
  detail::Allocation allocation_;
  detail::IntrusiveList<Flow> arrivals_;
  std::vector<Claim> claims_;
  std::vector<ResourceId>* changes_ = nullptr;
};

}  // namespace smpisim
