#include "smpisim/flow/machine.hpp"

#include <doctest/doctest.h>

#include <list>
#include <memory>

#include "smpisim/flow/actor.hpp"
#include "smpisim/platform/builder.hpp"
#include "smpisim/platform/crossbar.hpp"

namespace machine_test {

using namespace smpisim;
using doctest::Approx;

struct Bench {
  explicit Bench(Platform platform, const NetworkConfig& network = {})
      : machine{std::move(platform), network, 1e-9, 1} {}

  Actor& on(HostId host) { return actors.emplace_back(machine, machine.platform().host(host), 0); }

  Actor& transfer(HostId from, HostId to, std::size_t bytes) {
    Actor& actor = on(from);
    actor.begin(actor.transfer(machine.platform().host(to), bytes));
    return actor;
  }

  Actor& compute(double flops, double core_fraction = 1) {
    Actor& actor = on(0);
    actor.begin(actor.compute(flops, core_fraction));
    return actor;
  }

  Machine machine;
  std::list<Actor> actors;
};

double lone_transfer(const Crossbar& crossbar, const NetworkConfig& network, std::size_t bytes) {
  Bench bench{make_platform(crossbar), network};
  const Actor& actor = bench.transfer(0, 1, bytes);
  bench.machine.run();
  return actor.finish_time();
}

TEST_CASE("a lone transfer takes its corrected latency, then its bytes and envelope at the corrected bandwidth") {
  const Crossbar ethernet{.hosts = 2, .bandwidth = 125e6, .latency = 40e-6};
  const auto time = [&](NetworkModel model) { return lone_transfer(ethernet, {.model = model}, 1'000'000); };
  CHECK(time(NetworkModel::smpi) == Approx(40e-6 * 11.6436 + 1000016 / (125e6 * 0.940694)).epsilon(1e-12));
  CHECK(time(NetworkModel::lv08) == Approx(40e-6 * 13.01 + 1000016 / (125e6 * 0.97)).epsilon(1e-12));
  CHECK(time(NetworkModel::cm02) == Approx(40e-6 + 1000016 / 125e6).epsilon(1e-12));
  CHECK(time(NetworkModel::constant) == Approx(13.01).epsilon(1e-12));
}

TEST_CASE("the TCP window caps a distant transfer, except under the raw model") {
  const Crossbar distant{.hosts = 2, .bandwidth = 1e9, .latency = 0.5};
  CHECK(lone_transfer(distant, {.model = NetworkModel::cm02}, 4194304 - 16) == Approx(1.5));
  CHECK(lone_transfer(distant, {.model = NetworkModel::raw}, 4194304 - 16) == Approx(0.5 + 4194304 / 1e9));
}

TEST_CASE("what-ifs scale and add to the platform's figures") {
  const NetworkConfig network{
      .model = NetworkModel::raw, .envelope_bytes = 0, .bandwidth_scale = 2, .latency_scale = 3, .added_latency = 7};
  CHECK(lone_transfer({.hosts = 2, .bandwidth = 100, .latency = 1}, network, 100) == Approx(3 + 7 + 0.5));
}

TEST_CASE("opposite transfers slow each other by their cross-traffic") {
  Bench bench{make_platform(Crossbar{.hosts = 2, .bandwidth = 100, .latency = 1}),
              {.model = NetworkModel::cm02, .envelope_bytes = 0}};
  const Actor& out = bench.transfer(0, 1, 100);
  bench.transfer(1, 0, 100);
  bench.machine.run();
  CHECK(out.finish_time() == Approx(1 + 1.05));
}

TEST_CASE("computations share the cores, and one with a low cap leaves its surplus") {
  Bench bench{make_platform(Crossbar{.hosts = 1, .speed = 10, .cores = 2})};
  const Actor& slight = bench.compute(4, 0.2);
  const Actor& first = bench.compute(9);
  const Actor& second = bench.compute(19);
  bench.machine.run();
  CHECK(slight.finish_time() == Approx(2));
  CHECK(first.finish_time() == Approx(1));
  CHECK(second.finish_time() == Approx(2));
}

TEST_CASE("a computation follows its host's speed profile, through a standstill too") {
  Cluster cluster;
  cluster.host.speeds = {10};
  cluster.host.speed_profile = std::make_shared<Profile>(std::vector<Profile::Step>{{1, 0.5}, {2, 0}, {5, 2}});
  Bench bench{make_platform(Flat{.hosts = 1}, cluster)};
  const Actor& first = bench.compute(5 + 2.5 + 10);
  const Actor& second = bench.compute(5 + 2.5 + 10 + 20);
  bench.machine.run();
  CHECK(first.finish_time() == Approx(6));
  CHECK(second.finish_time() == Approx(7));
}

TEST_CASE(
    "a transfer follows its link's profile, and under SimGrid's rule never above the bandwidth that it started with") {
  const auto time_with = [](std::vector<Profile::Step> steps, bool follows) {
    PlatformBuilder builder;
    const ZoneId zone = builder.add_zone(PlatformBuilder::top, "zone", Routing::full);
    builder.add_host(zone, "a");
    builder.add_host(zone, "b");
    const auto profile = std::make_shared<const Profile>(std::move(steps));
    builder.add_link({.name = "wire", .bandwidth = 10, .latency = 0, .bandwidth_profile = profile});
    builder.add_route(zone, {.from = "a", .to = "b", .links = {builder.link("wire")}});
    Bench bench{std::move(builder).build(),
                {.model = NetworkModel::raw, .follows_links = follows, .envelope_bytes = 0}};
    const Actor& actor = bench.transfer(0, 1, 40);
    bench.machine.run();
    return actor.finish_time();
  };
  CHECK(time_with({{1, 20}, {3, 5}}, false) == Approx(3 + (40.0 - 30) / 5));
  CHECK(time_with({{0, 0}, {2, 20}}, false) == Approx(2 + 40.0 / 10));
  CHECK(time_with({{1, 20}, {2, 5}}, true) == Approx(2 + (40.0 - 30) / 5));
  CHECK(time_with({{0, 0}, {2, 20}}, true) == Approx(2 + 40.0 / 20));
}

}  // namespace machine_test
