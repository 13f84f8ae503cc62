// The books of the solver: each flow's level and remaining work, and each resource's load.
//
// Every change here queues the resources that it unsettles, and notes the flows and convoys that need a new date.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "smpisim/base/heap.hpp"
#include "smpisim/base/sparse_array.hpp"
#include "smpisim/flow/convoy.hpp"
#include "smpisim/flow/flow.hpp"
#include "smpisim/kernel/engine.hpp"

namespace smpisim::detail {

class Allocation {
 public:
  Allocation(Engine& engine, std::size_t resource_count, std::function<double(ResourceId)> capacity_of)
      : engine_{engine}, resources_{resource_count}, tie_slots_{resource_count}, capacity_of_{std::move(capacity_of)} {}

  Resource& resource(ResourceId id) { return resources_[id]; }
  [[nodiscard]] const Resource& resource(ResourceId id) const { return resources_[id]; }
  Convoy& convoy_of(const Resource& resource) { return *convoys_[resource.convoy - 1]; }
  void expect_dense_use() { resources_.expect_dense_use(); }

  static double level_of(const Flow& flow) { return flow.in_convoy != 0 ? flow.bottleneck->level : flow.level; }

  /// Notes the resource if it is unsettled.
  [[gnu::always_inline]] void review(Resource& resource) {
    if (!resource.queued && resource.is_unsettled()) suspect(resource);
  }

  /// The unsettled resource with the lowest level, since higher ones depend on it; or null. The caller clears `queued`.
  /// Within an instant many come right again by themselves, so they are put in order only now.
  Resource* next_unsettled() {
    for (Resource* resource : suspects_) {
      resource->queued = resource->is_unsettled();
      if (!resource->queued) continue;
      const double level = resource->is_full() ? resource->level : resource->peak;
      unsettled_.push(resource->is_overloaded() ? level * resource->capacity / resource->load : level, *resource);
    }
    suspects_.clear();
    while (!unsettled_.empty()) {
      Resource& resource = unsettled_.pop();
      if (resource.is_unsettled()) return &resource;
      resource.queued = false;
    }
    return nullptr;
  }

  /// Puts a new flow on its resources, at the lowest of their levels and its cap.
  void add(Flow& flow) {
    double level = flow.cap;
    Resource* bottleneck = nullptr;
    for (const Use& use : flow.uses()) {
      Resource& resource = resources_[use.resource];
      if (resource.level < level) [[unlikely]] {
        if (resource.uses.empty()) prepare(use.resource);
        if (resource.level < level) level = (bottleneck = &resource)->level;
      }
    }
    flow.bottleneck = bottleneck;
    const bool joins_convoy = bottleneck != nullptr && bottleneck->convoy != 0;
    for (Use& use : flow.uses()) {
      Resource& resource = resources_[use.resource];
      use.position = resource.uses.size();
      resource.uses.push_back(&use, engine_.pool());
      if (!joins_convoy) add_load(resource, use.weight * level, level);
    }
    if (joins_convoy) return book_in_convoy(flow, convoy_of(*bottleneck));
    flow.level = level;
    flow.since = engine_.now();
    touch(flow);
  }

  /// Takes a flow off its resources. Returns whether any other flow is on them.
  bool remove(Flow& flow) {
    if (flow.in_convoy != 0) leave_convoy(flow);
    const double level = flow.level;
    bool has_neighbours = false;
    for (const Use& use : flow.uses()) {
      Resource& resource = resources_[use.resource];
      const std::uint32_t last = resource.uses.size() - 1;
      if (last == 0) {
        resource.uses.clear(engine_.pool());
        resource.load = resource.peak = 0;
        resource.level = infinity;
        resource.refills = 0;
        continue;
      }
      Use* moved = resource.uses[last];
      moved->position = use.position;
      resource.uses[use.position] = moved;
      resource.uses.shrink_to(last);
      resource.load -= use.weight * level;
      if (!resource.queued && resource.is_full()) suspect(resource);
      has_neighbours = true;
    }
    return has_neighbours;
  }

  void set_capacity(ResourceId id, double capacity) {
    Resource& resource = resources_[id];
    if (resource.uses.empty()) resource.level = infinity;
    resource.capacity = capacity;
    review(resource);
  }

  /// Brings the work of a flow outside any convoy up to date.
  void catch_up(Flow& flow) const {
    flow.work -= flow.level * (engine_.now() - flow.since);
    flow.since = engine_.now();
  }

  /// Gives a flow outside any convoy a new level and bottleneck. It joins that resource's convoy, if there is one.
  void move(Flow& flow, double level, Resource* bottleneck) {
    catch_up(flow);
    flow.bottleneck = bottleneck;
    if (bottleneck != nullptr && bottleneck->convoy != 0) {
      for (const Use& use : flow.uses()) resources_[use.resource].load -= use.weight * flow.level;
      return book_in_convoy(flow, convoy_of(*bottleneck));
    }
    const double change = level - std::exchange(flow.level, level);
    for (const Use& use : flow.uses()) add_load(resources_[use.resource], use.weight * change, level);
    touch(flow);
  }

  /// Leaves a member of a convoy on its own at level 0, to be moved or removed next.
  [[gnu::noinline]] void leave_convoy(Flow& flow) {
    Convoy& convoy = convoy_of(*flow.bottleneck);
    for (const Use& use : flow.uses()) {
      Resource& resource = resources_[use.resource];
      resource.load -= use.weight * (use.tied != 0 ? convoy.resource->level : flow.level);
      if (&resource == convoy.resource) {
        convoy.weight -= use.weight;
      } else if (use.tied != 0) {
        convoy.untie(use);
      }
    }
    convoy.advance_clock(engine_.now());
    flow.work = convoy.members.key_at(flow.heap_position) - convoy.clock;
    flow.since = engine_.now();
    flow.level = 0;
    flow.in_convoy = 0;
    convoy.members.erase(flow.heap_position);
    touch(convoy);
    if (convoy.members.empty()) disband(convoy);
  }

