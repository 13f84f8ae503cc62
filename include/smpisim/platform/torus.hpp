// A torus of any dimension, with dimension-order routing. The first dimension varies fastest in a host's index.
#pragma once

#include <algorithm>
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
      const auto links_per_host = static_cast<std::uint32_t>(torus.dimensions.size()) * (split_duplex() ? 2 : 1);
      rings_.push_back({Divisor{size}, stride, stride * links_per_host, static_cast<std::uint32_t>(rings_.size())});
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
    std::uint32_t stride;       ///< between the indices of two neighbours
    std::uint32_t link_stride;  ///< between the ids of their cables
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
    const std::uint32_t ahead = std::min(target - source, target - source + size);
    const std::uint32_t steps = std::min(ahead, size - ahead);
    // 0 or 1, used in sums and not in branches, which random traffic would mispredict.
    const auto backward = static_cast<std::uint32_t>(2 * ahead + static_cast<std::uint32_t>(target == 0) > size);

    // Coordinates are kept between 0 and twice the size, scaled to link ids. Unsigned sums let a step be negative.
    const HostId origin = node - source * ring.stride;
    const Hop first = hop(origin * static_cast<std::uint32_t>(rings_.size()) + ring.dimension, Direction{backward});
    const std::uint32_t lap = size * ring.link_stride;
    const std::uint32_t step = (1 - 2 * backward) * ring.link_stride;
    std::uint32_t offset = (source + backward * (size - 1)) * ring.link_stride;
    const auto next_cable = [&] {
      const Hop cable{first.link + std::min(offset, offset - lap), first.spec};
      offset += step;
      return cable;
    };
    if (limited()) {
      Walk walk{*this, route, 2 * std::size_t{steps}};
      for (std::uint32_t i = 0; i < steps; ++i) {
        walk.limiter(origin + ring.size.divide(source + size + (1 - 2 * backward) * i).remainder * ring.stride);
        walk.cross(next_cable());
      }
      return;
    }
    // Writing whole blocks, past the end, costs less than mispredicting the length of the loop.
    constexpr std::uint32_t block = 8;
    Hop* const hops = route.open(steps + block);
    for (Hop* next = hops; next < hops + steps; next += block) {
#pragma GCC unroll 8
      for (std::uint32_t i = 0; i < block; ++i) next[i] = next_cable();
    }
    route.close(hops + steps);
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
