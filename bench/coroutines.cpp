// Usage: coroutines PLATFORM.xml RANKS PATTERN ARGUMENT... [--cfg=NAME:VALUE]...
// Runs one of the patterns as coroutines, and prints its makespan and its number of messages.
#include <algorithm>
#include <cstdio>
#include <smpisim/coll/catalog.hpp>
#include <smpisim/smpisim.hpp>
#include <smpisim/xml/load_platform.hpp>
#include <string>
#include <vector>

#include "bench/patterns.hpp"

int main(int argc, char** argv) try {
  using namespace smpisim;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 3) throw InputError{"usage: coroutines PLATFORM.xml RANKS PATTERN ARGUMENT... [--cfg=NAME:VALUE]"};
  Config config = Config::simgrid();  // the messages of the SimGrid run that it is set beside
  std::vector<int> arguments;
  for (const std::string& word : std::span{words}.subspan(3)) {
    if (word.starts_with("--cfg=")) {
      set_option(config, word.substr(6));
    } else {
      arguments.push_back(std::stoi(word));
    }
  }
  const auto* pattern = std::ranges::find(patterns::all, words[2], &patterns::Pattern::name);
  if (pattern == patterns::all.end() || arguments.size() != pattern->argument_count) {
    throw_input_error("no pattern '", words[2], "' takes ", arguments.size(), " arguments");
  }
  Simulation sim{load_platform(words[0]), config};
  select_algorithms(sim.algorithms(), config.algorithms);
  sim.launch(std::stoi(words[1]), [&](Rank& self) { return pattern->program(self, arguments); });
  const Report report = sim.run();
  std::printf("makespan %.12e messages %s\n", report.makespan, std::to_string(report.messages).c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
