#include "smpisim/platform/builder.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/platform/flat.hpp"
#include "smpisim/platform/torus.hpp"
#include "tests/platform/routes.hpp"

namespace smpisim::platform_test {
namespace {

constexpr ZoneId top = PlatformBuilder::top;

Crossing new_link(PlatformBuilder& builder, const std::string& name) {
  builder.add_link({.name = name, .bandwidth = 1e9, .latency = 1e-6});
  return builder.link(name);
}

/// A flat cluster, a Floyd zone and a ring in a row. Traffic enters and leaves the middle by different gateways.
PlatformBuilder three_sites(Routing routing) {
  PlatformBuilder builder;
  const ZoneId world = builder.add_zone(top, "world", routing);
  builder.add_cluster(world, Flat{2, 1e9}, {.name = "A", .prefix = "a"}, "ra");
  const ZoneId middle = builder.add_zone(world, "B", Routing::floyd);
  builder.add_host(middle, "b0");
  builder.add_host(middle, "b1");
  builder.add_router(middle, "rb");
  builder.add_route(middle, {"b0", "rb", {new_link(builder, "x0")}});
  builder.add_route(middle, {"rb", "b1", {new_link(builder, "x1")}});
  builder.add_cluster(world, Torus{{3}}, {.name = "C", .prefix = "c"});
  builder.add_route(world, {"A", "B", {new_link(builder, "AB")}, "ra", "rb"});
  builder.add_route(world, {"B", "C", {new_link(builder, "BC")}, "b1", "c0"});
  return builder;
}

TEST_CASE("a route through nested zones joins the gateways on its way") {
  for (const Routing routing : {Routing::floyd, Routing::dijkstra}) {
    const Platform platform = three_sites(routing).build();
    CHECK(path(platform, "a0", "b0") == "A_link_0_UP A_backbone AB x0");
    CHECK(path(platform, "b0", "a0") == "x0 AB A_backbone A_link_0_DOWN");
    CHECK(path(platform, "a1", "c2") == "A_link_1_UP A_backbone AB x1 BC C_link_from_2_to_0_DOWN");
    CHECK(path(platform, "c1", "b1") == "C_link_from_0_to_1_DOWN BC");
    CHECK(platform.description() == "7 hosts and 20 links in 4 zones");
  }
  const Platform full = three_sites(Routing::full).build();
  check_refused("no route from host 'a1' to host 'c2': zone 'world' declares no route from zone 'A' to zone 'C'",
                [&] { return path(full, "a1", "c2"); });
}

TEST_CASE("a bypass is one-way, and a gateway that is itself an end adds its loopback") {
  PlatformBuilder builder = three_sites(Routing::floyd);
  const ZoneId world = 1;
  builder.add_bypass(world, {"A", "C", {new_link(builder, "express")}, "ra", "c1"});
  builder.add_bypass(world, {"a1", "c0", {new_link(builder, "private"), builder.link("A_link_1", Direction::down)}});
  const Platform platform = std::move(builder).build();
  CHECK(path(platform, "a0", "c2") == "A_link_0_UP A_backbone express C_link_from_1_to_2_UP");
  CHECK(path(platform, "a0", "c1") == "A_link_0_UP A_backbone express C_link_1_loopback");
  CHECK(path(platform, "a1", "c0") == "private A_link_1_DOWN");
  CHECK(path(platform, "c0", "a1") == "BC x1 AB A_backbone A_link_1_DOWN");
}

TEST_CASE("the bypass between the innermost zones wins") {
  PlatformBuilder builder;
  for (const std::string side : {"l", "r"}) {
    const ZoneId outer = builder.add_zone(top, side + "_outer", Routing::full);
    builder.add_host(builder.add_zone(outer, side + "_inner", Routing::full), side);
  }
  const auto bypass = [&](const std::string& from, const std::string& to) {
    builder.add_bypass(top, {"l_" + from, "r_" + to, {new_link(builder, from + '-' + to)}, "l", "r"});
  };
  bypass("outer", "outer");
  bypass("outer", "inner");
  bypass("inner", "outer");
  CHECK(path(std::move(builder).build(), "l", "r") == "__loopback__ inner-outer __loopback__");
}

TEST_CASE("the way back reverses the links and exchanges the halves of split-duplex ones") {
  PlatformBuilder builder;
  for (const char* name : {"a", "b", "lone"}) builder.add_host(top, name);
  builder.add_link({.name = "d", .bandwidth = 1e9, .sharing = LinkSharing::split_duplex});
  const Crossing plain = new_link(builder, "p");
  builder.add_route(top, {"a", "b", {builder.link("d", Direction::up), plain, plain, builder.link("d_UP")}});
  builder.add_route(top, {"b", "b", {plain}});
  Platform platform = std::move(builder).build();
  CHECK(path(platform, "a", "b") == "d_UP p p d_UP");
  CHECK(path(platform, "b", "a") == "d_UP p p d_DOWN");
  CHECK(path(platform, "b", "b") == "p");
  REQUIRE(platform.notes().size() == 1);
  CHECK(platform.notes()[0] == "no route of the top level reaches host 'lone'");

  const Platform copy = platform;
  platform.set_loopback(5, 6);
  CHECK(route_of(platform, "a", "a").latency() == 6);
  CHECK(route_of(Platform{platform}, "a", "a").hops()[0].link == platform.link_count() - 1);
  CHECK(route_of(copy, "a", "a").latency() == 0.2e-6);
}

TEST_CASE("only a builder that follows SimGrid sends a host's own messages round a Cluster zone") {
  using Loopback = PlatformBuilder::Loopback;
  for (const Loopback loopback : {Loopback::shared_memory, Loopback::as_simgrid}) {
    PlatformBuilder builder{loopback};
    const ZoneId star = builder.add_zone(top, "star", Routing::cluster);
    for (const char* name : {"a", "b"}) builder.add_linked_host(star, name, {}, {1e9, 1e9});
    builder.set_backbone(star, new_link(builder, "hub"));
    const Platform platform = std::move(builder).build();
    CHECK(path(platform, "a", "b") == "link_a_UP hub link_b_DOWN");
    CHECK(path(platform, "a", "a") ==
          (loopback == Loopback::as_simgrid ? "link_a_UP hub link_a_DOWN" : "__loopback__"));
    CHECK(platform.loops_through_network(0) == (loopback == Loopback::as_simgrid));
  }
}

TEST_CASE("zones within a Vivaldi zone are as far apart as their routers") {
  PlatformBuilder builder;
  const ZoneId world = builder.add_zone(top, "world", Routing::vivaldi);
  for (const auto& [name, at] : {std::pair<std::string, Coordinates>{"A", {0, 0, 1}}, {"B", {3, 4, -2}}}) {
    const ZoneId site = builder.add_zone(world, name, Routing::full);
    builder.add_host(site, name + "0");
    builder.add_router(site, "router_" + name, at);
    builder.add_route(site, {name + "0", "router_" + name, {new_link(builder, "l" + name)}});
  }
  const Platform platform = std::move(builder).build();
  CHECK(path(platform, "A0", "B0") == "lA lB");
  CHECK(route_of(platform, "A0", "B0").extra_latency == 0.008);
}

TEST_CASE("zones nest up to the limit") {
  PlatformBuilder builder;
  std::vector<ZoneId> zones{top};
  for (std::uint32_t depth = 0; depth < PlatformBuilder::max_depth; ++depth) {
    builder.add_host(zones.back(), concat('h', depth));
    zones.push_back(builder.add_zone(zones.back(), concat('z', depth), Routing::floyd));
  }
  const Crossing link = new_link(builder, "l");
  for (std::uint32_t depth = 0; depth + 1 < PlatformBuilder::max_depth; ++depth) {
    builder.add_route(zones[depth], {concat('h', depth), concat('z', depth), {link}, "", concat('h', depth + 1)});
  }
  check_refused("at most 1000 deep", [&] { return builder.add_zone(zones.back(), "deeper", Routing::full); });
  const Platform platform = std::move(builder).build();
  CHECK(route_of(platform, "h999", "h0").hops().size() == 999);
}

/// The textbook algorithms on all members, which the product's search among hubs must equal tie for tie.
struct PlainGraph {
  static constexpr int far = 1'000'000;
  explicit PlainGraph(std::size_t size) : cost(size, std::vector<int>(size, far)) {}

