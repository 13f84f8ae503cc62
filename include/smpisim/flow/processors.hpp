// The hosts' CPUs. A computation uses at most one core, and those of one host share its cores max-min fashion.
#pragma once

#include <vector>

#include "smpisim/flow/sharing.hpp"
#include "smpisim/flow/varying_flows.hpp"
#include "smpisim/platform/platform.hpp"

namespace smpisim {

class Processors {
 public:
  Processors(Engine& engine, const Platform& platform, double speed_scale)
      : engine_{engine},
        speed_scale_{speed_scale},
        sharing_{engine, platform.host_count(),
                 [this, &platform](HostId id) { return speed(platform.host(id)) * platform.host(id).cores(); }},
        varying_{engine, sharing_} {}

  /// The flop/s of one core, with any what-if but before any profile.
  [[nodiscard]] double speed(const Host& host) const { return host.speed() * speed_scale_; }

  /// Computes `flops` on at most `core_fraction` of a core, then fires `on_done`.
  void start(const Host& host, double flops, double core_fraction, Callback& on_done) {
    if (host.speed_profile() != nullptr) [[unlikely]] {
      return start_varying(host, flops, core_fraction, on_done);
    }
    sharing_.start(make_flow(host.id(), flops, core_fraction * speed(host)), 0, on_done);
  }

  /// The fraction of all the host's cores that is in use. Exact between instants; O(its computations).
  [[nodiscard]] double utilisation(HostId host) const { return sharing_.utilisation(host); }

  /// From now on, appends to `hosts` each one whose utilisation may have changed.
  void list_changes(std::vector<HostId>* hosts) { sharing_.list_changes(hosts); }

 private:
  Flow& make_flow(HostId host, double flops, double cap) {
    Flow& flow = sharing_.create({.amount = flops, .cap = cap, .rate_per_level = 1}, 1);
    Sharing::set_use(flow, 0, host);
    return flow;
  }

  [[gnu::cold]] void start_varying(const Host& host, double flops, double core_fraction, Callback& on_done) {
    auto plan = [this, host, core_fraction](double amount) -> detail::VaryingFlows::Stretch {
      detail::ProfileReader profiles{engine_};
      const double core_speed = speed(host) * profiles.value(host.speed_profile(), 1);
      sharing_.set_capacity(host.id(), core_speed * host.cores());
      return {make_flow(host.id(), amount, core_fraction * core_speed), profiles.next_change()};
    };
    varying_.start(flops, 0, plan, on_done);
  }

  Engine& engine_;
  double speed_scale_;
  Sharing sharing_;
  detail::VaryingFlows varying_;
};

}  // namespace smpisim
