// The result of a calibration: a flat cluster of one rank a host, and the options of the SMPI model that go with it.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "smpisim/config/options.hpp"
#include "smpisim/platform/flat.hpp"
#include "smpisim/report/markup.hpp"
#include "smpisim/study/scenario.hpp"

namespace smpisim {

struct FittedPlatform {
  struct Option {
    std::string key;
    std::string value;
    bool is_for_simgrid = true;  ///< if not, the file hides it from smpirun
  };

  /// Its first two hosts.
  [[nodiscard]] Scenario scenario() const {
    Cluster cluster;
    cluster.host.speeds.front() = speed;
    cluster.bandwidth = bandwidth;
    cluster.latency = latency / 2;
    cluster.limiter_bandwidth = two_way_bandwidth;
    Scenario scenario{make_platform(Flat{.hosts = 2}, cluster)};
    for (const Option& option : options) set_option(scenario.config, option.key, option.value);
    return scenario;
  }

  /// A platform file, which SimGrid reads too.
  [[nodiscard]] std::string xml(int hosts) const {
    std::string shared;
    std::string own;
    for (const auto& [key, value, is_for_simgrid] : options) {
      (is_for_simgrid ? shared : own) +=
          fmt::format("    <prop id=\"{}{}\" value=\"{}\"/>\n", is_for_simgrid ? "" : "smpisim:", key, value);
    }
    return fmt::format(R"(<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Written by smpisim calibrate. Each host holds one rank, and any two are as far apart as the two measured. -->
<platform version="4.1">
  <config>
{0}  </config>
  <zone id="world" routing="Full">
    <prop id="measured" value="{1}"/>
{2}    <cluster id="calibrated" prefix="node-" suffix="" radical="0-{3}" speed="{4:.6g}f"
             bw="{5:.6g}Bps" lat="{6:.6g}s" sharing_policy="SPLITDUPLEX"{7}
             loopback_bw="{5:.6g}Bps" loopback_lat="{8:.6g}s"/>
  </zone>
</platform>
)",
                       shared, markup_text(origin), own, hosts - 1, speed, bandwidth, latency / 2,
                       two_way_bandwidth > 0 ? fmt::format(" limiter_link=\"{:.6g}Bps\"", two_way_bandwidth) : "",
                       latency);
  }

  std::string origin;            ///< the library and the host that were measured
  double speed = 1e9;            ///< flop/s of a rank while the other computes too
  double bandwidth = 1e9;        ///< bytes a second, of the largest messages
  double latency = 1e-6;         ///< of the smallest, without their overheads
  double two_way_bandwidth = 0;  ///< of both directions together; 0 if they do not slow each other
  std::vector<Option> options;
};

}  // namespace smpisim
