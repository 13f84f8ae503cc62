#include "smpisim/config/options.hpp"

#include <doctest/doctest.h>

#include <set>
#include <string>
#include <vector>

#include "smpisim/config/option_lookup.hpp"
#include "smpisim/platform/platform.hpp"

namespace options_test {

using smpisim::Config;

std::string refusal(std::string_view setting) {
  try {
    Config config;
    set_option(config, setting);
  } catch (const smpisim::InputError& error) {
    return error.what();
  }
  return "";
}

TEST_CASE("an option is set under either spelling, with units") {
  Config config;
  CHECK(set_option(config, "precision/timing:1ps"));
  CHECK(set_option(config, "network/bandwidth-factor", " 0.5 "));
  CHECK(set_option(config, "smpi/send_is_detached_thresh:4KiB"));
  CHECK(set_option(config, "smpi/os:0:1:2;100:3:4"));
  CHECK(set_option(config, "network/model:cm02"));
  CHECK(set_option(config, "network/crosstraffic:OFF"));
  CHECK(set_option(config, "smpi/host-speed:2Gf"));
  CHECK(set_option(config, "smpi/reduce-scatter:mpich"));
  CHECK(config.precision == 1e-12);
  CHECK(config.network.bandwidth_factor == smpisim::SegmentTable{0.5});
  CHECK(config.protocol.detached_below == 4096);
  CHECK(config.protocol.send_overhead.cost(101) == 407);
  CHECK(config.network.model == smpisim::NetworkModel::cm02);
  CHECK(config.network.cross_traffic == false);
  CHECK(config.compute.host_speed == 2e9);
  CHECK(config.algorithms.at("reduce_scatter") == "mpich");
  CHECK(config.given_options.at("surf/precision") == "1ps");
  CHECK(set_option(config, "smpi/host-speed:auto"));
  CHECK(!config.compute.host_speed);
}

TEST_CASE("weights select counted computation, and turning computation off wins in either order") {
  using Charge = smpisim::ComputeConfig::Charge;
  Config config;
  set_option(config, "smpi/flops-per-event:perf::INSTRUCTIONS;PAPI_L3_TCM=200");
  CHECK(config.compute.charge == Charge::counted);
  REQUIRE(config.compute.weights.size() == 2);
  CHECK(config.compute.weights[0].event == "perf::INSTRUCTIONS");
  CHECK(config.compute.weights[1].flops == 200);
  set_option(config, "smpi/simulate-computation:no");
  CHECK(config.compute.charge == Charge::declared);
  set_option(config, "smpi/flops-per-event:PAPI_FP_OPS");
  CHECK(config.compute.charge == Charge::declared);
}

TEST_CASE("no key is listed twice, and every default reads back as itself") {
  Config config;
  std::multiset<std::string_view> keys{smpisim::algorithm_options.begin(), smpisim::algorithm_options.end()};
  keys.insert(smpisim::needless_options.begin(), smpisim::needless_options.end());
  for (const auto& option : smpisim::unsupported_options) keys.insert(option.key);
  for (const smpisim::Option& option : option_table(config)) {
    keys.insert(option.key);
    if (*option.alias != '\0') keys.insert(option.alias);
    const std::string text = option.field.text();
    if (text.empty()) continue;
    CHECK(set_option(config, option.key, text));
    CHECK(option.field.text() == text);
  }
  for (const std::string_view key : keys) CHECK(keys.count(key) == 1);
}

TEST_CASE("a bad option is refused with its key and the reason") {
  CHECK(refusal("smpi/host-sped:1").find("the nearest is 'smpi/host-speed'") != std::string::npos);
  CHECK(refusal("smpi/test:-1") == "option smpi/test: -1 is out of range: it must be 0 or more");
  CHECK(refusal("smpi/bw-factor:0:1;100:0") == "option smpi/bw-factor: 0 is out of range: it must be above 0");
  CHECK(refusal("smpi/async-small-thresh:1.5") == "option smpi/async-small-thresh: '1.5' is not a whole number");
  CHECK(refusal("network/model:IB") ==
        "option network/model: 'IB' is not one of SMPI, LV08, CM02, raw, Constant, auto");
  CHECK(refusal("tracing:maybe").starts_with("option tracing: 'maybe' is not one of yes, no"));
  CHECK(refusal("smpi/os").ends_with("is not of the form name:value"));
  CHECK(refusal("smpi/barrier-collectives:yes").starts_with("option smpi/barrier-collectives:yes is not supported"));
}

TEST_CASE("SimGrid's own tuning, and an unsupported option at its harmless value, are not needed") {
  Config config;
  CHECK(!set_option(config, "network/optim:Full"));
  CHECK(!set_option(config, "smpi/barrier-collectives:off"));
  CHECK(config.given_options.empty());
}

TEST_CASE("a platform sets only what the user has not chosen") {
  Config config;
  config.costs.test = 5;
  config.algorithms["bcast"] = "flattree";
  set_option(config, "network/model:SMPI");  // the default, but chosen
  const std::vector<smpisim::Setting> settings{{"smpi/test", "7", "a:1"},
                                               {"network/model", "raw", "a:2"},
                                               {"smpi/bcast", "mpich", "a:3"},
                                               {"smpi/iprobe", "9", "a:4"}};
  apply_settings(config, settings);
  CHECK(config.costs.test == 5);
  CHECK(config.network.model == smpisim::NetworkModel::smpi);
  CHECK(config.algorithms.at("bcast") == "flattree");
  CHECK(config.costs.iprobe == 9);
}

TEST_CASE("a platform's bad setting names its line, even if it is overruled") {
  Config config;
  config.costs.test = 5;
  const std::vector<smpisim::Setting> bad{{"smpi/test", "-1", "a.xml:3"}};
  CHECK_THROWS_WITH(apply_settings(config, bad), "a.xml:3: option smpi/test: -1 is out of range: it must be 0 or more");
  const std::vector<smpisim::Setting> contradictory{{"smpi/async-small-thresh", "70000", "a.xml:4"}};
  apply_settings(config, contradictory);
  CHECK_THROWS_WITH(check_options(config),
                    "smpi/async-small-thresh (70000) may not exceed smpi/send-is-detached-thresh (65536)");
}

}  // namespace options_test
