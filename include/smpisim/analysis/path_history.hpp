// The tree of causes. Each step has one parent, the step that it had to wait for, so a step stands for a whole path.
//
// Steps are only appended. Now and then those that nobody can reach are dropped, and each long run without a branch is
// folded into its totals, so that memory follows the number of ranks and messages under way and not the run's length.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

#include "smpisim/analysis/explanation.hpp"
#include "smpisim/base/sparse_array.hpp"
#include "smpisim/trace/sites.hpp"

namespace smpisim::detail {

/// Step 0 is the start of the run.
using StepId = std::uint32_t;

inline constexpr RankId no_rank = UINT32_MAX;
inline constexpr LinkId no_link = UINT32_MAX;

struct PathStep {
  enum class Kind : std::uint8_t {
    own,               ///< spent on `part`, but for `fixed` seconds of overhead
    message,           ///< `fixed` seconds of latency, `transfer` of transfer, then contention
    windowed_message,  ///< the same, limited by the TCP window
    digest,            ///< stands for many steps; `link` is the digest's number
  };

  /// Exactly 0 where `transfer` was worked out as all that `fixed` leaves.
  [[nodiscard]] double contention() const { return std::max(0.0, end - begin - fixed - transfer); }

  double begin = 0;
  double end = 0;
  double fixed = 0;  ///< the seconds that do not depend on size: latency, or overhead
  double transfer = 0;
  StepId parent = 0;
  RankId rank = no_rank;
  LinkId link = no_link;
  SiteId site = 0;
  Kind kind = Kind::own;
  Part part = Part::compute;
};

/// The totals of a path, as weights under keys.
struct Digest {
  enum class Subject : std::uint8_t { site, link_transfer, link_contention, rank, window, messages };
  struct Weight {
    Subject subject;
    std::uint32_t index;  ///< for a site, its id times the number of parts, plus the part
    double amount;
  };

  std::vector<Weight> weights;
  std::vector<PathPoint> trail;
  double sampled_every = 0;
};

class PathHistory {
 public:
  /// A digest keeps at most `trail_points` points of where its path went.
  PathHistory(RankId ranks, LinkId links, std::size_t trail_points)
      : trail_points_{trail_points},
        stride_{std::max<std::size_t>({ranks, links, SiteTable::most_sites * all_parts.size()})},
        positions_{stride_ * subjects} {
    steps_.emplace_back();
  }

  const PathStep& operator[](StepId id) const { return steps_[id]; }
  [[nodiscard]] std::size_t size() const { return steps_.size(); }

  /// Makes `head` a new step that follows it, for the caller to fill in. Copying one in would stall on its small
  /// fields.
  [[gnu::always_inline]] PathStep& extend(StepId& head, RankId rank, SiteId site) {
    PathStep& step = steps_.emplace_back();
    step.parent = std::exchange(head, static_cast<StepId>(steps_.size() - 1));
    step.rank = rank;
    step.site = site;
    return step;
  }

  [[nodiscard]] bool wants_collection() const { return steps_.size() >= limit_; }

  /// `for_each_root(visit)` must call `visit(StepId&)` on every step id that is still held. They are all renumbered.
  template <class ForEachRoot>
  [[gnu::noinline]] void collect(ForEachRoot for_each_root) {
    marks_.assign(steps_.size(), unreached);
    marks_[0] = anchor;
    std::size_t roots = 0;
    for_each_root([&](StepId& id) {
      marks_[id] = anchor;
      ++roots;
    });
    keep_marked();
    for_each_root([&](StepId& id) { id = marks_[id]; });
    std::size_t weights = 0;
    for (const Digest& digest : digests_) weights += digest.weights.size();
    limit_ = std::max(least_limit, 3 * steps_.size() + roots + weights);
  }

  /// The whole path that ends with `last`. The history is of no further use.
  Digest finish(StepId last) {
    chain_.clear();
    for (StepId id = last; id != 0; id = steps_[id].parent) chain_.push_back(id);
    return fold(SIZE_MAX);
  }

 private:
  using Subject = Digest::Subject;

