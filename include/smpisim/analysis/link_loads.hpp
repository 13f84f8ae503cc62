// Adds up what each link carries, and splits the time of a transfer into latency, transfer and contention.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "smpisim/analysis/explanation.hpp"
#include "smpisim/analysis/path_history.hpp"
#include "smpisim/base/sparse_array.hpp"
#include "smpisim/call/transfer.hpp"
#include "smpisim/flow/interconnect.hpp"
#include "smpisim/mpi/world.hpp"

namespace smpisim::detail {

/// A transfer under way.
struct Flight {
  double begin = 0;

  double at_best = 0;  ///< the seconds that its bytes need at the least bandwidth of the route; -1 if that varies

  LinkId narrowest = no_link;

  bool reaches_best = false;  ///< whether it surely would need no more than `at_best`, were it alone
};

class LinkLoads {
 public:
  explicit LinkLoads(const World& world)
      : world_{world}, network_{world.network()}, loads_{world.platform().link_count()} {}

  /// Just after the network has started the transfer.
  void begin(const TransferPath& path, Flight& flight) {
    const TransferTerms& terms = path.terms;
    // The bandwidth factor changes a flow's progress, not what it takes from its links.
    const double amount = terms.wire_bytes / terms.bandwidth_factor;
    flight.begin = world_.now();

    flight.at_best = terms.varies ? -1 : amount / std::min(terms.narrowest, terms.window_cap);

    flight.reaches_best = !terms.varies && is_plain(path);
    for (const Hop& hop : path.route) {
      const double bandwidth = network_.bandwidth(*hop.spec);
      if (bandwidth <= terms.narrowest && flight.narrowest == no_link) flight.narrowest = hop.link;
      if (hop.spec->fatpipe || terms.wire_bytes == 0) continue;
      Load& load = loads_[hop.link];
      if (load.bytes == 0) used_.push_back(hop.link);
      const double seconds = amount / (bandwidth > 0 ? bandwidth : hop.spec->bandwidth);
      load.bytes += terms.wire_bytes;
      load.busy += seconds;
      load.drained_at = std::max(load.drained_at, flight.begin + terms.latency) + seconds;
    }
  }

  /// Fills in the step of a transfer that ends now.
  void end(const TransferPath& path, const Flight& flight, PathStep& step) {
    const double duration = world_.now() - flight.begin;
    step.begin = flight.begin;
    step.end = world_.now();
    step.link = flight.narrowest;
    step.kind =
        path.terms.window_cap < path.terms.narrowest ? PathStep::Kind::windowed_message : PathStep::Kind::message;
    step.fixed = std::min(path.terms.latency, duration);
    step.transfer = duration - step.fixed;
    if (is_beyond(step.transfer, flight.at_best)) find_contention(step, path, flight);
  }

  [[nodiscard]] std::vector<TimeProfile::Link> busiest(std::size_t count) {
    const auto last = used_.begin() + static_cast<std::ptrdiff_t>(std::min(count, used_.size()));
    std::partial_sort(used_.begin(), last, used_.end(), [this](LinkId left, LinkId right) {
      return loads_[left].busy != loads_[right].busy ? loads_[left].busy > loads_[right].busy : left < right;
    });
    std::vector<TimeProfile::Link> links;
    for (auto link = used_.begin(); link != last; ++link) {
      links.push_back({*link, world_.platform().link_name(*link), loads_[*link].bytes, loads_[*link].busy});
    }
    return links;
  }

 private:
  struct Load {
    double bytes;
    double busy;
    double drained_at;  ///< when the link would be through with all that it was given, were it the only limit
  };

  [[nodiscard]] bool is_beyond(double seconds, double bound) const {
    return seconds - bound > world_.config().precision / 2 + world_.now() * 1e-14;
  }

  /// Whether no link is crossed twice and the way back has room for the cross-traffic. It may say no in error.
  [[nodiscard]] bool is_plain(const TransferPath& path) const {
    std::uint64_t seen = 0;
    bool repeats = false;
    const auto cross = [&](const Hop& hop) {
      const std::uint64_t bit = std::uint64_t{1} << (hop.link % 64);
      repeats |= (std::exchange(seen, seen | bit) & bit) != 0;
    };
    for (const Hop& hop : path.route) cross(hop);
    for (const Hop& hop : path.return_route) {
      cross(hop);
      if (network_.bandwidth(*hop.spec) < path.terms.narrowest * NetworkParameters::cross_traffic_weight) return false;
    }
    return !repeats;
  }

  void find_contention(PathStep& step, const TransferPath& path, const Flight& flight) {
    const double alone =
        flight.reaches_best ? flight.at_best : network_.lone_duration(path, flight.begin + path.terms.latency);
    if (!is_beyond(step.transfer, alone)) return;
    step.transfer = alone;

    double latest = 0;
    for (const Hop& hop : path.route) {
      if (loads_[hop.link].drained_at <= latest) continue;
      latest = loads_[hop.link].drained_at;
      step.link = hop.link;
    }
  }

  const World& world_;
  const Interconnect& network_;
  SparseArray<Load> loads_;
  std::vector<LinkId> used_;
};

}  // namespace smpisim::detail
