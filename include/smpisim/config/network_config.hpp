// The parameters of the flow-level network, and the named models that set them.
#pragma once

#include <cstddef>
#include <optional>

#include "smpisim/base/segment_table.hpp"

namespace smpisim {

enum class NetworkModel { smpi, lv08, cm02, raw, constant, automatic };

/// A parameter left empty takes the value of the model.
struct NetworkConfig {
  /// `automatic` is raw, unless a table of factors is given: those are fitted under SMPI.
  [[nodiscard]] NetworkModel chosen_model() const {
    if (model != NetworkModel::automatic) return model;
    return latency_factor || bandwidth_factor ? NetworkModel::smpi : NetworkModel::raw;
  }

  NetworkModel model = NetworkModel::automatic;
  std::optional<SegmentTable> latency_factor{};    ///< under Constant, the duration of every transfer
  std::optional<SegmentTable> bandwidth_factor{};  ///< scales a flow's progress, not what it takes from its links
  std::optional<double> weight_s{};                ///< bytes; each link adds S / bandwidth to a flow's penalty
  std::optional<double> tcp_gamma{};               ///< bytes; caps a flow at gamma / (2 latency), unless 0
  std::optional<bool> cross_traffic{};             ///< whether a flow also loads its return route
  bool follows_links = true;        ///< whether a transfer can go faster than its links were when it started
  std::size_t envelope_bytes = 16;  ///< sent with every message

  // What-ifs, applied on top of the platform.
  double bandwidth_scale = 1;
  double latency_scale = 1;
  double added_latency = 0;  ///< seconds, added to each transfer between two hosts after the latency factor
};

/// A NetworkConfig with the model's own values filled in.
struct NetworkParameters {
  explicit NetworkParameters(const NetworkConfig& config) {
    switch (config.chosen_model()) {
      case NetworkModel::smpi:
        latency_factor = smpi_latency_factor;
        bandwidth_factor = smpi_bandwidth_factor;
        weight_s = 8775;
        break;
      case NetworkModel::lv08:
        latency_factor = SegmentTable{13.01};
        bandwidth_factor = SegmentTable{0.97};
        weight_s = 20537;
        break;
      case NetworkModel::raw:
        tcp_gamma = 0;
        cross_traffic = false;
        break;
      case NetworkModel::constant:
        latency_factor = SegmentTable{13.01};
        break;
      case NetworkModel::cm02:
      case NetworkModel::automatic:
        break;
    }
    if (config.latency_factor) latency_factor = *config.latency_factor;
    if (config.bandwidth_factor) bandwidth_factor = *config.bandwidth_factor;
    weight_s = config.weight_s.value_or(weight_s);
    tcp_gamma = config.tcp_gamma.value_or(tcp_gamma);
    cross_traffic = config.cross_traffic.value_or(cross_traffic);
  }

  // SimGrid's calibration of a Gigabit Ethernet cluster.
  static constexpr SegmentTable smpi_latency_factor{
      "0:2.01467;257:1.95341;732:1.9503;1426:1.61075;3484:1.88101;5776:2.18796;9376:2.59299;15424:3.48845;"
      "65472:11.6436"};
  static constexpr SegmentTable smpi_bandwidth_factor{
      "0:0.812084;257:0.338112;732:0.341987;1426:0.608902;3484:0.77493;5776:1.08739;9376:0.58729;15424:0.697866;"
      "65472:0.940694"};
  /// The share of its rate with which a flow loads each link of its return route.
  static constexpr double cross_traffic_weight = 0.05;

  double weight_s = 0;
  double tcp_gamma = 4194304;
  bool cross_traffic = true;
  SegmentTable latency_factor;
  SegmentTable bandwidth_factor;
};

}  // namespace smpisim
