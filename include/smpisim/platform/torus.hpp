// A torus of any dimension, with dimension-order routing. The first dimension varies fastest in a host's index.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/platform/cluster.hpp"
#include "smpisim/platform/divisor.hpp"

namespace smpisim {

namespace detail {
class TorusNetwork;
}

struct Torus {
  using Network = detail::TorusNetwork;
  static constexpr std::size_t max_dimensions = 32;

  std::vector<int> dimensions{};
};

namespace detail {

/// Each host owns one cable in each dimension, to its next neighbour; crossing it towards that neighbour is UP.
class TorusNetwork final : public ClusterNetwork {
 public:
  TorusNetwork(const Torus& torus, const Cluster& cluster, const ClusterOffsets& offsets)
      : ClusterNetwork{cluster, size_of(torus), offsets} {
    std::uint32_t stride = 1;
    for (const int size : torus.dimensions) {
      rings_.push_back({Divisor{size}, stride, stride * static_cast<std::uint32_t>(torus.dimensions.size()),
                        static_cast<std::uint32_t>(rings_.size())});
      stride *= static_cast<std::uint32_t>(size);
    }
  }

  void route(HostId from, HostId to, Route& route, RoutingState& state) const override {
    if (loops_back(from, to, route)) return;
    if (from == to && !limited()) return route.append(state.implicit_loopback());
    HostId node = from;
    std::uint32_t source_rest = from;
    std::uint32_t target_rest = to;
    for (const Ring* ring = rings_.data(); source_rest != target_rest; ++ring) {
      const Divisor::Result source = ring->size.divide(source_rest);
      const Divisor::Result target = ring->size.divide(target_rest);
      if (source.remainder != target.remainder) {
        go_round(*ring, node, source.remainder, target.remainder, route);
        node += (target.remainder - source.remainder) * ring->stride;
      }
      source_rest = source.quotient;
      target_rest = target.quotient;
    }
    if (limited()) Walk{*this, route, 1}.limiter(to);
  }

  [[nodiscard]] bool loops_through_network(HostId host) const override {
    return limited() && ClusterNetwork::loops_through_network(host);
  }

  [[nodiscard]] std::string shape() const override {
    std::string sizes;
    for (const Ring& ring : rings_) sizes += concat(sizes.empty() ? "" : "x", ring.size.value());
    return sizes + " torus";
  }

 private:
  struct Ring {
    Divisor size;
    std::uint32_t stride;        ///< between the indices of two neighbours
    std::uint32_t cable_stride;  ///< between their cables
    std::uint32_t dimension;
  };

  static Size size_of(const Torus& torus) {
    if (torus.dimensions.empty() || torus.dimensions.size() > Torus::max_dimensions) {
      throw_input_error("a torus has 1 to ", Torus::max_dimensions, " dimensions, not ", torus.dimensions.size());
    }
    std::uint64_t hosts = 1;
    for (const int size : torus.dimensions) hosts = capped_product(hosts, at_least_one(size, "a torus's dimension"));
    return {.hosts = hosts, .switches = 0, .cables = hosts * torus.dimensions.size()};
  }

  /// Moves `node` from coordinate `source` to `target`, the shorter way. Half-way round counts as forward, except
  /// from the middle to 0: SimGrid's tie-break.
  void go_round(const Ring& ring, HostId node, std::uint32_t source, std::uint32_t target, Route& route) const {
    const std::uint32_t size = ring.size.value();
    const std::uint32_t half = size / 2;
    const std::uint32_t ahead = target - source + (target < source ? size : 0);
    const bool forward = ahead <= half && (target > source || source > half);
    const std::uint32_t steps = forward ? ahead : size - ahead;

    // Unsigned sums wrap round, so both directions are one loop with no branch to mispredict.
    const std::uint32_t step = forward ? 1 : size - 1;
    const Direction direction = forward ? up : down;
    const HostId origin = node - source * ring.stride;
    const std::uint32_t first_cable = origin * static_cast<std::uint32_t>(rings_.size()) + ring.dimension;
    const std::uint32_t stride = ring.stride;
    const std::uint32_t cable_stride = ring.cable_stride;
    Walk walk{*this, route, 2 * std::size_t{steps}};
    std::uint32_t here = source;
    for (std::uint32_t i = 0; i < steps; ++i) {
      const std::uint32_t next = here + step >= size ? here + step - size : here + step;
      walk.limiter(origin + here * stride);
      walk.cable(first_cable + (forward ? here : next) * cable_stride, direction);
      here = next;
    }
  }

  [[nodiscard]] std::string cable_name(std::uint32_t cable) const override {
    const std::size_t owner = cable / rings_.size();
    const Ring& ring = rings_[cable % rings_.size()];
    const std::size_t last = ring.size.value() - 1;
    const bool wraps = owner / ring.stride % ring.size.value() == last;
    return concat(name(), "_link_from_", owner, "_to_", wraps ? owner - last * ring.stride : owner + ring.stride);
  }

  std::vector<Ring> rings_;
};

}  // namespace detail
}  // namespace smpisim
