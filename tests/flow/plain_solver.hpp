// The oracle for the solver: progressive filling of the whole system at every event, with no cleverness at all.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace plain {

struct Flow {
  double start;
  double amount;
  double cap;                                        // on its share
  double penalty;                                    // its share is level / penalty
  std::vector<std::pair<std::size_t, double>> uses;  // a resource, and the weight on it
};

inline std::vector<double> max_min_shares(const std::vector<double>& capacities,
                                          const std::vector<const Flow*>& flows) {
  std::vector<double> shares(flows.size(), -1);
  for (std::size_t left = flows.size(); left > 0;) {
    std::vector<double> spare = capacities;
    std::vector<double> slope(capacities.size());
    for (std::size_t f = 0; f < flows.size(); ++f) {
      for (const auto& [resource, weight] : flows[f]->uses) {
        if (shares[f] < 0) {
          slope[resource] += weight / flows[f]->penalty;
        } else {
          spare[resource] -= weight * shares[f];
        }
      }
    }
    std::vector<double> limits(flows.size(), std::numeric_limits<double>::infinity());
    for (std::size_t f = 0; f < flows.size(); ++f) {
      if (shares[f] >= 0) continue;
      limits[f] = flows[f]->cap * flows[f]->penalty;
      for (const auto& use : flows[f]->uses) limits[f] = std::min(limits[f], spare[use.first] / slope[use.first]);
    }
    const double level = *std::min_element(limits.begin(), limits.end());
    for (std::size_t f = 0; f < flows.size(); ++f) {
      if (limits[f] > level) continue;
      shares[f] = level / flows[f]->penalty;
      --left;
    }
  }
  return shares;
}

inline std::vector<double> finish_times(const std::vector<double>& capacities, std::vector<Flow> flows) {
  std::vector<double> finish(flows.size(), -1);
  for (double now = 0; std::count(finish.begin(), finish.end(), -1) > 0;) {
    std::vector<std::size_t> indices;
    std::vector<const Flow*> active;
    double next = std::numeric_limits<double>::infinity();
    for (std::size_t f = 0; f < flows.size(); ++f) {
      if (flows[f].start > now) {
        next = std::min(next, flows[f].start);
      } else if (finish[f] < 0) {
        indices.push_back(f);
        active.push_back(&flows[f]);
      }
    }
    const std::vector<double> shares = max_min_shares(capacities, active);
    for (std::size_t a = 0; a < active.size(); ++a) next = std::min(next, now + active[a]->amount / shares[a]);
    for (std::size_t a = 0; a < active.size(); ++a) {
      if (now + active[a]->amount / shares[a] <= next) finish[indices[a]] = next;
      flows[indices[a]].amount = std::max(active[a]->amount - shares[a] * (next - now), 0.0);
    }
    now = next;
  }
  return finish;
}

}  // namespace plain