  /// Replaces the generous booking of a convoy's member by an exact one.
  void tie(Use& use) {
    const Flow& flow = *use.flow;
    use.tied = 1;
    resources_[use.resource].load += use.weight * (flow.bottleneck->level - flow.level);
    Convoy& convoy = convoy_of(*flow.bottleneck);
    convoy.tie(use);
    touch(convoy);
  }

  /// Sets the level of a resource that has a convoy, and so that of all its members.
  void shift(Convoy& convoy, double level) {
    const double change = level - convoy.resource->level;
    convoy.advance_clock(engine_.now());
    convoy.resource->level = level;
    convoy.resource->load += convoy.weight * change;
    convoy.merge_ties(tie_slots_);
    for (const Convoy::Tie& tie : convoy.ties) add_load(resources_[tie.resource], tie.weight * change, level);
    touch(convoy);
  }

  Convoy& form_convoy(Resource& resource) {
    if (spare_convoys_.empty()) {
      convoys_.push_back(std::make_unique<Convoy>());
      spare_convoys_.push_back(static_cast<std::uint32_t>(convoys_.size()));
    }
    resource.convoy = spare_convoys_.back();
    spare_convoys_.pop_back();
    Convoy& convoy = convoy_of(resource);
    convoy.resource = &resource;
    convoy.weight = convoy.clock = 0;
    convoy.ceiling = infinity;
    convoy.since = engine_.now();
    return convoy;
  }

  /// For a convoy with no members left.
  void disband(Convoy& convoy) {
    engine_.cancel(convoy);
    convoy.ties.clear();
    convoy.merged_ties = 0;
    spare_convoys_.push_back(std::exchange(convoy.resource->convoy, 0));
  }

  /// Visits the flows whose level may have changed since `set_dates`.
  template <class Visit>
  void for_each_changed(Visit visit) const {
    for (Flow* flow : undated_flows_) visit(*flow);
    for (const Convoy* convoy : undated_convoys_) {
      for (const auto& member : convoy->members.entries()) visit(*member.item);
    }
  }

  /// Moves the events of all that changed. Rates may change many times within an instant; dates move once.
  void set_dates() {
    for (Flow* flow : undated_flows_) {
      flow->needs_date = 0;
      if (flow->in_convoy != 0) {
        engine_.cancel(*flow);
      } else {
        engine_.schedule(*flow, flow->work > 0 ? flow->since + flow->work / flow->level : flow->since);
      }
    }
    undated_flows_.clear();
    for (Convoy* convoy : undated_convoys_) {
      convoy->needs_date = false;
      if (convoy->members.empty()) continue;
      if (convoy->ties.size() > 2 * convoy->merged_ties + 64) convoy->merge_ties(tie_slots_);
      engine_.schedule(*convoy, convoy->resource->level > 0 ? convoy->next_finish() : infinity);
    }
    undated_convoys_.clear();
  }

 private:
  [[gnu::noinline]] void prepare(ResourceId id) { set_capacity(id, capacity_of_(id)); }

  [[gnu::noinline]] void suspect(Resource& resource) {
    resource.queued = true;
    suspects_.push_back(&resource);
  }

  void touch(Flow& flow) {
    if (flow.needs_date != 0) return;
    flow.needs_date = 1;
    undated_flows_.push_back(&flow);
  }

  void touch(Convoy& convoy) {
    if (!std::exchange(convoy.needs_date, true)) undated_convoys_.push_back(&convoy);
  }

  [[gnu::always_inline]] void add_load(Resource& resource, double load, double level) {
    resource.load += load;
    resource.peak = std::max(resource.peak, level);
    review(resource);
  }

  [[gnu::noinline]] void book_in_convoy(Flow& flow, Convoy& convoy) {
    const double level = convoy.resource->level;
    const double generous = std::min(flow.cap, Convoy::headroom * level);
    flow.level = flow.cap;
    for (Use& use : flow.uses()) {
      Resource& resource = resources_[use.resource];
      use.tied = resource.is_full() || resource.load + use.weight * generous > resource.capacity ? 1 : 0;
      if (&resource == convoy.resource) {
        convoy.weight += use.weight;
        add_load(resource, use.weight * level, 0);
      } else if (use.tied != 0) {
        convoy.tie(use);
        add_load(resource, use.weight * level, level);
      } else {
        flow.level = generous;
        add_load(resource, use.weight * generous, level);
      }
    }
    convoy.ceiling = std::min(convoy.ceiling, flow.level);
    convoy.advance_clock(engine_.now());
    convoy.members.push(convoy.clock + flow.work, flow);
    flow.in_convoy = 1;
    if (flow.is_linked()) touch(flow);
    touch(convoy);
  }

  Engine& engine_;
  SparseArray<Resource> resources_;
  SparseArray<std::uint32_t> tie_slots_;
  std::vector<std::unique_ptr<Convoy>> convoys_;
  std::vector<std::uint32_t> spare_convoys_;
  std::vector<Resource*> suspects_;
  Heap<Resource> unsettled_;
  std::vector<Flow*> undated_flows_;
  std::vector<Convoy*> undated_convoys_;
  std::function<double(ResourceId)> capacity_of_;
};

}  // namespace smpisim::detail
