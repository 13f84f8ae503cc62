// Follows how much of each link and host is in use, looking only at those whose flows have changed.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "smpisim/base/sparse_array.hpp"
#include "smpisim/flow/machine.hpp"

namespace smpisim::detail {

class Utilisation {
 public:
  explicit Utilisation(Machine& machine)
      : machine_{machine}, links_{machine.platform().link_count()}, hosts_{machine.platform().host_count()} {
    machine.network().list_changes(&links_.changed);
    machine.processors().list_changes(&hosts_.changed);
  }

  Utilisation(const Utilisation&) = delete;
  Utilisation& operator=(const Utilisation&) = delete;

  ~Utilisation() {
    machine_.network().list_changes(nullptr);
    machine_.processors().list_changes(nullptr);
  }

  /// Between instants: calls `on_link(id, bytes a second)` and `on_host(id, flops a second)` for each new figure.
  template <class OnLink, class OnHost>
  void report(OnLink on_link, OnHost on_host) {
    const Platform& platform = machine_.platform();
    links_.report(on_link, [&](LinkId link) {
      return machine_.network().utilisation(link) * machine_.network().bandwidth(platform.link_spec(link));
    });
    hosts_.report(on_host, [&](HostId id) {
      const Host host = platform.host(id);
      const double available = ProfileReader{machine_.engine()}.value(host.speed_profile(), 1) * host.cores();
      return machine_.processors().utilisation(id) * machine_.processors().speed(host) * available;
    });
  }

 private:
  struct Resources {
    struct State {
      double used;
      std::uint64_t seen_in;
    };

    explicit Resources(std::size_t count) : states{count} {}

    template <class Visit, class Measure>
    void report(Visit visit, Measure measure) {
      ++round;
      for (const std::uint32_t id : changed) {
        if (std::exchange(states[id].seen_in, round) == round) continue;
        const double used = measure(id);
        if (std::abs(used - states[id].used) > used * 1e-9) visit(id, states[id].used = used);
      }
      changed.clear();
    }

    std::vector<std::uint32_t> changed;
    SparseArray<State> states;
    std::uint64_t round = 0;
  };

  Machine& machine_;
  Resources links_;
  Resources hosts_;
};

}  // namespace smpisim::detail
