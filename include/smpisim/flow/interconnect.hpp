// The flow-level network. A transfer waits out its route's latency, then shares the links with all others.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "smpisim/config/network_config.hpp"
#include "smpisim/flow/sharing.hpp"
#include "smpisim/flow/transfer_path.hpp"
#include "smpisim/flow/varying_flows.hpp"
#include "smpisim/platform/platform.hpp"

namespace smpisim {

class Interconnect {
 public:
  Interconnect(Engine& engine, const Platform& platform, const NetworkConfig& config)
      : engine_{engine},
        platform_{platform},
        is_constant_{config.model == NetworkModel::constant},
        follows_links_{config.follows_links},
        envelope_bytes_{config.envelope_bytes},
        bandwidth_scale_{config.bandwidth_scale},
        latency_scale_{config.latency_scale},
        added_latency_{config.added_latency},
        parameters_{config},
        sharing_{engine, platform.link_count(), [this](LinkId link) { return bandwidth(platform_.link_spec(link)); }},
        varying_{engine, sharing_} {}

  /// Carries `bytes` of payload, then fires `on_done`.
  void start(HostId from, HostId to, std::size_t bytes, Callback& on_done) {
    const TransferTerms& terms = quote(from, to, bytes);
    if (terms.varies) [[unlikely]] {
      return start_varying(from, to, on_done);
    }
    sharing_.start(make_flow(terms.wire_bytes), terms.latency, on_done);
  }

  /// The same, with this one transfer's bandwidth factor multiplied by `speed_up`.
  [[gnu::noinline]] void start_faster(HostId from, HostId to, std::size_t bytes, Callback& on_done, double speed_up) {
    set_size(bytes + envelope_bytes_);
    terms_.bandwidth_factor *= speed_up;
    start(from, to, bytes, on_done);
    sized_for_ = unsized;
  }

  /// Works out the terms of a transfer that would start now. They and the routes stay until the next quote or start.
  const TransferTerms& quote(HostId from, HostId to, std::size_t bytes) {
    set_size(bytes + envelope_bytes_);
    if (is_constant_) {
      terms_.latency = terms_.latency_factor * latency_scale_;
    } else {
      find_routes(from, to);
      sum_route();
    }
    if (from != to) terms_.latency += added_latency_;
    return terms_;
  }

  /// Of the latest quote or start.
  [[nodiscard]] TransferPath path() const { return {terms_, forward_.hops(), backward_.hops()}; }

  /// The bytes a second at which a transfer would advance with the network to itself.
  [[nodiscard]] double lone_rate(const TransferPath& path) const {
    detail::ProfileReader profiles{engine_};
    return lone_rate(path, profiles);
  }

  /// The seconds that its bytes would need from `date` on, with the network to themselves.
  [[nodiscard]] double lone_duration(const TransferPath& path, double date) const {
    double left = path.terms.wire_bytes;
    for (double at = date; left > 0;) {
      detail::ProfileReader profiles{at + engine_.precision()};
      const double rate = lone_rate(path, profiles);
      if (left / rate <= profiles.next_change() - at) return at - date + left / rate;
      left -= rate * (profiles.next_change() - at);
      at = profiles.next_change();
    }
    return 0;
  }

  /// A link's bytes a second at present, with any profile and what-if.
  [[nodiscard]] double bandwidth(const LinkSpec& link) const {
    return detail::ProfileReader{engine_}.value(link.bandwidth_profile, link.bandwidth) * bandwidth_scale_;
  }

  /// The fraction of a shared link that is in use, cross-traffic included. Exact between instants; O(its flows).
  [[nodiscard]] double utilisation(LinkId link) const { return sharing_.utilisation(link); }

  /// From now on, appends to `links` each one whose utilisation may have changed.
  void list_changes(std::vector<LinkId>* links) { sharing_.list_changes(links); }

  [[nodiscard]] const NetworkParameters& parameters() const { return parameters_; }

  /// A hint that most links will carry traffic.
  void expect_dense_use() { sharing_.expect_dense_use(); }

 private:
  static constexpr double cross_weight = NetworkParameters::cross_traffic_weight;

  [[nodiscard]] double lone_rate(const TransferPath& path, detail::ProfileReader& profiles) const {
    double share = std::min(follows_links_ ? infinity : path.terms.narrowest, path.terms.window_cap);
    for (const std::span<const Hop> route : {path.route, path.return_route}) {
      for (const Hop& hop : route) {
        const double width = profiles.value(hop.spec->bandwidth_profile, hop.spec->bandwidth) * bandwidth_scale_;
        share = std::min(share, width / total_weight(hop, path.route, path.return_route));
      }
    }
    return share * path.terms.bandwidth_factor;
  }

  void set_size(std::size_t wire_bytes) {
    if (wire_bytes == sized_for_) return;
    sized_for_ = wire_bytes;
    terms_.wire_bytes = static_cast<double>(wire_bytes);
    terms_.latency_factor = parameters_.latency_factor.factor(wire_bytes);
    terms_.bandwidth_factor = parameters_.bandwidth_factor.factor(wire_bytes);
  }

  void find_routes(HostId from, HostId to) {
    platform_.route(from, to, forward_);
    if (parameters_.cross_traffic) platform_.route(to, from, backward_);
  }

  static bool is_plain(const LinkSpec& link) {
    return !link.fatpipe && link.bandwidth_profile == nullptr && link.latency_profile == nullptr;
  }

  /// The figures of one link as they are now, and what a route needs to know of them.
  struct LinkTerms {
    const LinkSpec* spec = nullptr;
    double bandwidth = 0;
    double latency = 0;
    double slowness = 0;  ///< its part of the penalty
  };