  static constexpr std::size_t subjects = 6;
  static constexpr std::size_t least_limit = 8192;
  static constexpr std::size_t least_folded = 16;
  // How many weights of links and ranks all the digests keep between them, and how many each keeps at least.
  static constexpr std::size_t all_named = 1U << 16U;
  static constexpr std::size_t least_named = 16;
  // A step with one child is inside a chain. An anchor has several or is a root, and stays a step of its own.
  static constexpr StepId unreached = 0;
  static constexpr StepId inside = 1;
  static constexpr StepId anchor = 2;

  /// Leaves the new id of each anchor in its mark.
  void keep_marked() {
    anchors_.clear();
    for (auto id = static_cast<StepId>(steps_.size() - 1); id > 0; --id) {
      if (marks_[id] == unreached) continue;
      if (marks_[id] != inside) anchors_.push_back(id);
      ++marks_[steps_[id].parent];
    }
    is_anchor_.assign(steps_.size(), 0);
    is_anchor_[0] = 1;
    marks_[0] = 0;
    kept_steps_.assign(1, steps_[0]);
    for (auto id = anchors_.rbegin(); id != anchors_.rend(); ++id) {
      marks_[*id] = keep(steps_[*id], keep_chain_above(*id));
      is_anchor_[*id] = 1;
    }
    std::swap(steps_, kept_steps_);
    digests_ = std::exchange(kept_digests_, {});
  }

  /// Returns the new id of the step's parent.
  StepId keep_chain_above(StepId id) {
    chain_.clear();
    for (id = steps_[id].parent; is_anchor_[id] == 0; id = steps_[id].parent) chain_.push_back(id);
    StepId parent = marks_[id];
    if (chain_.size() < least_folded) {
      for (auto link = chain_.rbegin(); link != chain_.rend(); ++link) parent = keep(steps_[*link], parent);
      return parent;
    }
    digests_.push_back(fold(std::max(least_named, all_named / anchors_.size())));
    return keep({.link = static_cast<LinkId>(digests_.size() - 1), .kind = PathStep::Kind::digest}, parent);
  }

  StepId keep(PathStep step, StepId parent) {
    step.parent = parent;
    if (step.kind == PathStep::Kind::digest) {
      kept_digests_.push_back(std::move(digests_[step.link]));
      step.link = static_cast<LinkId>(kept_digests_.size() - 1);
    }
    kept_steps_.push_back(step);
    return static_cast<StepId>(kept_steps_.size() - 1);
  }

  /// Of `chain_`, which has the latest step first.
  Digest fold(std::size_t most_named) {
    Digest digest;
    for (auto id = chain_.rbegin(); id != chain_.rend(); ++id) {
      weigh(steps_[*id]);
      if (trail_points_ > 0) add_to_trail(digest, steps_[*id]);
    }
    for (const Digest::Weight& weight : weights_) position(weight.subject, weight.index) = 0;
    if (weights_.size() > most_named) forget_lightest(most_named);
    digest.weights = weights_;
    weights_.clear();
    if (digest.trail.size() > trail_points_) thin(digest);
    return digest;
  }

  /// Were each of many separate paths to name every link and rank that it met, memory would be quadratic.
  void forget_lightest(std::size_t most_named) {
    const auto named = std::partition(weights_.begin(), weights_.end(), [](const Digest::Weight& weight) {
      return weight.subject == Subject::site || weight.subject == Subject::window ||
             weight.subject == Subject::messages;
    });
    if (static_cast<std::size_t>(weights_.end() - named) <= most_named) return;
    const auto last = named + static_cast<std::ptrdiff_t>(most_named);
    std::nth_element(named, last, weights_.end(),
                     [](const auto& left, const auto& right) { return left.amount > right.amount; });
    weights_.erase(last, weights_.end());
  }

