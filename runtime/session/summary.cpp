// The few lines on standard error that say what was predicted, and under which assumptions.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <iterator>

#include "runtime/session/session.hpp"
#include "smpisim/config/option_field.hpp"
#include "smpisim/io/quantities.hpp"

namespace smpisim::cli {

namespace {

std::string placement_text(const Setup& setup) {
  std::vector<int> ranks_on(std::ranges::max(setup.placement) + std::size_t{1});
  for (int rank = 0; rank < setup.ranks; ++rank) ++ranks_on[setup.host_of(rank)];
  const auto hosts = static_cast<std::uint64_t>(std::ranges::count_if(ranks_on, [](int ranks) { return ranks > 0; }));
  const auto fullest = std::ranges::max_element(ranks_on);
  std::string text = fmt::format("{} on {}, {}", count_text(static_cast<std::uint64_t>(setup.ranks), "rank"),
                                 count_text(hosts, "host"), setup.placement_name);
  if (*fullest > 1) {
    const int cores = setup.platform.host(static_cast<HostId>(fullest - ranks_on.begin())).cores();
    text += fmt::format("; up to {} on a host of {}", *fullest, count_text(static_cast<std::uint64_t>(cores), "core"));
  }
  return text;
}

/// "bandwidth x 0.34 to 1.1", or nothing if the table changes nothing.
void add_factor(std::vector<std::string>& terms, std::string_view what, const SegmentTable& table) {
  if (table.empty()) return;
  const auto [least, most] = std::ranges::minmax(table.segments(), {}, &Segment::constant);
  if (least.constant != most.constant) {
    terms.push_back(fmt::format("{} x {:.3g} to {:.3g} by size", what, least.constant, most.constant));
  } else if (least.constant != 1) {
    terms.push_back(fmt::format("{} x {:.4g}", what, least.constant));
  }
}

std::string network_text(const Setup& setup) {
  const NetworkConfig& network = setup.config.network;
  const NetworkParameters parameters{network};
  std::vector<std::string> terms;
  if (network.model == NetworkModel::constant) {
    terms.push_back("a transfer takes " + duration_text(parameters.latency_factor.factor(network.envelope_bytes)));
  } else {
    add_factor(terms, "latency", parameters.latency_factor);
    add_factor(terms, "bandwidth", parameters.bandwidth_factor);
    if (parameters.cross_traffic) terms.emplace_back("5% cross-traffic");
    if (terms.empty()) terms.emplace_back("no correction factors");
  }
  return fmt::format("{}{}: {}", detail::network_model_names[static_cast<std::size_t>(network.chosen_model())],
                     setup.model_origin.empty() ? "" : ", set by " + setup.model_origin, fmt::join(terms, ", "));
}

std::string algorithms_text(const Config& config) {
  std::vector<std::string> choices;
  for (const auto& [operation, name] : config.algorithms) choices.push_back(fmt::format("{} {}", operation, name));
  return fmt::format("{}", fmt::join(choices, ", "));
}

/// What the program printed comes first, where both go to one terminal.
void print_error(std::string_view text) {
  std::fflush(stdout);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

Rows assumptions(const Setup& setup) {
  return {{"platform", fmt::format("{}: {}", setup.platform_name, setup.platform.description())},
          {"placement", placement_text(setup)},
          {"network", network_text(setup)},
          {"collectives", algorithms_text(setup.config)}};
}

std::string Workload::charging(const Setup& setup) const {
  const ComputeConfig& compute = setup.config.compute;
  if (compute.charge == ComputeConfig::Charge::declared) return "not measured; only explicit computation takes time";
  if (compute.charge == ComputeConfig::Charge::counted) {
    std::vector<std::string> terms;
    for (const WeightedEvent& weight : compute.weights)
      terms.push_back(fmt::format("{} x {}", weight.flops, weight.event));
    return fmt::format("counted: flops = {}", fmt::join(terms, " + "));
  }
  if (compute.host_speed) return fmt::format("timed: a second here is {:g} flops", *compute.host_speed);
  return fmt::format("timed: a second here lasts a second on {}; smpi/host-speed changes that",
                     setup.platform.host(0).name());
}

void print_remarks(const Results& results, bool with_notes) {
  std::string text;
  if (with_notes) {
    for (const std::string& note : results.notes) text += fmt::format("smpisim: note: {}\n", note);
  }
  for (const std::string& warning : results.warnings) text += fmt::format("smpisim: warning: {}\n", warning);
  print_error(text);
}

void print_summary(const SessionFlags& flags, const Setup& setup, const Results& results) {
  std::string text;
  const auto row = [&text](std::string_view label, std::string_view value) {
    if (!value.empty()) fmt::format_to(std::back_inserter(text), "  {:<12} {}\n", label, value);
  };
  for (int rank = 0; flags.map && rank < setup.ranks; ++rank) {
    fmt::format_to(std::back_inserter(text), "[rank {}] -> {}\n", rank,
                   setup.platform.host(setup.host_of(rank)).name());
  }
  if (!flags.quiet) {
    const Report& report = results.report;
    text += fmt::format("smpisim: predicted time {:.9g} s", report.makespan);
    if (report.makespan > 0 && report.makespan < 1) text += fmt::format(" ({})", duration_text(report.makespan));
    text += fmt::format(", {}\n", count_text(report.messages, "message"));
    for (const auto& [label, value] : assumptions(setup)) row(label, value);
    for (const auto& [label, value] : results.summary) row(label, value);
  }
  print_error(text);
  print_remarks(results, !flags.quiet);
  print_error(results.text);
}

}  // namespace smpisim::cli
