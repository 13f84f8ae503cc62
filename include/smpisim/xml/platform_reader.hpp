// Reads the elements of a platform file into a PlatformBuilder.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/base/error.hpp"
#include "smpisim/base/text_file.hpp"
#include "smpisim/platform/builder.hpp"
#include "smpisim/platform/platform.hpp"
#include "smpisim/xml/attributes.hpp"
#include "smpisim/xml/element.hpp"
#include "smpisim/xml/read_cluster.hpp"
#include "smpisim/xml/read_profiles.hpp"

namespace smpisim::detail {

class PlatformReader {
 public:
  PlatformReader(const XmlFile& file, FileReader read_file) : file_{&file}, profiles_{file, std::move(read_file)} {}

  Platform read() && {
    const Element root{*file_, file_->root()};
    check_root(root);
    root.for_each_child({"config", "zone", "AS", "cluster", "random"},
                        [&](const Element& child) { read_declaration(child, PlatformBuilder::top); });
    profiles_.connect_traces(builder_);
    builder_.set_origin(root.offset());
    try {
      Platform platform = std::move(builder_).build();
      for (Setting& setting : settings_) platform.add_setting(std::move(setting));
      return platform;
    } catch (const DeclarationError& error) {
      file_->fail(error.origin, error.what());
    }
  }

 private:
  void check_root(const Element& root) const {
    if (root.tag() != "platform") root.fail("the outermost element must be <platform>, not " + in_quotes(root.tag()));
    if (const pugi::xml_node next = file_->root().next_sibling(); next.type() == pugi::node_element) {
      Element{*file_, next}.fail("nothing may follow </platform>");
    }
    root.allow({"version"});
    const double version = root.has("version") ? root.read("version", parse_number) : 4.1;
    if (version < 4) root.fail_at("version", "versions before 4 are not read; simgrid_update_xml converts them");
    if (version > 4.1) root.fail_at("version", "the latest version of the format is 4.1");
  }

  // The builder limits the depth of zones, and so of this recursion.
  void read_declaration(const Element& element, ZoneId zone) {
    builder_.set_origin(element.offset());
    if (element.tag() == "zone" || element.tag() == "AS") {
      read_zone(element, zone);
    } else {
      read_leaf(element, zone);
    }
  }

  void read_zone(const Element& element, ZoneId parent) {
    const ZoneId zone = open_zone(element, parent);
    element.for_each_child(
        {"zone", "cluster", "host", "router", "link", "route", "zoneRoute", "bypassRoute", "bypassZoneRoute", "prop",
         "backbone", "host_link", "cabinet", "peer", "trace", "trace_connect", "AS", "ASroute", "bypassASroute"},
        [&](const Element& child) { read_declaration(child, zone); });
  }

  // Out of line, like read_leaf, to keep the frames of the recursion small.
  [[gnu::noinline]] ZoneId open_zone(const Element& element, ZoneId parent) {
    constexpr std::array routings{Routing::full,    Routing::floyd,   Routing::dijkstra, Routing::dijkstra,
                                  Routing::cluster, Routing::vivaldi, Routing::none};
    element.allow({"id", "routing"});
    if (equal_ignoring_case(element.required("routing"), "Wifi")) element.fail_at("routing", "Wi-Fi is not simulated");
    const std::size_t routing =
        element.keyword("routing", {"Full", "Floyd", "Dijkstra", "DijkstraCache", "Cluster", "Vivaldi", "None"});
    return builder_.add_zone(parent, element.required("id"), routings.at(routing));
  }

  [[gnu::noinline]] void read_leaf(const Element& element, ZoneId zone) {
    const std::string_view tag = element.tag();
    if (tag == "route" || tag == "zoneRoute" || tag == "ASroute") return builder_.add_route(zone, read_route(element));
    if (tag.starts_with("bypass")) return builder_.add_bypass(zone, read_route(element));
    if (tag == "link") return read_link(element);
    if (tag == "host") return read_host(element, zone);
    if (tag == "router") return read_router(element, zone);
    if (tag == "cluster") return read_cluster(element, zone, builder_, quantities_);
    if (tag == "cabinet") return read_cabinet(element, zone, builder_, quantities_);
    if (tag == "peer") return read_peer(element, zone);
    if (tag == "backbone") return read_backbone(element, zone);
    if (tag == "host_link") return read_host_link(element, zone);
    if (tag == "trace") return profiles_.read_trace(element, builder_);
    if (tag == "trace_connect") return profiles_.read_connection(element);
    if (tag == "config") return read_config(element);
    if (tag == "prop") read_zone_property(element);
  }

  /// SimGrid refuses an option that it does not know, but ignores a zone's property. So "smpisim:KEY" sets one.
  void read_zone_property(const Element& element) {
    constexpr std::string_view prefix = "smpisim:";
    const Property property = read_property(element);
    if (property.key.starts_with(prefix)) {
      settings_.push_back({property.key.substr(prefix.size()), property.value, element.where()});
    }
  }