  void weigh(const PathStep& step) {
    const auto add_part = [&](Part part, double seconds) __attribute__((always_inline)) {
      add_weight(Subject::site, static_cast<std::uint32_t>(step.site * all_parts.size() + std::size_t(part)), seconds);
    };
    if (step.kind == PathStep::Kind::digest) {
      for (const auto& [subject, index, amount] : digests_[step.link].weights) add_weight(subject, index, amount);
    } else if (step.kind == PathStep::Kind::own) {
      add_part(step.part, step.end - step.begin - step.fixed);
      add_part(Part::overhead, step.fixed);
      if (step.part == Part::compute && step.rank != no_rank)
        add_weight(Subject::rank, step.rank, step.end - step.begin);
    } else {
      add_part(Part::latency, step.fixed);
      add_part(Part::transfer, step.transfer);
      add_part(Part::contention, step.contention());
      add_weight(Subject::messages, 0, 1);
      if (step.kind == PathStep::Kind::windowed_message) add_weight(Subject::window, 0, step.transfer);
      if (step.link == no_link) return;
      add_weight(Subject::link_transfer, step.link, step.transfer);
      add_weight(Subject::link_contention, step.link, step.contention());
    }
  }

  std::uint32_t& position(Subject subject, std::uint32_t index) {
    return positions_[static_cast<std::size_t>(subject) * stride_ + index];
  }

  [[gnu::always_inline]] void add_weight(Subject subject, std::uint32_t index, double amount) {
    if (amount == 0) return;
    std::uint32_t& at = position(subject, index);
    if (at == 0) [[unlikely]] {
      weights_.push_back({subject, index, 0});
      at = static_cast<std::uint32_t>(weights_.size());
    }
    weights_[at - 1].amount += amount;
  }

  void add_to_trail(Digest& digest, const PathStep& step) {
    std::vector<PathPoint>& trail = digest.trail;
    if (step.kind == PathStep::Kind::digest) {
      digest.sampled_every = std::max(digest.sampled_every, digests_[step.link].sampled_every);
      std::vector<PathPoint>& earlier = digests_[step.link].trail;
      if (trail.empty()) return trail.swap(earlier);
      trail.insert(trail.end(), earlier.begin(), earlier.end());
    } else if (step.rank != no_rank) {
      visit(trail, {step.begin, step.rank});
      if (step.kind == PathStep::Kind::own) visit(trail, {step.end, step.rank});
    }
  }

  /// A stay on one rank needs only its two ends.
  static void visit(std::vector<PathPoint>& trail, PathPoint point) {
    const std::size_t size = trail.size();
    if (size >= 2 && trail[size - 1].rank == point.rank && trail[size - 2].rank == point.rank) trail.pop_back();
    trail.push_back(point);
  }

  /// Keeps both ends of every long leg, and a point from each slot of time. Which one varies, or a path that goes round
  /// and round might always be caught on the same rank.
  void thin(Digest& digest) const {
    std::vector<PathPoint>& trail = digest.trail;
    const double slot = (trail.back().time - trail.front().time) * 4 / static_cast<double>(trail_points_);
    std::minstd_rand random;
    std::size_t kept = 1;
    for (std::size_t first = 1, end = 2; first < trail.size(); first = end++) {
      while (end < trail.size() && trail[end].time - trail[first].time <= slot) ++end;
      const bool follows_long_leg = trail[first].time - trail[first - 1].time > slot;
      const bool opens_long_leg = end == trail.size() || trail[end].time - trail[end - 1].time > slot;
      const PathPoint last = trail[end - 1];
      const std::size_t chosen = follows_long_leg ? first : first + random() % (end - first);
      trail[kept++] = trail[chosen];
      if (opens_long_leg && chosen != end - 1) trail[kept++] = last;
    }
    trail.resize(kept);
    digest.sampled_every = slot;
  }

  std::size_t trail_points_;
  std::size_t limit_ = least_limit;
  std::vector<PathStep> steps_;
  std::vector<Digest> digests_;
  // The rest is scratch space, kept to save allocations.
  std::vector<PathStep> kept_steps_;
  std::vector<Digest> kept_digests_;
  std::vector<StepId> marks_;
  std::vector<std::uint8_t> is_anchor_;
  std::vector<StepId> anchors_;
  std::vector<StepId> chain_;
  std::vector<Digest::Weight> weights_;
  std::size_t stride_;
  SparseArray<std::uint32_t> positions_;  // in `weights_`, plus one
};

}  // namespace smpisim::detail
