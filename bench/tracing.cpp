// Usage: tracing PLATFORM.xml RANKS plain|explain PATTERN ARGUMENT...
// Runs one of the patterns as coroutines, where a message is cheapest and an observer therefore shows most.
#include <algorithm>
#include <cstdio>
#include <smpisim/analysis/analysis.hpp>
#include <smpisim/smpisim.hpp>
#include <smpisim/xml/load_platform.hpp>
#include <string>
#include <vector>

#include "bench/patterns.hpp"

int main(int argc, char** argv) {
  using namespace smpisim;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto* pattern = std::ranges::find(patterns::all, words.at(3), &patterns::Pattern::name);
  if (pattern == patterns::all.end() || words.size() != 4 + pattern->argument_count) return 2;
  std::vector<int> arguments;
  for (const std::string& word : std::span{words}.subspan(4)) arguments.push_back(std::stoi(word));
  Analysis analysis;
  Simulation sim{load_platform(words[0])};
  if (words[2] == "explain") sim.observe(analysis);
  sim.launch(std::stoi(words[1]), [&](Rank& self) { return pattern->program(self, arguments); });
  std::printf("makespan %.12e\n", sim.run().makespan);
}