  void read_config(const Element& element) {
    element.allow({"id"});
    std::map<std::string, Setting> sorted;
    element.for_each_child({"prop"}, [&](const Element& prop) {
      const Property property = read_property(prop);
      // smpirun sets these on its command line, which wins over the file.
      if (property.key == "network/model" || property.key == "surf/precision" || property.key == "precision/timing") {
        builder_.add_note(concat(prop.where(), ": as under smpirun, a platform file cannot set ", property.key,
                                 "; use --cfg=", property.key, ':', property.value));
      } else {
        sorted.emplace(property.key, Setting{property.key, property.value, prop.where()});
      }
    });
    for (auto& entry : sorted) settings_.push_back(std::move(entry.second));
  }

  HostSpec read_host_figures(const Element& element) {
    HostSpec host = quantities_.host(element);
    host.speed_profile =
        profiles_.from_attribute(element, element.has("speed_file") ? "speed_file" : "availability_file");
    profiles_.check_state_file(element);
    return host;
  }

  void read_host(const Element& element, ZoneId zone) {
    element.allow({"id", "speed", "core", "pstate", "speed_file", "availability_file", "state_file", "coordinates"});
    HostSpec host = read_host_figures(element);
    element.for_each_child({"prop", "disk"}, [&](const Element& child) {
      if (child.tag() == "prop") return host.properties.push_back(read_property(child));
      child.allow({"id", "read_bw", "write_bw"});
      child.read("read_bw", parse_bandwidth);
      child.read("write_bw", parse_bandwidth);
      child.for_each_child({"prop"}, read_property);
    });
    builder_.add_host(zone, element.required("id"), std::move(host), read_coordinates(element));
  }

  void read_router(const Element& element, ZoneId zone) {
    element.allow_only({"id", "coordinates"});
    builder_.add_router(zone, element.required("id"), read_coordinates(element));
  }

  void read_peer(const Element& element, ZoneId zone) {
    element.allow_only(
        {"id", "speed", "bw_in", "bw_out", "lat", "coordinates", "speed_file", "availability_file", "state_file"});
    const PlatformBuilder::Access access{.bandwidth_out = quantities_.bandwidth(element, "bw_out"),
                                         .bandwidth_in = quantities_.bandwidth(element, "bw_in")};
    HostSpec host = read_host_figures(element);
    builder_.add_linked_host(zone, element.required("id"), std::move(host), access, read_coordinates(element));
  }

  void read_link(const Element& element) {
    constexpr std::array policies{LinkSharing::shared, LinkSharing::fatpipe, LinkSharing::split_duplex,
                                  LinkSharing::split_duplex};
    element.allow({"id", "bandwidth", "latency", "sharing_policy", "bandwidth_file", "latency_file", "state_file"});
    if (equal_ignoring_case(element.optional("sharing_policy"), "WIFI")) {
      element.fail_at("sharing_policy", "Wi-Fi is not simulated");
    }
    Link link;
    link.name = element.required("id");
    link.bandwidth = quantities_.bandwidth(element, "bandwidth");
    link.latency = quantities_.latency_or_zero(element, "latency");
    link.sharing = policies.at(element.keyword("sharing_policy", {"SHARED", "FATPIPE", "SPLITDUPLEX", "FULLDUPLEX"}));
    link.bandwidth_profile = profiles_.from_attribute(element, "bandwidth_file");
    link.latency_profile = profiles_.from_attribute(element, "latency_file");
    profiles_.check_state_file(element);
    element.for_each_child({"prop"}, read_property);
    builder_.add_link(link);
  }

  void read_backbone(const Element& element, ZoneId zone) {
    element.allow_only({"id", "bandwidth", "latency"});
    Link link;
    link.name = element.required("id");
    link.bandwidth = quantities_.bandwidth(element, "bandwidth");
    link.latency = quantities_.latency_or_zero(element, "latency");
    builder_.add_link(link);
    builder_.set_backbone(zone, builder_.link(link.name));
  }

  void read_host_link(const Element& element, ZoneId zone) {
    element.allow_only({"id", "up", "down"});
    const auto find = [&](const std::string& name) { return builder_.link(name); };
    const Crossing up = element.read("up", find);
    builder_.attach(zone, element.required("id"), up, element.read("down", find));
  }

  RouteSpec read_route(const Element& element) {
    const std::string_view tag = element.tag();
    const bool between_zones = tag != "route" && tag != "bypassRoute";
    if (tag.starts_with("bypass")) {
      element.allow(between_zones ? Names{"src", "dst", "gw_src", "gw_dst"} : Names{"src", "dst"});
    } else {
      element.allow(between_zones ? Names{"src", "dst", "gw_src", "gw_dst", "symmetrical"}
                                  : Names{"src", "dst", "symmetrical"});
    }
    RouteSpec route;
    route.from = element.required("src");
    route.to = element.required("dst");
    route.from_gateway = element.optional("gw_src");
    route.to_gateway = element.optional("gw_dst");
    route.symmetrical = element.keyword("symmetrical", {"YES", "NO"}) == 0;
    element.for_each_child({"link_ctn"}, [&](const Element& child) {
      child.allow_only({"id", "direction"});
      const auto direction = static_cast<Direction>(child.keyword("direction", {"NONE", "UP", "DOWN"}));
      route.links.push_back(builder_.link(child.required("id"), direction));
    });
    return route;
  }

  const XmlFile* file_;
  PlatformBuilder builder_{PlatformBuilder::Loopback::as_simgrid};
  Quantities quantities_{builder_};
  Profiles profiles_;
  std::vector<Setting> settings_;
};

}  // namespace smpisim::detail
