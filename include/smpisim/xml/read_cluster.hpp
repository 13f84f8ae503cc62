// The two elements that declare many hosts at once: <cluster> and <cabinet>.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/platform/builder.hpp"
#include "smpisim/platform/dragonfly.hpp"
#include "smpisim/platform/fat_tree.hpp"
#include "smpisim/platform/flat.hpp"
#include "smpisim/platform/torus.hpp"
#include "smpisim/xml/attributes.hpp"
#include "smpisim/xml/element.hpp"

namespace smpisim::detail {

inline std::vector<int> parse_counts(std::string_view text) { return parse_list(text, ',', parse_count); }

inline Torus parse_torus(std::string_view text) {
  if (text.find_first_of(";xX*") != std::string_view::npos) {
    throw_input_error(in_quotes(text), " is not a torus's dimensions, such as \"4,4,2\"");
  }
  return {parse_counts(text)};
}

inline FatTree parse_fat_tree(std::string_view text) {
  const std::vector<std::vector<int>> lists = parse_list(text, ';', parse_counts);
  if (lists.size() != 4 || lists[0].size() != 1) {
    throw_input_error(in_quotes(text),
                      " is not \"LEVELS;CHILDREN,...;PARENTS,...;CABLES,...\", such as \"2;4,4;1,2;1,2\"");
  }
  for (std::size_t i = 1; i < lists.size(); ++i) {
    if (lists[i].size() == static_cast<std::size_t>(lists[0][0])) continue;
    throw_input_error("a fat-tree of ", lists[0][0], " levels needs as many entries in each list, but list ", i, " of ",
                      in_quotes(text), " has ", lists[i].size());
  }
  return {.children = lists[1], .parents = lists[2], .cables = lists[3]};
}

inline Dragonfly parse_dragonfly(std::string_view text) {
  const std::vector<std::vector<int>> lists = parse_list(text, ';', parse_counts);
  if (lists.size() != 4 || lists[0].size() != 2 || lists[1].size() != 2 || lists[2].size() != 2 ||
      lists[3].size() != 1) {
    throw_input_error(in_quotes(text), " is not \"GROUPS,CABLES;CHASSIS,CABLES;ROUTERS,CABLES;HOSTS\", such as ",
                      "\"2,4;2,3;2,2;2\"");
  }
  return {lists[0][0], lists[0][1], lists[1][0], lists[1][1], lists[2][0], lists[2][1], lists[3][0]};
}

inline Numbering read_radical(const Element& element) {
  return element.read("radical", [](std::string_view text) {
    Numbering numbers{text};
    if (numbers.size() == 0) throw_input_error(in_quotes(text), " lists no host; a range runs upwards, as in 0-15");
    return numbers;
  });
}

inline Cluster read_cluster_figures(const Element& element, Quantities& quantities) {
  // FATPIPE acts as SHARED here, as it does in SimGrid.
  const bool split_duplex = element.keyword("sharing_policy", {"SPLITDUPLEX", "FULLDUPLEX", "SHARED", "FATPIPE"}) < 2;
  Cluster cluster;
  cluster.name = element.required("id");
  cluster.prefix = element.optional("prefix");
  cluster.suffix = element.optional("suffix");
  cluster.radical = element.required("radical");
  cluster.host = quantities.host(element);
  cluster.bandwidth = quantities.bandwidth(element, "bw");
  cluster.latency = quantities.latency(element, "lat");
  cluster.split_duplex = split_duplex;
  cluster.limiter_bandwidth = quantities.bandwidth_or_zero(element, "limiter_link");
  cluster.loopback_bandwidth = quantities.bandwidth_or_zero(element, "loopback_bw");
  cluster.loopback_latency = quantities.latency_or_zero(element, "loopback_lat");
  if (cluster.loopback_bandwidth == 0 && cluster.loopback_latency > 0) {
    element.fail_at("loopback_lat", "a loopback needs a positive loopback_bw too");
  }
  element.for_each_child({"prop"},
                         [&](const Element& prop) { cluster.host.properties.push_back(read_property(prop)); });
  return cluster;
}

inline void read_cluster(const Element& element, ZoneId parent, PlatformBuilder& builder, Quantities& quantities) {
  element.allow({"id", "prefix", "suffix", "radical", "speed", "core", "bw", "lat", "sharing_policy", "topology",
                 "topo_parameters", "bb_bw", "bb_lat", "bb_sharing_policy", "router_id", "limiter_link", "loopback_bw",
                 "loopback_lat"});
  enum { flat, torus, fat_tree, dragonfly };
  const std::size_t topology = element.keyword("topology", {"FLAT", "TORUS", "FAT_TREE", "DRAGONFLY"});
  const Cluster cluster = read_cluster_figures(element, quantities);
  const Flat star{.hosts = static_cast<int>(read_radical(element).size()),
                  .backbone_bandwidth = quantities.bandwidth_or_zero(element, "bb_bw"),
                  .backbone_latency = quantities.latency_or_zero(element, "bb_lat"),
                  .backbone_fatpipe = element.keyword("bb_sharing_policy", {"SHARED", "FATPIPE"}) == 1};
  const auto note_unused = [&](const char* name, const char* why) {
    if (!element.has(name)) return;
    builder.add_note(concat(element.where(), ": ", name, " of cluster '", cluster.name, "' has no effect: ", why));
  };
  if (topology == flat) {
    note_unused("topo_parameters", "its topology is FLAT");
    builder.add_cluster(parent, star, cluster, std::string{element.optional("router_id")});
    return;
  }
  note_unused("bb_bw", "only a FLAT cluster has a backbone");
  note_unused("router_id", "only a FLAT cluster has a router");
  if (topology == torus) builder.add_cluster(parent, element.read("topo_parameters", parse_torus), cluster);
  if (topology == fat_tree) builder.add_cluster(parent, element.read("topo_parameters", parse_fat_tree), cluster);
  if (topology == dragonfly) builder.add_cluster(parent, element.read("topo_parameters", parse_dragonfly), cluster);
}

inline void read_cabinet(const Element& element, ZoneId zone, PlatformBuilder& builder, Quantities& quantities) {
  constexpr std::uint64_t most_hosts = 65536;  // each is stored, with its two links
  element.allow_only({"id", "prefix", "suffix", "radical", "speed", "bw", "lat"});
  const HostSpec host = quantities.host(element);
  const double bandwidth = quantities.bandwidth(element, "bw");
  const PlatformBuilder::Access access{bandwidth, bandwidth, quantities.latency(element, "lat")};
  const Numbering numbers = read_radical(element);
  if (numbers.size() > most_hosts) {
    element.fail_at("radical", concat("a cabinet holds at most ", most_hosts, " hosts; use a <cluster> for more"));
  }
  const HostGroup names{.prefix = std::string{element.optional("prefix")},
                        .suffix = std::string{element.optional("suffix")},
                        .numbers = numbers};
  for (HostId i = 0; i < names.size(); ++i) builder.add_linked_host(zone, names.name(i), host, access);
}

}  // namespace smpisim::detail
