// The definitions of message_cost.hpp.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "smpisim/analysis/message_cost.hpp"
#include "smpisim/io/quantities.hpp"
#include "smpisim/mpi/simulation_base.hpp"
#include "smpisim/p2p/message_layer.hpp"

namespace smpisim {

namespace detail {

class CostItems {
 public:
  CostItems(MessageCost& cost, const World& world, HostId from, HostId to, std::size_t bytes)
      : cost_{cost},
        world_{world},
        layer_{message_layer_of(world)},
        terms_{layer_.machine().network().quote(from, to, bytes)},
        bytes_{bytes},
        is_remote_{from != to} {}

  void add_all() {
    const bool is_detached = layer_.is_detached(bytes_, SendMode::standard);
    add_protocol(is_detached);
    add("send overhead", is_detached ? layer_.endpoint(0).send_overhead(bytes_) : 0, "smpi/os");
    if (world_.config().network.model == NetworkModel::constant) {
      add("constant time", terms_.latency, "the Constant model, whatever the size; smpi/lat-factor");
    } else {
      add_route();
      add_latency();
      if (terms_.narrowest < infinity) add_transfer();
    }
    add("receive overhead", is_detached ? layer_.endpoint(1).receive_overhead(bytes_) : 0, "smpi/or");
  }

  /// Puts down to a cause what the simulation took beyond the items.
  static void add_rest(MessageCost& cost, bool varies) {
    double rest = cost.seconds;
    for (const MessageCost::Item& item : cost.items) rest -= item.seconds;
    if (std::abs(rest) <= cost.seconds * 1e-12) return;
    cost.items.push_back(varies ? MessageCost::Item{"profiles", rest, "the links' figures change while it travels"}
                                : MessageCost::Item{"precision", rest, "no delay is shorter than surf/precision"});
  }

  [[nodiscard]] bool varies() const { return varies_; }

 private:
  void add(std::string name, double seconds, std::string reason, bool always = false) {
    if (always || seconds != 0) cost_.items.push_back({std::move(name), seconds, std::move(reason)});
  }

  void add_protocol(bool is_detached) {
    const ProtocolConfig& protocol = world_.config().protocol;
    cost_.protocol =
        bytes_ < protocol.eager_below
            ? fmt::format("eager, below {} bytes (smpi/async-small-thresh): it leaves at once", protocol.eager_below)
            : fmt::format("{} {} bytes (smpi/send-is-detached-thresh): it leaves once the receive is posted",
                          is_detached ? "detached, below" : "rendezvous, from", protocol.detached_below);
  }

  void add_route() {
    varies_ = terms_.varies;
    for (const Hop& hop : world_.network().path().route) {
      varies_ |= hop.spec->latency_profile != nullptr;
      cost_.route.push_back(fmt::format("{}: {}, {}{}", world_.platform().link_name(hop.link),
                                        rate_text(world_.network().bandwidth(*hop.spec)),
                                        duration_text(hop.spec->latency), hop.spec->fatpipe ? ", not shared" : ""));
    }
  }

  void add_latency() {
    add("latency", terms_.route_latency, "the sum along the route", true);
    add("latency factor", terms_.route_latency * (terms_.latency_factor - 1),
        fmt::format("x {} for {} bytes; smpi/lat-factor", terms_.latency_factor, terms_.wire_bytes));
    add("added latency", is_remote_ ? world_.config().network.added_latency : 0, "a what-if");
  }

  /// Each correction is what it adds to the ones before it.
  void add_transfer() {
    const double wire = terms_.wire_bytes;
    const double factor = terms_.bandwidth_factor;
    const double share = world_.network().lone_rate(world_.network().path()) / factor;
    if (share <= 0) return;  // a profile has the route down for now
    const double windowed = std::min(terms_.narrowest, terms_.window_cap);
    const auto payload = static_cast<double>(bytes_);
    add("payload", payload / terms_.narrowest,
        fmt::format("{} at {}, the least bandwidth on the route", count_text(bytes_, "byte"),
                    rate_text(terms_.narrowest)),
        true);
    add("envelope", (wire - payload) / terms_.narrowest,
        fmt::format("{} more bytes with each message", wire - payload));
    add("TCP window", wire / windowed - wire / terms_.narrowest,
        fmt::format("at most {}, the window over twice the latency; network/TCP-gamma", rate_text(windowed)));
    const bool is_crossed = world_.network().parameters().cross_traffic;
    add(is_crossed ? "cross-traffic" : "repeated link",
        share < windowed * (1 - 1e-12) ? wire / share - wire / windowed : 0,
        fmt::format("{} is left, as {}", rate_text(share),
                    is_crossed ? "5% of the rate also loads the way back; network/crosstraffic"
                               : "the route crosses one link more than once"));
    add("bandwidth factor", wire / share / factor - wire / share,
        fmt::format("rate x {} for {} bytes; smpi/bw-factor", factor, wire));
  }

  MessageCost& cost_;
  const World& world_;
  MessageLayer& layer_;
  TransferTerms terms_;
  std::size_t bytes_;
  bool is_remote_;
  bool varies_ = false;
};

inline Task<> one_message(Rank& self, std::size_t bytes) {
  if (self.id() == 0) {
    co_await self.world().send(phantom<std::byte>(bytes), 1);
  } else {
    co_await self.world().recv(phantom<std::byte>(bytes), 0);
  }
}

}  // namespace detail

MessageCost cost_of_message(Platform platform, Config config, HostId from, HostId to, std::size_t bytes) {
  config.costs.init = 0;
  config.finalization_barrier = false;
  config.algorithms.clear();
  config.compute = declared();
  SimulationBase simulation{std::move(platform), std::move(config)};
  const std::vector<HostId> hosts{from, to};
  simulation.launch(2, [bytes](Rank& self) { return detail::one_message(self, bytes); }, hosts);
  MessageCost cost;
  detail::CostItems items{cost, simulation.world(), from, to, bytes};
  items.add_all();
  const Report report = simulation.run();
  cost.sender_seconds = report.finish_times[0];
  cost.seconds = report.finish_times[1];
  detail::CostItems::add_rest(cost, items.varies());
  return cost;
}

std::string message_cost_text(const MessageCost& cost) {
  std::string text;
  auto out = std::back_inserter(text);
  for (const MessageCost::Item& item : cost.items) {
    fmt::format_to(out, "  {:<17}{:>10}  {}\n", item.name, duration_text(item.seconds), item.reason);
  }
  fmt::format_to(out, "  {:<17}{:>10}  until the receive returns; the send returns {}\n\nProtocol: {}\n", "total",
                 duration_text(cost.seconds),
                 cost.sender_seconds > 0 ? "after " + duration_text(cost.sender_seconds) : "at once", cost.protocol);
  if (!cost.route.empty()) fmt::format_to(out, "Route:\n  {}\n", fmt::join(cost.route, "\n  "));
  return text;
}

}  // namespace smpisim
