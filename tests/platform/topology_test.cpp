#include <doctest/doctest.h>

#include <cstdint>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/platform/dragonfly.hpp"
#include "smpisim/platform/fat_tree.hpp"
#include "smpisim/platform/flat.hpp"
#include "smpisim/platform/torus.hpp"
#include "tests/platform/routes.hpp"

namespace smpisim::platform_test {
namespace {

Cluster bare_cluster(double limiter = 0) {
  return {.name = "c",
          .prefix = "n",
          .bandwidth = 1e9,
          .latency = 1e-6,
          .limiter_bandwidth = limiter,
          .loopback_bandwidth = 0};
}

std::vector<int> random_counts(std::mt19937& random, std::size_t size, unsigned most) {
  std::vector<int> counts(size);
  for (int& count : counts) count = static_cast<int>(1 + random() % most);
  return counts;
}

/// Follows the names of the cables, from_A_to_B or from_A_B, and checks that each starts where the last one ended.
/// Returns how many there are.
std::size_t check_walk(const Platform& platform, HostId from, HostId to) {
  Route route;
  platform.route(from, to, route);
  long here = from;
  for (const Hop& hop : route.hops()) {
    REQUIRE(hop.spec == &platform.link_spec(hop.link));
    const std::string name = platform.link_name(hop.link);
    const std::size_t first = name.find("from_") + 5;
    long start = std::stol(name.substr(first));
    long end = std::stol(name.substr(name.find_first_of("-0123456789", name.find('_', first))));
    if (name.ends_with("_DOWN")) std::swap(start, end);
    REQUIRE(start == here);
    here = end;
  }
  REQUIRE(here == to);
  return route.hops().size();
}

TEST_CASE("a Divisor divides exactly") {
  std::mt19937 random{2};
  for (int trial = 0; trial < 20'000; ++trial) {
    const std::uint32_t by = 1 + (static_cast<std::uint32_t>(random()) >> (1 + random() % 31));
    const std::uint32_t any = static_cast<std::uint32_t>(random()) >> 1U;
    for (const std::uint32_t dividend : {any, any / by * by, by - 1, 0x7FFFFFFFU}) {
      const auto [quotient, remainder] = detail::Divisor{by}.divide(dividend);
      REQUIRE((quotient == dividend / by && remainder == dividend % by));
    }
  }
}

TEST_CASE("a flat cluster's route holds no link twice") {
  const Flat flat{.hosts = 4, .backbone_bandwidth = 2e9, .backbone_latency = 5e-6};
  Cluster cluster = bare_cluster(1e9);
  const Platform platform = make_platform(flat, cluster);
  CHECK(path(platform, "n0", "n2", "c_link_") == "0_limiter 0_UP c_backbone 2_DOWN 2_limiter");
  CHECK(path(platform, "n1", "n1", "c_link_") == "1_limiter 1_UP c_backbone 1_DOWN");
  CHECK(route_of(platform, "n0", "n2").latency() == doctest::Approx(7e-6).scale(0));
  cluster.split_duplex = false;
  CHECK(path(make_platform(flat, cluster), "n1", "n1", "c_link_") == "1_limiter 1 c_backbone");
}

TEST_CASE("a torus corrects one dimension after another, and goes half-way round forwards except from the middle") {
  const Platform platform = make_platform(Torus{{4, 3}}, bare_cluster());
  CHECK(path(platform, "n0", "n2", "c_link_from_") == "0_to_1_UP 1_to_2_UP");
  CHECK(path(platform, "n2", "n0", "c_link_from_") == "1_to_2_DOWN 0_to_1_DOWN");
  CHECK(path(platform, "n3", "n1", "c_link_from_") == "3_to_0_UP 0_to_1_UP");
  CHECK(path(platform, "n0", "n11", "c_link_from_") == "3_to_0_DOWN 11_to_3_DOWN");
  CHECK(path(platform, "n4", "n4") == "__loopback__");
  const Platform limited = make_platform(Torus{{4, 3}}, bare_cluster(1e9));
  CHECK(path(limited, "n0", "n5", "c_link_") == "0_limiter from_0_to_1_UP 1_limiter from_1_to_5_UP 5_limiter");
  CHECK(path(limited, "n4", "n4", "c_link_") == "4_limiter");
}

TEST_CASE("every route of a torus is a shortest walk") {
  std::mt19937 random{3};
  for (int trial = 0; trial < 60; ++trial) {
    const Torus torus{random_counts(random, 1 + random() % 4, trial % 2 == 0 ? 5 : 40)};
    const Platform platform = make_platform(torus, bare_cluster());
    for (int pair = 0; pair < 20; ++pair) {
      const auto from = static_cast<HostId>(random() % platform.host_count());
      const auto to = static_cast<HostId>(random() % platform.host_count());
      if (from == to) continue;
      std::size_t distance = 0;
      int stride = 1;
      for (const int size : torus.dimensions) {
        const int gap = std::abs(static_cast<int>(from) / stride % size - static_cast<int>(to) / stride % size);
        distance += static_cast<std::size_t>(std::min(gap, size - gap));
        stride *= size;
      }
      REQUIRE(check_walk(platform, from, to) == distance);
    }
  }
}

TEST_CASE("a fat-tree routes by destination, and descends by a port above the last if there is one") {
  const Platform platform = make_platform(FatTree{{4, 4}, {1, 2}, {1, 2}}, bare_cluster());
  CHECK(path(platform, "n0", "n1", "link_from_") == "0_31_0_UP 1_31_1_DOWN");
  CHECK(path(platform, "n0", "n5", "link_from_") == "0_31_0_UP 31_26_18_UP 30_26_22_DOWN 5_30_5_DOWN");
  CHECK(path(platform, "n1", "n14", "link_from_") == "1_31_1_UP 31_27_17_UP 28_27_29_DOWN 14_28_14_DOWN");
  CHECK(path(platform, "n6", "n3", "link_from_") == "6_30_6_UP 30_26_23_UP 31_26_18_DOWN 3_31_3_DOWN");
  CHECK(path(platform, "n6", "n6", "link_from_") == "6_30_6_UP 6_30_6_DOWN");
  const Platform doubled = make_platform(FatTree{{2, 2}, {1, 1}, {2, 2}}, bare_cluster());
  CHECK(path(doubled, "n0", "n2", "link_from_") == "0_7_0_UP 7_5_8_UP 6_5_10_DOWN 2_6_5_DOWN");
}

TEST_CASE("every route of a fat-tree climbs to the lowest common level and comes down") {
  std::mt19937 random{4};
  for (int trial = 0; trial < 60; ++trial) {
    const std::size_t levels = 1 + random() % 4;
    const FatTree tree{random_counts(random, levels, 6), random_counts(random, levels, 4),
                       random_counts(random, levels, 3)};
    const Platform platform = make_platform(tree, bare_cluster());
    for (int pair = 0; pair < 20; ++pair) {
      const auto from = static_cast<HostId>(random() % platform.host_count());
      const auto to = static_cast<HostId>(random() % platform.host_count());
      std::size_t height = 1;
      for (auto span = static_cast<HostId>(tree.children[0]); from / span != to / span; ++height) {
        span *= static_cast<HostId>(tree.children[height]);
      }
      REQUIRE(check_walk(platform, from, to) == 2 * height);
    }
  }
}

TEST_CASE("a shift crosses a full fat-tree without sharing a link") {
  const Platform platform = make_platform(FatTree{.children = {4, 4, 4}, .parents = {1, 4, 4}}, bare_cluster());
  Route route;
  for (HostId shift = 1; shift < 64; ++shift) {
    std::set<LinkId> used;
    for (HostId from = 0; from < 64; ++from) {
      platform.route(from, (from + shift) % 64, route);
      for (const Hop& hop : route.hops()) REQUIRE(used.insert(hop.link).second);
    }
  }
}

TEST_CASE("a dragonfly forgets the chassis after a green cable, as SimGrid does") {
  const Platform platform = make_platform(Dragonfly{2, 4, 2, 3, 2, 2, 2}, bare_cluster());
  const auto brief = [&](const char* from, const char* to) {
    const Route route = route_of(platform, from, to);
    std::string text;
    for (const Hop& hop : route.hops()) {
      const std::string name = platform.link_name(hop.link);
      text += concat(name.substr(0, name.find('_')), name.substr(name.rfind('_', name.rfind('_') - 1)), '*',
                     hop.spec->bandwidth / 1e9, ' ');
    }
    return text;
  };
  CHECK(brief("n0", "n1") == "local_0_UP*1 local_1_DOWN*1 ");
  CHECK(brief("n4", "n6") == "local_4_UP*1 green_17_UP*2 black_21_UP*3 local_6_DOWN*1 ");
  CHECK(brief("n4", "n15") ==
        "local_4_UP*1 green_17_UP*2 black_21_DOWN*3 blue_24_UP*4 green_18_UP*2 black_23_UP*3 local_15_DOWN*1 ");
  CHECK(brief("n15", "n0") ==
        "local_15_UP*1 green_19_DOWN*2 black_22_DOWN*3 blue_24_DOWN*4 green_16_DOWN*2 local_0_DOWN*1 ");
}

TEST_CASE("every link of a topology has a name of its own") {
  Cluster cluster = bare_cluster(1e9);
  cluster.loopback_bandwidth = 1e10;
  for (const Platform& platform : {make_platform(Flat{5, 1e9}, cluster), make_platform(Torus{{2, 3, 4}}, cluster),
                                   make_platform(FatTree{{4, 3}, {1, 2}, {2, 3}}, cluster),
                                   make_platform(Dragonfly{3, 1, 3, 1, 4, 1, 2}, cluster)}) {
    std::set<std::string> names;
    for (LinkId link = 0; link < platform.link_count(); ++link) names.insert(platform.link_name(link));
    CHECK(names.size() == platform.link_count());
  }
}

TEST_CASE("the largest topologies route between their far ends") {
  CHECK(check_walk(make_platform(Torus{{512, 512, 256}}, bare_cluster()), 0, (1U << 26U) - 1) == 3);
  CHECK(check_walk(make_platform(FatTree{{256, 512, 512}, {1, 128, 512}}, bare_cluster()), (1U << 26U) - 1, 0) == 6);
}

TEST_CASE("a surplus of radicals is noted, and impossible shapes are refused with their rule") {
  const Platform platform = make_platform(Torus{{2, 2}}, {.radical = "0-1,10-19"});
  CHECK(platform.host(3).name() == "node-11");
  CHECK_FALSE(platform.find_host("node-12"));
  REQUIRE(platform.notes().size() == 1);
  CHECK(platform.notes()[0].ends_with("lists 12 hosts, but its 2x2 torus holds 4: the last 8 are left out"));

  constexpr int huge = 2'000'000'000;
  check_refused("holds 4 hosts, but the radical lists only 3",
                [] { return make_platform(Torus{{2, 2}}, {.radical = "1-3"}); });
  check_refused("dimension must be at least 1, not 0", [] { return make_platform(Torus{{2, 0}}); });
  check_refused("1 to 32 dimensions", [] { return make_platform(Torus{}); });
  check_refused("at most 67108864 hosts", [] { return make_platform(Torus{{65536, 65536, 65536, 65536}}); });
  check_refused("for each level", [] { return make_platform(FatTree{{2, 2}, {1}}); });
  check_refused("parents must be at least 1", [] { return make_platform(FatTree{{2}, {-1}}); });
  check_refused("at most 2147483648 links", [] { return make_platform(FatTree{{2, 2}, {huge, huge}, {huge, huge}}); });
  check_refused("3 groups needs at least 3 routers", [] { return make_platform(Dragonfly{3, 1, 1, 1, 2, 1, 1}); });
  check_refused("at most 67108864 hosts", [] { return make_platform(Dragonfly{huge, 1, huge, 1, huge, 1, huge}); });
  check_refused("at most 2147483648 links", [] { return make_platform(Dragonfly{1, 1, 1, 1, 100'000, 1, 1}); });
}

}  // namespace
}  // namespace smpisim::platform_test
