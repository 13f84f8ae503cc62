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
#include "smpisim/p2p/post_office.hpp"

namespace smpisim::detail {

/// A transfer under way.
struct Flight {
  double begin = 0;
  double latency = 0;
  double at_best = 0;  ///< the seconds that its bytes need at the least bandwidth of the route; -1 if that varies
  double factor = 1;   ///< of the bandwidth, which a quote does not know for a buffer that is sent again
  HostId from = 0;
  HostId to = 0;
  LinkId narrowest = no_link;
  bool is_windowed = false;
  bool reaches_best = false;  ///< whether it surely would need no more than `at_best`, were it alone
};

class LinkLoads {
 public:
  explicit LinkLoads(Machine& machine) : machine_{machine}, loads_{machine.platform().link_count()} {}

  /// Just after the network has started the transfer.
  void begin(const Transfer& transfer, Flight& flight) {
    const Interconnect& network = machine_.network();
    const TransferTerms& terms = network.terms();
    // The bandwidth factor changes a flow's progress, not what it takes from its links.
    const double amount = terms.wire_bytes / terms.bandwidth_factor;
    flight.begin = machine_.now();
    flight.latency = terms.latency;
    flight.at_best = terms.varies ? -1 : amount / std::min(terms.narrowest, terms.window_cap);
    flight.factor = terms.bandwidth_factor;
    flight.from = transfer.send().owner->host().id();
    flight.to = transfer.destination->host().id();
    flight.is_windowed = terms.window_cap < terms.narrowest;
    flight.reaches_best = !terms.varies && is_plain(network);
    for (const Hop& hop : network.route()) {
      const double bandwidth = network.bandwidth(*hop.spec);
      if (bandwidth <= terms.narrowest && flight.narrowest == no_link) flight.narrowest = hop.link;
      if (hop.spec->fatpipe || terms.wire_bytes == 0) continue;
      Load& load = loads_[hop.link];
      if (load.bytes == 0) used_.push_back(hop.link);
      const double seconds = amount / (bandwidth > 0 ? bandwidth : hop.spec->bandwidth);
      load.bytes += terms.wire_bytes;
      load.busy += seconds;
      load.drained_at = std::max(load.drained_at, flight.begin + flight.latency) + seconds;
    }
  }

  /// Fills in the step of a transfer that ends now.
  void end(const Flight& flight, std::size_t bytes, Step& step) {
    const double duration = machine_.now() - flight.begin;
    step.begin = flight.begin;
    step.end = machine_.now();
    step.link = flight.narrowest;
    step.kind = flight.is_windowed ? Step::Kind::windowed_message : Step::Kind::message;
    step.first = std::min(flight.latency, duration);
    step.second = duration - step.first;
    if (is_beyond(step.second, flight.at_best)) find_contention(step, flight, bytes);
  }

  [[nodiscard]] std::vector<TimeProfile::Link> busiest(std::size_t count) {
    const auto last = used_.begin() + static_cast<std::ptrdiff_t>(std::min(count, used_.size()));
    std::partial_sort(used_.begin(), last, used_.end(), [this](LinkId left, LinkId right) {
      return loads_[left].busy != loads_[right].busy ? loads_[left].busy > loads_[right].busy : left < right;
    });
    std::vector<TimeProfile::Link> links;
    for (auto link = used_.begin(); link != last; ++link) {
      links.push_back({*link, machine_.platform().link_name(*link), loads_[*link].bytes, loads_[*link].busy});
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
    return seconds - bound > machine_.precision() / 2 + machine_.now() * 1e-14;
  }

  /// Whether no link is crossed twice and the way back has room for the cross-traffic. It may say no in error.
  static bool is_plain(const Interconnect& network) {
    std::uint64_t seen = 0;
    bool repeats = false;
    const auto cross = [&](const Hop& hop) {
      const std::uint64_t bit = std::uint64_t{1} << (hop.link % 64);
      repeats |= (std::exchange(seen, seen | bit) & bit) != 0;
    };
    for (const Hop& hop : network.route()) cross(hop);
    for (const Hop& hop : network.return_route()) {
      cross(hop);
      if (network.bandwidth(*hop.spec) < network.terms().narrowest * NetworkParameters::cross_traffic_weight)
        return false;
    }
    return !repeats;
  }

  void find_contention(Step& step, const Flight& flight, std::size_t bytes) {
    double alone = flight.at_best;
    if (!flight.reaches_best) {
      const double quoted = machine_.network().quote(flight.from, flight.to, bytes).bandwidth_factor;
      alone = machine_.network().lone_duration(flight.begin + flight.latency) * quoted / flight.factor;
    }
    if (!is_beyond(step.second, alone)) return;
    step.second = alone;
    machine_.platform().route(flight.from, flight.to, route_);
    double latest = 0;
    for (const Hop& hop : route_.hops()) {
      if (loads_[hop.link].drained_at <= latest) continue;
      latest = loads_[hop.link].drained_at;
      step.link = hop.link;
    }
  }

  Machine& machine_;
  SparseArray<Load> loads_;
  std::vector<LinkId> used_;
  Route route_;
};

}  // namespace smpisim::detail
