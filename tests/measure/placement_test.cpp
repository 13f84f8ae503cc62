#include <vector>

#include "tests/measure/support.hpp"

namespace measure_test {

TEST_CASE("launched ranks fill a host's cores first, or under SimGrid's defaults take the hosts in turn") {
  const auto hosts_under = [](const Config& config) {
    Simulation sim{make_platform(Crossbar{.hosts = 2, .cores = 2}), config};
    sim.launch(5, [](Rank& self) { return self.compute(1); });
    std::vector<HostId> hosts(5);
    for (RankId rank = 0; rank < 5; ++rank) hosts[rank] = sim.rank(rank).host().id();
    return hosts;
  };
  CHECK(hosts_under({}) == std::vector<HostId>{0, 0, 1, 1, 0});
  CHECK(hosts_under(Config::simgrid()) == std::vector<HostId>{0, 1, 0, 1, 0});
}

}  // namespace measure_test
