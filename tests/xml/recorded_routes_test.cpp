// The .routes files were written by record_routes.py, from SimGrid 3.32.
#include <doctest/doctest.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "smpisim/xml/load_platform.hpp"
#include "tests/platform/routes.hpp"

namespace smpisim::xml_test {
namespace {

TEST_CASE("routes are SimGrid's, link by link") {
  for (const std::string name : {"flat", "torus", "limited_torus", "fat_tree", "dragonfly", "twin_topologies",
                                 "cluster_zone", "peers", "coordinates", "floyd", "dijkstra", "nested"}) {
    const Platform platform = load_platform("tests/xml/recorded/" + name + ".xml");
    std::ifstream recorded{"tests/xml/recorded/" + name + ".routes"};
    int pairs = 0;
    for (std::string line; std::getline(recorded, line); ++pairs) {
      INFO(name, ": ", line);
      std::istringstream words{line};
      std::string from;
      std::string to;
      double latency = 0;
      words >> from >> to >> latency;
      std::vector<std::pair<std::string, double>> expected;
      for (std::string link; words >> link;) {
        expected.emplace_back(link.substr(0, link.find('/')), std::stod(link.substr(link.find('/') + 1)));
      }
      const Route route = platform_test::route_of(platform, from, to);
      std::vector<std::pair<std::string, double>> found;
      for (const Hop& hop : route.hops()) found.emplace_back(platform.link_name(hop.link), hop.spec->bandwidth);
      if (name == "dijkstra") {  // SimGrid lists the links of each leg backwards
        std::ranges::sort(expected);
        std::ranges::sort(found);
      }
      CHECK(found == expected);
      CHECK(std::abs(route.latency() - latency) <= 1e-9 * latency);
    }
    CHECK(pairs >= 4);
  }
}

}  // namespace
}  // namespace smpisim::xml_test
