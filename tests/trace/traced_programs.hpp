// Usage: traced_programs PROGRAM [FILE OPTIONS]...
// Runs an example, or one of the programs here, once, and writes a trace for each list of options (joined by commas).
// A file whose name ends in .html gets a report.
#pragma once

#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/analysis/html_report.hpp"
#include "smpisim/platform/builder.hpp"
#include "smpisim/trace/chrome.hpp"
#include "smpisim/trace/paje.hpp"
#include "tests/analysis/mixed_program.hpp"

namespace traced {

inline std::vector<std::pair<std::string, smpisim::TracingConfig>> outputs;

/// Of an example that runs several simulations, the last small one is traced.
inline void attach_writers(smpisim::SimulationBase& sim, std::vector<std::unique_ptr<smpisim::Observer>>& writers) {
  static bool is_first = true;
  if (!std::exchange(is_first, false) && sim.world().rank_count() > 8) return;
  for (const auto& [path, options] : outputs) {
    if (path.ends_with(".html")) {
      writers.push_back(std::make_unique<smpisim::HtmlReport>(path));
    } else if (options.format == smpisim::TracingConfig::Format::chrome) {
      writers.push_back(std::make_unique<smpisim::ChromeWriter>(path, options));
    } else {
      writers.push_back(std::make_unique<smpisim::PajeWriter>(path, options));
    }
    sim.observe(*writers.back());
  }
}

}  // namespace traced

namespace smpisim {

template <class Counters = NoCounters>
class TracedSimulation : public Simulation<Counters> {
 public:
  explicit TracedSimulation(Platform platform, Config config = {}, Counters counters = {})
      : Simulation<Counters>{std::move(platform), std::move(config), std::move(counters)} {}

  Report run() {
    traced::attach_writers(*this, writers_);
    return Simulation<Counters>::run();
  }

 private:
  std::vector<std::unique_ptr<Observer>> writers_;
};

}  // namespace smpisim

namespace traced {

using namespace smpisim;

inline int every_family() {
  TracedSimulation sim{make_platform(Crossbar{.hosts = 2}), {}, MockCounters{"PAPI_FP_OPS"}};
  sim.launch(3, [&](Rank& self) {
    sim.counters().add("PAPI_FP_OPS", 1000 * (self.id() + 1));
    return mixed::program(self, {.seed = 1, .rounds = mixed::kinds});
  });
  sim.run();
  return 0;
}

/// Messages that outlive their ranks, are never received or are let go; then a deadlock. Its names are awkward too.
inline int loose_ends() {
  PlatformBuilder builder;
  const std::vector<std::string> hosts{"rank-0", "a \"b\" #c\\\xFF"};
  for (const std::string& host : hosts) builder.add_host(PlatformBuilder::top, host);
  builder.add_link({.name = "1", .bandwidth = 1e6, .latency = 1e-3});
  builder.add_route(PlatformBuilder::top, {.from = hosts[0], .to = hosts[1], .links = {builder.link("1")}});
  TracedSimulation sim{std::move(builder).build(), {}, MockCounters{"MPI_STATE", "2", "a b"}};
  sim.launch(4, [](Rank& self) -> Task<> {
    const Comm world = self.world();
    const Buffer data = phantom<char>(100);
    if (self.id() == 0) co_await world.recv(data, 1, 0, {"", 0});
    if (self.id() == 1) {
      for (const int peer : {0, 0, 2, 3}) co_await world.send(data, peer, 0, {"# \"odd\"\n.c", 1});
      Request withdrawn = co_await world.issend(data, 0, 9);
      co_await self.cancel(withdrawn);
      co_await withdrawn;
    }
    if (self.id() == 2) {
      Request let_go = co_await world.irecv(data, 1);
      let_go.detach();
    }
    if (self.id() == 3) co_await world.ssend(data, 0, 5);
  });
  try {
    sim.run();
  } catch (const Deadlock&) {
    return 0;
  }
  return 1;
}

inline std::map<std::string, std::function<int()>>& programs() {
  static std::map<std::string, std::function<int()>> all{{"every_family", every_family}, {"loose_ends", loose_ends}};
  return all;
}

inline bool add_example(const char* name, int (*example)()) { return programs().emplace(name, example).second; }

inline bool add_example(const char* name, int (*example)(int, char**)) {
  const auto without_arguments = [example, word = std::string{name}]() mutable {
    std::array<char*, 2> words{word.data(), nullptr};
    return example(1, words.data());
  };
  return programs().emplace(name, without_arguments).second;
}

inline int run_named(const std::vector<std::string>& words) {
  for (std::size_t i = 1; i + 1 < words.size(); i += 2) {
    Config config;
    for (std::string_view rest = words[i + 1]; !rest.empty();) set_option(config, take_field(rest, ','));
    outputs.emplace_back(words[i], config.tracing);
  }
  return programs().at(words.at(0))();
}

}  // namespace traced
