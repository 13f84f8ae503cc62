// The definitions of cluster.hpp.
#pragma once

#include "smpisim/platform/cluster.hpp"
#include "smpisim/platform/names.hpp"

namespace smpisim::detail {

std::string ClusterNetwork::link_name(LinkId link) const {
  if (link >= first_loopback_) return concat(name_, "_link_", numbers_[link - first_loopback_], "_loopback");
  if (link >= first_limiter_) return concat(name_, "_link_", limiter_number(link - first_limiter_), "_limiter");
  std::string name = cable_name(cable_of(link));
  if (duplex_ != 0) name += ((link - first_link_) & 1U) == 0 ? "_UP" : "_DOWN";
  return name;
}

std::vector<std::string> ClusterNetwork::notes() const {
  if (surplus_ == 0) return {};
  return {concat("the radical of cluster '", name_, "' lists ", host_count_ + surplus_, " hosts, but its ", shape(),
                 " holds ", host_count_, ": the last ", surplus_, " are left out")};
}

ClusterNetwork::ClusterNetwork(const Cluster& cluster, const Size& size, const ClusterOffsets& offsets)
    : name_{cluster.name},
      cable_{.bandwidth = cluster.bandwidth, .latency = cluster.latency},
      limiter_{.bandwidth = cluster.limiter_bandwidth},
      loopback_{.bandwidth = cluster.loopback_bandwidth, .latency = cluster.loopback_latency, .fatpipe = true},
      duplex_{cluster.split_duplex ? 1U : 0U},
      limited_{cluster.limiter_bandwidth > 0},
      has_loopback_{cluster.loopback_bandwidth > 0},
      first_link_{offsets.links} {
  require_positive(cluster.bandwidth, "a link's bandwidth");
  require_not_negative(cluster.latency, "a link's latency");
  require_not_negative(cluster.limiter_bandwidth, "a limiter's bandwidth");
  require_not_negative(cluster.loopback_bandwidth, "a loopback's bandwidth");
  require_not_negative(cluster.loopback_latency, "a loopback's latency");
  number_hosts(cluster.radical, size.hosts);

  const std::uint64_t first_limiter = first_link_ + (size.cables << duplex_);
  const std::uint64_t first_loopback = first_limiter + (limited_ ? size.hosts + size.switches : 0);
  const std::uint64_t end = first_loopback + (has_loopback_ ? size.hosts : 0);
  if (end > max_links) throw_input_error("a platform holds at most ", max_links, " links");
  first_limiter_ = static_cast<LinkId>(first_limiter);
  first_loopback_ = static_cast<LinkId>(first_loopback);
  end_ = static_cast<LinkId>(end);
}

void ClusterNetwork::number_hosts(const std::string& radical, std::uint64_t hosts) {
  if (hosts > max_hosts) throw_input_error("a platform holds at most ", max_hosts, " hosts");
  numbers_ = radical.empty() ? Numbering{hosts} : Numbering{radical};
  if (numbers_.size() < hosts) {
    throw_input_error("the topology holds ", hosts, " hosts, but the radical lists only ", numbers_.size());
  }
  surplus_ = numbers_.size() - hosts;
  numbers_.truncate(hosts);
  host_count_ = static_cast<HostId>(hosts);
}

HostGroup hosts_of(const Cluster& cluster, const ClusterNetwork& network) {
  return {.spec = cluster.host, .prefix = cluster.prefix, .suffix = cluster.suffix, .numbers = network.numbers()};
}

std::string summarise(const ClusterNetwork& network) {
  return concat(network.shape(), " of ", count_text(network.host_count(), "host"));
}

Platform platform_of(const std::shared_ptr<const ClusterNetwork>& network, const Cluster& cluster) {
  const auto hosts = std::make_shared<HostTable>();
  hosts->add(hosts_of(cluster, *network));
  return Platform{{hosts, network, summarise(*network), network->notes()}};
}

}  // namespace smpisim::detail