  [[nodiscard]] std::vector<std::size_t> floyd_predecessors(std::size_t source) const {
    auto best = cost;
    std::vector<std::vector<std::size_t>> before;
    for (std::size_t a = 0; a < cost.size(); ++a) before.emplace_back(cost.size(), a);
    for (std::size_t via = 0; via < cost.size(); ++via) {
      for (std::size_t a = 0; a < cost.size(); ++a) {
        for (std::size_t b = 0; b < cost.size(); ++b) {
          if (best[a][via] + best[via][b] >= best[a][b]) continue;
          best[a][b] = best[a][via] + best[via][b];
          before[a][b] = before[via][b];
        }
      }
    }
    return before[source];
  }

  [[nodiscard]] std::vector<std::size_t> dijkstra_predecessors(std::size_t source) const {
    std::vector<int> best(cost.size(), far);
    std::vector<std::size_t> before(cost.size(), source);
    best[source] = 0;
    for (std::vector<std::size_t> open = mentioned; !open.empty();) {
      const auto nearest = std::ranges::min_element(open, {}, [&](std::size_t node) { return best[node]; });
      for (std::size_t b = 0; b < cost.size(); ++b) {
        if (best[*nearest] + cost[*nearest][b] >= best[b]) continue;
        best[b] = best[*nearest] + cost[*nearest][b];
        before[b] = *nearest;
      }
      open.erase(nearest);
    }
    return before;
  }

