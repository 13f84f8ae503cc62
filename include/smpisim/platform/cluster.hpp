// What all cluster topologies have in common: alike hosts, alike cables, and optional limiters and loopbacks.
// A topology stores no link. Its ids run through the cables, then the limiters, then the loopbacks.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/linkage.hpp"
#include "smpisim/platform/host_spec.hpp"
#include "smpisim/platform/host_table.hpp"
#include "smpisim/platform/network.hpp"
#include "smpisim/platform/numbering.hpp"
#include "smpisim/platform/platform.hpp"

namespace smpisim {

/// All of a cluster but its shape. Hosts are named prefix + number + suffix.
struct Cluster {
  std::string name = "cluster";
  std::string prefix = "node-";
  std::string suffix{};
  std::string radical{};  ///< the numbers, such as "0-3,8"; empty counts from 0
  HostSpec host{};
  double bandwidth = 25e9;  ///< of one cable, in bytes per second
  double latency = 0.5e-6;  ///< of one cable
  bool split_duplex = true;
  double limiter_bandwidth = 0;                         ///< all that one host or switch can carry; 0 for no limit
  double loopback_bandwidth = shared_memory_bandwidth;  ///< inside a host; 0 sends those messages through the network
  double loopback_latency = shared_memory_latency;
};

namespace detail {

/// What precedes a cluster in its platform. SimGrid's names and fat-tree routes depend on it.
struct ClusterOffsets {
  LinkId links = 0;
  std::uint64_t fat_tree_hosts = 0;
  std::uint64_t fat_tree_cables = 0;
  std::uint64_t dragonfly_cables = 0;
};

/// A product of a topology's parameters, which stops growing once it is beyond every limit.
constexpr std::uint64_t capped_product(std::uint64_t left, std::uint64_t right) {
  constexpr std::uint64_t cap = std::uint64_t{1} << 40;
  return right != 0 && left > cap / right ? cap : left * right;
}

inline std::uint64_t at_least_one(int count, const char* what) {
  if (count < 1) throw_input_error(what, " must be at least 1, not ", count);
  return static_cast<std::uint64_t>(count);
}

/// Routes between the cluster's own host indices, which count from 0.
class ClusterNetwork : public Network {
 public:
  [[nodiscard]] LinkId link_count() const override { return end_ - first_link_; }

  [[nodiscard]] SMPISIM_INLINE std::string link_name(LinkId link) const override;

  [[nodiscard]] const LinkSpec& link_spec(LinkId link) const override {
    if (link >= first_loopback_) return loopback_;
    return link >= first_limiter_ ? limiter_ : cable_spec(cable_of(link));
  }

  [[nodiscard]] bool loops_through_network(HostId /*host*/) const override { return !has_loopback_; }

  [[nodiscard]] LinkId first_link() const { return first_link_; }
  [[nodiscard]] HostId host_count() const { return host_count_; }
  [[nodiscard]] const Numbering& numbers() const { return numbers_; }

  /// Such as "4x4 torus".
  [[nodiscard]] virtual std::string shape() const = 0;

  /// Whether index host_count() stands for a router, at which routes may start and end.
  [[nodiscard]] virtual bool has_router() const { return false; }

  /// Adds this cluster's share to what precedes the next one.
  virtual void advance(ClusterOffsets& offsets) const { offsets.links += link_count(); }

  [[nodiscard, gnu::cold]] SMPISIM_INLINE std::vector<std::string> notes() const;

 protected:
  struct Size {
    std::uint64_t hosts = 0;
    std::uint64_t switches = 0;
    std::uint64_t cables = 0;
  };
  enum Direction : LinkId { up = 0, down = 1 };

  [[gnu::cold]] SMPISIM_INLINE ClusterNetwork(const Cluster& cluster, const Size& size, const ClusterOffsets& offsets);

  [[nodiscard]] virtual std::string cable_name(std::uint32_t cable) const = 0;
  [[nodiscard]] virtual const LinkSpec& cable_spec(std::uint32_t /*cable*/) const { return cable_; }

