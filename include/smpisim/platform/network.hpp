// What a platform needs from its interconnect: links, and the route between two hosts.
#pragma once

#include <string>

#include "smpisim/platform/extensions.hpp"
#include "smpisim/platform/route.hpp"

namespace smpisim::detail {

/// The part of routing that belongs to one copy of a platform, so that networks stay immutable.
struct RoutingState {
  LinkId loopback = 0;  ///< the implicit one, which comes after the network's own links
  LinkSpec loopback_spec{.bandwidth = 1e10, .latency = 0, .fatpipe = true};
  Attachments caches;

  [[nodiscard]] Hop implicit_loopback() const { return {loopback, &loopback_spec}; }
};

class Network {
 public:
  Network() = default;
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  /// Appends to `route`.
  virtual void route(HostId from, HostId to, Route& route, RoutingState& state) const = 0;

  /// See Platform::loops_through_network.
  [[nodiscard]] virtual bool loops_through_network(HostId host) const = 0;

  [[nodiscard]] virtual LinkId link_count() const = 0;
  [[nodiscard]] virtual std::string link_name(LinkId link) const = 0;
  [[nodiscard]] virtual const LinkSpec& link_spec(LinkId link) const = 0;
};

}  // namespace smpisim::detail