  /// Empty if there is no path.
  [[nodiscard]] std::string path_to(std::size_t source, std::size_t node,
                                    const std::vector<std::size_t>& before) const {
    std::string text;
    for (; node != source; node = before[node]) {
      if (cost[before[node]][node] == far) return {};
      for (int i = 0; i < cost[before[node]][node]; ++i)
        text = concat(before[node], '>', node, text.empty() ? "" : " ", text);
    }
    return text;
  }

  std::vector<std::vector<int>> cost;
  std::vector<std::size_t> mentioned;
};

TEST_CASE("Floyd and Dijkstra zones pick the same chains as the plain algorithms") {
  std::mt19937 random{5};
  for (int trial = 0; trial < 150; ++trial) {
    const Routing routing = trial % 2 == 0 ? Routing::floyd : Routing::dijkstra;
    const std::size_t size = 2 + random() % 9;
    PlainGraph graph{size};
    PlatformBuilder builder;
    const ZoneId zone = builder.add_zone(top, "z", routing);
    for (std::size_t i = 0; i < size; ++i) builder.add_host(zone, concat(i));
    const auto join = [&](std::size_t a, std::size_t b) {
      if (a == b || graph.cost[a][b] != PlainGraph::far) return;
      graph.cost[a][b] = static_cast<int>(1 + random() % 2);
      const std::vector links(static_cast<std::size_t>(graph.cost[a][b]), new_link(builder, concat(a, '>', b)));
      builder.add_route(zone, {.from = concat(a), .to = concat(b), .links = links, .symmetrical = false});
      for (const std::size_t node : {a, b}) {
        if (std::ranges::count(graph.mentioned, node) == 0) graph.mentioned.push_back(node);
      }
    };
    for (std::size_t edge = size + random() % (2 * size); edge > 0; --edge) {
      const std::size_t a = random() % size;
      const std::size_t b = random() % size;
      join(a, b);
      if (random() % 4 != 0) join(b, a);
    }
    const Platform platform = std::move(builder).build();
    for (std::size_t a = 0; a < size; ++a) {
      const auto before = routing == Routing::floyd ? graph.floyd_predecessors(a) : graph.dijkstra_predecessors(a);
      for (std::size_t b = 0; b < size; ++b) {
        if (a == b) continue;
        if (const std::string expected = graph.path_to(a, b, before); !expected.empty()) {
          REQUIRE(path(platform, concat(a), concat(b)) == expected);
        } else {
          check_refused("has no chain of routes", [&] { return path(platform, concat(a), concat(b)); });
        }
      }
    }
  }
}

}  // namespace
}  // namespace smpisim::platform_test