  /// Nodes are the hosts, then the switches. In names, switches count down from twice the number of hosts.
  [[nodiscard]] std::int64_t node_number(std::uint32_t node) const {
    return node < host_count_ ? std::int64_t{node} : 3 * std::int64_t{host_count_} - 1 - node;
  }
  [[nodiscard]] virtual std::int64_t limiter_number(std::uint32_t node) const { return node_number(node); }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool split_duplex() const { return duplex_ != 0; }
  [[nodiscard]] bool limited() const { return limited_; }
  [[nodiscard]] LinkId end_of_links() const { return end_; }
  [[nodiscard]] std::uint32_t cable_count() const { return cable_of(first_limiter_); }

  [[nodiscard]] Hop hop(std::uint32_t cable, Direction direction, const LinkSpec& spec) const {
    return {first_link_ + (cable << duplex_) + (direction & duplex_), &spec};
  }
  [[nodiscard]] Hop hop(std::uint32_t cable, Direction direction) const { return hop(cable, direction, cable_); }

  /// Appends hops to a route that has been given room for them.
  class Walk {
   public:
    Walk(const ClusterNetwork& network, Route& route, std::size_t most_hops)
        : route_{route}, next_{route.open(most_hops)}, network_{network} {}
    Walk(const Walk&) = delete;
    Walk& operator=(const Walk&) = delete;
    ~Walk() { route_.close(next_); }

    void cross(const Hop& hop) { *next_++ = hop; }
    void cable(std::uint32_t index, Direction way, const LinkSpec& spec) { cross(network_.hop(index, way, spec)); }
    void cable(std::uint32_t index, Direction way) { cross(network_.hop(index, way)); }
    void limiter(std::uint32_t node) {
      if (network_.limited_) cross({network_.first_limiter_ + node, &network_.limiter_});
    }

   private:
    Route& route_;
    Hop* next_;
    const ClusterNetwork& network_;
  };

  /// Appends the host's loopback, if that is the whole route.
  bool loops_back(HostId from, HostId to, Route& route) const {
    if (from != to || !has_loopback_) return false;
    route.append({first_loopback_ + from, &loopback_});
    return true;
  }

 private:
  [[gnu::cold]] SMPISIM_INLINE void number_hosts(const std::string& radical, std::uint64_t hosts);

  [[nodiscard]] std::uint32_t cable_of(LinkId link) const { return (link - first_link_) >> duplex_; }

  std::string name_;
  Numbering numbers_;
  std::uint64_t surplus_ = 0;
  LinkSpec cable_;
  LinkSpec limiter_;
  LinkSpec loopback_;
  LinkId duplex_;  ///< 1 or 0: a shift and a mask
  bool limited_;
  bool has_loopback_;
  HostId host_count_ = 0;
  LinkId first_link_;
  LinkId first_limiter_ = 0;
  LinkId first_loopback_ = 0;
  LinkId end_ = 0;
};

[[gnu::cold]] SMPISIM_INLINE HostGroup hosts_of(const Cluster& cluster, const ClusterNetwork& network);

[[gnu::cold]] SMPISIM_INLINE std::string summarise(const ClusterNetwork& network);

[[gnu::cold]] SMPISIM_INLINE Platform platform_of(const std::shared_ptr<const ClusterNetwork>& network,
                                                  const Cluster& cluster);

}  // namespace detail

/// Flat, Torus, FatTree or Dragonfly.
template <class Shape>
concept Topology = std::derived_from<typename Shape::Network, detail::ClusterNetwork>;

/// A platform that is one cluster. Throws InputError for impossible figures.
template <Topology Shape>
Platform make_platform(const Shape& shape, const Cluster& cluster = {}) {
  return detail::platform_of(std::make_shared<const typename Shape::Network>(shape, cluster, detail::ClusterOffsets{}),
                             cluster);
}

}  // namespace smpisim

#ifndef SMPISIM_PRECOMPILED
#include "smpisim/platform/cluster.ipp"
#endif
