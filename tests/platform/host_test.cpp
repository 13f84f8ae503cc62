#include <doctest/doctest.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/platform/crossbar.hpp"
#include "tests/platform/routes.hpp"

namespace smpisim::platform_test {
namespace {

struct Power {
  explicit Power(const Host& host) : watts{host.property("watts", 95.0)}, owner{host.id()} {}
  double watts;
  HostId owner;
};

struct Census {
  int alive = 0;
  int* report = nullptr;
  ~Census() {
    if (report != nullptr) *report = alive;
  }
};

struct Counted {
  explicit Counted(const Host& host) : census{&host.shared_extension<Census>()} { ++census->alive; }
  Counted(const Counted&) = delete;
  ~Counted() { --census->alive; }
  Census* census;
};

struct alignas(128) Wide {
  explicit Wide(const Host& host) : power{&host.extension<Power>()} {}
  const Power* power;
};

struct Fussy {
  explicit Fussy(const Host& host) {
    if (host.shared_extension<int>()++ == 0) throw InputError{"not yet"};
  }
};

TEST_CASE("a crossbar's latency is that of the whole way, and a host reaches itself through shared memory") {
  const Platform platform =
      make_platform(Crossbar{.hosts = 3, .speed = 2e9, .bandwidth = 1e6, .latency = 0.5, .cores = 4});
  CHECK(platform.host_count() == 3);
  CHECK(platform.host(2).name() == "node-2");
  CHECK(platform.host(2).speed() == 2e9);
  CHECK(platform.host(2).cores() == 4);
  CHECK(route_of(platform, "node-0", "node-2").latency() == 0.5);
  CHECK(path(platform, "node-0", "node-2") == "cluster_link_0_UP cluster_link_2_DOWN");
  CHECK(path(platform, "node-1", "node-1") == "cluster_link_1_loopback");
  CHECK_FALSE(platform.loops_through_network(1));
  CHECK(make_platform(Crossbar{.hosts = 3, .loopback_bandwidth = 0}).loops_through_network(1));
  CHECK(platform.description() == "non-blocking cluster of 3 hosts");
}

TEST_CASE("the built-in platform turns the correction factors off") {
  Platform platform = default_platform(2);
  REQUIRE(platform.settings().size() == 1);
  CHECK(platform.settings()[0].key == "network/model");
  CHECK(platform.settings()[0].value == "raw");
  const Platform copy = platform;
  platform.add_setting({"smpi/test", "1", "here"});
  CHECK(platform.settings().size() == 2);
  CHECK(copy.settings().size() == 1);
}

TEST_CASE("impossible figures and ids are refused") {
  check_refused("at least 1, not 0", [] { return make_platform(Crossbar{.hosts = 0}); });
  check_refused("at most 67108864 hosts", [] { return make_platform(Crossbar{.hosts = (1 << 26) + 1}); });
  check_refused("speed must be positive", [] { return make_platform(Crossbar{.speed = 0}); });
  check_refused("bandwidth must be positive", [] { return make_platform(Crossbar{.bandwidth = infinity}); });
  check_refused("not negative, not -1", [] { return make_platform(Crossbar{.latency = -1}); });
  check_refused("at least one core", [] { return make_platform(Crossbar{.cores = 0}); });
  check_refused("no host 2", [] { return default_platform(2).host(2); });
  check_refused("no link 7", [] { return default_platform(2).link_name(7); });
  CHECK_THROWS_AS(static_cast<void>(default_platform(1).host(0).speed(1)), UsageError);
}

TEST_CASE("names are made from the radical, and parsed back, whatever digits surround the number") {
  const Platform platform =
      make_platform(Flat{.hosts = 6}, {.prefix = "r1", .suffix = "0.lan", .radical = "7, 010-12,5-3,0-1"});
  const std::vector<std::string> names{"r170.lan", "r1100.lan", "r1110.lan", "r1120.lan", "r100.lan", "r110.lan"};
  for (HostId id = 0; id < names.size(); ++id) {
    CHECK(platform.host(id).name() == names[id]);
    CHECK(platform.find_host(names[id]) == id);
  }
  for (const char* name : {"r1070.lan", "r10.lan", "r140.lan", "r170", "", "r1130.lan"})
    CHECK(!platform.find_host(name));
  check_refused("already a host named 'node-2'", [] { return make_platform(Flat{.hosts = 5}, {.radical = "0-3,2"}); });
  check_refused("'1-' in a radical", [] { return make_platform(Flat{}, {.radical = "1-"}); });
  CHECK(default_platform(1 << 26).find_host("node-67108863") == (1U << 26U) - 1);
}

TEST_CASE("a numeric property has a fallback, and names its host when it is no number") {
  const Platform platform = make_platform(Crossbar{.properties = {{"watts", "80"}, {"watts", "1"}, {"rack", "left"}}});
  CHECK(platform.host(0).property("watts", 0) == 80);
  CHECK(platform.host(0).property("volts", 12) == 12);
  CHECK(platform.host(0).property("rack") == "left");
  CHECK_FALSE(platform.host(0).property("row"));
  check_refused("property 'rack' of host node-0", [&] { return platform.host(0).property("rack", 0); });
}

TEST_CASE("an extension is built once for each host that asks, and never moves") {
  Platform platform = default_platform(100'000);
  const Host host = platform.host(70);
  Power& power = host.extension<Power>();
  power.watts = 1;
  for (HostId id = 0; id < platform.host_count(); id += 7) REQUIRE(platform.host(id).extension<Power>().owner == id);

  const Platform copy = platform;
  const Platform moved = std::move(platform);
  CHECK(&host.extension<Power>() == &power);
  CHECK(moved.host(70) == host);
  CHECK(moved.host(70).extension<Power>().watts == 1);
  CHECK(copy.host(70).extension<Power>().watts == 95);

  const Wide& wide = host.extension<Wide>();
  CHECK(wide.power == &power);
  CHECK(reinterpret_cast<std::uintptr_t>(&wide) % 128 == 0);
}

TEST_CASE("hosts' extensions are destroyed before the shared one that they use") {
  int alive_at_end = -1;
  {
    const Platform platform = default_platform(200);
    for (const HostId id : {3U, 3U, 64U, 199U}) platform.host(id).extension<Counted>();
    CHECK(platform.shared_extension<Census>().alive == 3);
    platform.shared_extension<Census>().report = &alive_at_end;
  }
  CHECK(alive_at_end == 0);
}

TEST_CASE("an extension whose constructor threw is built again") {
  const Platform platform = default_platform(1);
  CHECK_THROWS_AS(platform.host(0).extension<Fussy>(), InputError);
  platform.host(0).extension<Fussy>();
  platform.host(0).extension<Fussy>();
  CHECK(platform.shared_extension<int>() == 2);
}

}  // namespace
}  // namespace smpisim::platform_test
