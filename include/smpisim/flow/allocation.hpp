// The state of the solver: each flow's level and remaining work, and each resource's load.
//
// Every change here queues the resources that it unsettles, and notes the flows and convoys that need a new date.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "smpisim/base/sparse_array.hpp"
#include "smpisim/flow/convoy.hpp"
#include "smpisim/flow/flow.hpp"
#include "smpisim/flow/level_queue.hpp"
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
    if (!resource.queued && resource.is_unsettled()) mark_unsettled(resource);
  }

  /// The unsettled resource with the lowest level, since higher ones depend on it; or null. The caller clears `queued`.
  /// Within an instant many come right again by themselves, so they are put in order only now.
  Resource* next_unsettled() {
    for (const ResourceId id : maybe_unsettled_) {
      Resource& resource = resources_[id];
      resource.queued = resource.is_unsettled();
      if (!resource.queued) continue;
      const double level = resource.is_full() ? resource.level : resource.peak;
      unsettled_.push(resource.is_overloaded() ? level * resource.capacity / resource.load : level, id);
    }
    maybe_unsettled_.clear();
    while (!unsettled_.empty()) {
      Resource& resource = resources_[unsettled_.pop()];
      if (resource.is_unsettled()) return &resource;
      resource.queued = false;
    }
    return nullptr;
  }

  /// Puts a new flow on its resources, at the lowest of their levels and its cap.
  void add(Flow& flow) {
    Resource* const resources = resources_.data();
    double level = flow.cap;
    Resource* bottleneck = nullptr;
    for (const Use& use : flow.uses()) {
      Resource& resource = resources[use.resource];
      if (resource.level < level) [[unlikely]] {
        if (resource.uses.empty()) prepare(use.resource);
        if (resource.level < level) level = (bottleneck = &resource)->level;
      }
    }
    const bool joins_convoy = bottleneck != nullptr && bottleneck->convoy != 0;
    flow.bottleneck = bottleneck;
    flow.level = level = joins_convoy ? 0 : level;
    flow.since = engine_.now();
    const std::array loads{flow.weights[0] * level, flow.weights[1] * level};
    for (Use& use : flow.uses()) {
      Resource& resource = resources[use.resource];
      resource.load += loads[use.light];
      resource.peak = std::max(resource.peak, level);
      if (resource.is_overloaded() && !resource.queued) mark_unsettled(resource);
      use.position = resource.uses.size();
      resource.uses.push_back(&use, engine_.pool());
    }
    if (joins_convoy) return join_convoy(flow, convoy_of(*bottleneck));
    mark_changed(flow);
  }

  /// Takes a flow off its resources. Returns whether any other flow is on them.
  bool remove(Flow& flow) {
    if (flow.in_convoy != 0) leave_convoy(flow);
    Resource* const resources = resources_.data();
    const std::array loads{flow.weights[0] * flow.level, flow.weights[1] * flow.level};
    bool has_neighbours = false;
    for (const Use& use : flow.uses()) {
      Resource& resource = resources[use.resource];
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
      resource.load -= loads[use.light];
      if (!resource.queued && resource.is_full()) mark_unsettled(resource);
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
      for (const Use& use : flow.uses()) resources_[use.resource].load -= flow.weight(use) * flow.level;
      return join_convoy(flow, convoy_of(*bottleneck));
    }
    const double change = level - std::exchange(flow.level, level);
    Resource* const resources = resources_.data();
    const std::array loads{flow.weights[0] * change, flow.weights[1] * change};
    for (const Use& use : flow.uses()) add_load(resources[use.resource], loads[use.light], level);
    mark_changed(flow);
  }

  /// Leaves a member of a convoy on its own at level 0, to be moved or removed next.
  [[gnu::noinline]] void leave_convoy(Flow& flow) {
    Convoy& convoy = convoy_of(*flow.bottleneck);
    unbook_member(flow, convoy);
    convoy.advance_clock(engine_.now());
    flow.work = convoy.members.key_at(flow.heap_position) - convoy.clock;
    flow.since = engine_.now();
    flow.level = 0;
    flow.in_convoy = 0;
    convoy.members.erase(flow.heap_position);
    mark_changed(convoy);
    if (convoy.members.empty()) disband(convoy);
  }

  /// Replaces the generous booking of a convoy's member by an exact one.
  void tie(Use& use) {
    const Flow& flow = use.flow();
    use.tied = 1;
    resources_[use.resource].load += flow.weight(use) * (flow.bottleneck->level - flow.level);
    Convoy& convoy = convoy_of(*flow.bottleneck);
    convoy.tie(flow, use);
    mark_changed(convoy);
  }

  /// Sets the level of a resource that has a convoy, and so that of all its members.
  void shift(Convoy& convoy, double level) {
    const double change = level - convoy.resource->level;
    convoy.advance_clock(engine_.now());
    convoy.resource->level = level;
    convoy.resource->load += convoy.weight * change;
    merge_ties(convoy);
    for (const Convoy::Tie& tie : convoy.ties) add_load(resources_[tie.resource], tie.weight * change, level);
    // A member stays tied to a resource that has room again. So once the visits to ties have cost as much as booking
    // every member would, the needless ones are dropped.
    const bool unties = (convoy.ties_visited += convoy.ties.size()) > tie_visits_per_booking * convoy.members.size();
    if (unties || level > convoy.ceiling) book_again(convoy, unties);
    mark_changed(convoy);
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
    convoy.ceiling = convoy.lowest_cap = infinity;
    convoy.since = engine_.now();
    return convoy;
  }

  /// For a convoy with no members left.
  void disband(Convoy& convoy) {
    engine_.cancel(convoy);
    convoy.ties.clear();
    convoy.merged_ties = convoy.ties_visited = 0;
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
      if (convoy->ties.size() > 2 * convoy->merged_ties + 64) merge_ties(*convoy);
      engine_.schedule(*convoy, convoy->resource->level > 0 ? convoy->next_finish() : infinity);
    }
    undated_convoys_.clear();
  }

 private:
  static constexpr std::size_t tie_visits_per_booking = 16;

  [[gnu::noinline]] void prepare(ResourceId id) { set_capacity(id, capacity_of_(id)); }

  [[gnu::noinline]] void mark_unsettled(Resource& resource) {
    resource.queued = true;
    maybe_unsettled_.push_back(static_cast<ResourceId>(&resource - resources_.data()));
  }

  void merge_ties(Convoy& convoy) {
    if (convoy.merged_ties == convoy.ties.size()) return;
    convoy.merge_ties(tie_slots_, std::exchange(tie_slots_writer_, &convoy) == &convoy);
  }

  void mark_changed(Flow& flow) {
    if (flow.needs_date != 0) return;
    flow.needs_date = 1;
    undated_flows_.push_back(&flow);
  }

  void mark_changed(Convoy& convoy) {
    if (!std::exchange(convoy.needs_date, true)) undated_convoys_.push_back(&convoy);
  }

  [[gnu::always_inline]] void add_load(Resource& resource, double load, double level) {
    resource.load += load;
    resource.peak = std::max(resource.peak, level);
    review(resource);
  }

  /// For a flow that loads nothing at present.
  [[gnu::noinline]] void join_convoy(Flow& flow, Convoy& convoy) {
    book_member(flow, convoy);
    convoy.lowest_cap = std::min(convoy.lowest_cap, flow.cap);
    convoy.advance_clock(engine_.now());
    convoy.members.push(convoy.clock + flow.work, flow);
    flow.in_convoy = 1;
    if (flow.is_linked()) mark_changed(flow);
    mark_changed(convoy);
  }

  /// Books a member as generously as half the room on its resources allows, and ties it where there is too little.
  void book_member(Flow& flow, Convoy& convoy) {
    const double level = convoy.resource->level;
    const double least = std::min(flow.cap, Convoy::least_headroom * level);
    double booked = flow.cap;
    for (Use& use : flow.uses()) {
      const Resource& resource = resources_[use.resource];
      const double allowed = (level + (resource.capacity - resource.load) / flow.weight(use)) / 2;
      use.tied = resource.is_full() || allowed < least ? 1 : 0;
      if (use.tied == 0) booked = std::min({booked, allowed, Convoy::most_headroom * level});
    }
    flow.level = booked;
    if (booked < flow.cap) convoy.ceiling = std::min(convoy.ceiling, booked);
    for (const Use& use : flow.uses()) {
      Resource& resource = resources_[use.resource];
      const bool is_own = &resource == convoy.resource;
      if (is_own) {
        convoy.weight += flow.weight(use);
      } else if (use.tied != 0) {
        convoy.tie(flow, use);
      }
      add_load(resource, flow.weight(use) * (use.tied != 0 ? level : booked), is_own ? 0 : level);
    }
  }

  void unbook_member(Flow& flow, Convoy& convoy) {
    for (const Use& use : flow.uses()) {
      Resource& resource = resources_[use.resource];
      resource.load -= flow.weight(use) * (use.tied != 0 ? convoy.resource->level : flow.level);
      if (&resource == convoy.resource) {
        convoy.weight -= flow.weight(use);
      } else if (use.tied != 0) {
        convoy.untie(flow, use);
      }
    }
  }

  /// Books again the members that the level has overtaken or soon will; with `unties`, also those that have ties.
  [[gnu::noinline]] void book_again(Convoy& convoy, bool unties) {
    const double least = convoy.resource->level * (1 + Convoy::least_headroom) / 2;
    const auto is_tied_needlessly = [&](const Use& use) {
      return use.tied != 0 && !resources_[use.resource].is_full();
    };
    convoy.ceiling = infinity;
    if (unties) convoy.ties_visited = 0;
    for (const auto& member : convoy.members.entries()) {
      Flow& flow = *member.item;
      if (flow.level < std::min(least, flow.cap) ||
          (unties && std::any_of(flow.uses().begin(), flow.uses().end(), is_tied_needlessly))) {
        unbook_member(flow, convoy);
        book_member(flow, convoy);
      } else if (flow.level < flow.cap) {
        convoy.ceiling = std::min(convoy.ceiling, flow.level);
      }
    }
  }

  Engine& engine_;
  SparseArray<Resource> resources_;
  SparseArray<std::uint32_t> tie_slots_;
  const Convoy* tie_slots_writer_ = nullptr;
  std::vector<std::unique_ptr<Convoy>> convoys_;
  std::vector<std::uint32_t> spare_convoys_;
  std::vector<ResourceId> maybe_unsettled_;
  LevelQueue unsettled_;
  std::vector<Flow*> undated_flows_;
  std::vector<Convoy*> undated_convoys_;
  std::function<double(ResourceId)> capacity_of_;
};

}  // namespace smpisim::detail