  [[gnu::noinline]] LinkTerms read_link(const LinkSpec& link) {
    // A link that is down at the start must not cap the transfer at nothing for good.
    const double width = bandwidth(link) > 0 ? bandwidth(link) : link.bandwidth * bandwidth_scale_;
    if (!is_plain(link)) {
      has_fatpipe_ |= link.fatpipe;
      terms_.varies |= link.bandwidth_profile != nullptr;
    }
    return {is_plain(link) ? &link : nullptr, width,
            detail::ProfileReader{engine_}.value(link.latency_profile, link.latency), parameters_.weight_s / width};
  }

  /// Most links of a platform share one spec, so the terms of the last few plain ones are kept.
  const LinkTerms& terms_of(const LinkSpec& link) {
    LinkTerms& kept = link_terms_[reinterpret_cast<std::uintptr_t>(&link) / sizeof(LinkSpec) % link_terms_.size()];
    if (kept.spec != &link) [[unlikely]] {
      kept = read_link(link);
    }
    return kept;
  }

  void sum_route() {
    double latency = forward_.extra_latency;
    double narrowest = infinity;
    double slowness = 0;
    has_fatpipe_ = terms_.varies = false;
    for (const Hop& hop : forward_.hops()) {
      const LinkTerms& link = terms_of(*hop.spec);
      latency += link.latency;
      narrowest = std::min(narrowest, link.bandwidth);
      slowness += link.slowness;
    }
    for (const Hop& hop : backward_.hops()) {
      if (!is_plain(*hop.spec)) [[unlikely]] {
        read_link(*hop.spec);
      }
    }
    latency *= latency_scale_;
    terms_.route_latency = latency;
    terms_.latency = latency * terms_.latency_factor;
    terms_.narrowest = narrowest;
    terms_.window_cap = latency > 0 && parameters_.tcp_gamma > 0 ? parameters_.tcp_gamma / (2 * latency) : infinity;
    terms_.penalty = terms_.latency > 0 ? latency + slowness : 1;
  }

  static double total_weight(const Hop& hop, std::span<const Hop> forward, std::span<const Hop> backward) {
    const auto count = [&](std::span<const Hop> route) {
      double times = 0;
      for (const Hop& other : route) times += other.link == hop.link ? 1 : 0;
      return times;
    };
    const double out = count(forward);
    const double back = cross_weight * count(backward);
    return hop.spec->fatpipe ? std::max(out, back) : out + back;
  }

  /// A fat pipe limits each flow on its own, so it is part of the cap and no shared resource.
  [[gnu::noinline]] std::size_t fold_fatpipes(double& cap) const {
    std::size_t count = 0;
    for (const Route* route : {&forward_, &backward_}) {
      for (const Hop& hop : route->hops()) {
        if (!hop.spec->fatpipe) continue;
        cap = std::min(cap, bandwidth(*hop.spec) / total_weight(hop, forward_.hops(), backward_.hops()));
        ++count;
      }
    }
    return count;
  }

  Flow& make_flow(double amount) {
    double cap = std::min(terms_.narrowest, terms_.window_cap);
    const std::size_t shared =
        forward_.hops().size() + backward_.hops().size() - (has_fatpipe_ ? fold_fatpipes(cap) : 0);
    const double share_per_level = 1 / terms_.penalty;
    Flow& flow = sharing_.create({amount, cap * terms_.penalty, share_per_level * terms_.bandwidth_factor,
                                  share_per_level, share_per_level * cross_weight},
                                 shared);
    std::uint32_t index = 0;
    for (const Hop& hop : forward_.hops()) {
      if (!hop.spec->fatpipe) Sharing::set_use(flow, index++, hop.link);
    }
    for (const Hop& hop : backward_.hops()) {
      if (!hop.spec->fatpipe) Sharing::set_use(flow, index++, hop.link, true);
    }

    return flow;
  }

  [[gnu::cold]] void start_varying(HostId from, HostId to, Callback& on_done) {
    auto plan = [this, from, to, at_start = terms_](double amount) -> detail::VaryingFlows::Stretch {
      find_routes(from, to);
      sum_route();
      const double narrowest = terms_.narrowest;
      terms_ = at_start;
      if (follows_links_) terms_.narrowest = narrowest;
      sized_for_ = unsized;
      detail::ProfileReader profiles{engine_};
      for (const Route* route : {&forward_, &backward_}) {
        for (const Hop& hop : route->hops()) {
          const double width = profiles.value(hop.spec->bandwidth_profile, hop.spec->bandwidth) * bandwidth_scale_;
          if (!hop.spec->fatpipe) sharing_.set_capacity(hop.link, width);
        }
      }
      return {make_flow(amount), profiles.next_change()};
    };
    varying_.start(terms_.wire_bytes, terms_.latency, plan, on_done);
  }

  static constexpr std::size_t unsized = SIZE_MAX;

  Engine& engine_;
  const Platform& platform_;
  bool is_constant_;
  bool follows_links_;
  std::size_t envelope_bytes_;
  double bandwidth_scale_;
  double latency_scale_;
  double added_latency_;
  std::size_t sized_for_ = unsized;
  TransferTerms terms_;
  bool has_fatpipe_ = false;
  std::array<LinkTerms, 8> link_terms_{};
  Route forward_;
  Route backward_;

  NetworkParameters parameters_;
  Sharing sharing_;
  detail::VaryingFlows varying_;
};

}  // namespace smpisim
