#include "smpisim/flow/sharing.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <cstdlib>
#include <random>
#include <vector>

#include "tests/flow/plain_solver.hpp"

namespace sharing_test {

using namespace smpisim;

struct Finish : Callback {
  const Engine* engine = nullptr;
  double time = -1;
};

std::vector<double> solved_times(const std::vector<double>& capacities, const std::vector<plain::Flow>& flows) {
  Engine engine{0};
  Sharing sharing{engine, capacities.size(), [&](ResourceId id) { return capacities[id]; }};
  std::vector<Finish> finishes(flows.size());
  for (std::size_t f = 0; f < flows.size(); ++f) {
    const plain::Flow& wanted = flows[f];
    Flow& flow = sharing.create(
        {wanted.amount, wanted.cap * wanted.penalty, 1 / wanted.penalty, 1 / wanted.penalty, 0.05 / wanted.penalty},
        wanted.uses.size());
    for (std::uint32_t u = 0; u < wanted.uses.size(); ++u) {
      Sharing::set_use(flow, u, static_cast<ResourceId>(wanted.uses[u].first), wanted.uses[u].second != 1);
    }
    finishes[f].engine = &engine;
    finishes[f].fire = [](Callback& self) {
      static_cast<Finish&>(self).time = static_cast<Finish&>(self).engine->now();
    };
    sharing.start(flow, wanted.start, finishes[f]);
  }
  engine.run();
  std::vector<double> times(flows.size());
  for (std::size_t f = 0; f < flows.size(); ++f) times[f] = finishes[f].time;
  return times;
}

struct Shape {
  std::size_t flows;
  std::size_t resources;
  std::size_t hubs;  // every flow crosses one of the first so many resources
  bool is_regular;   // few distinct figures, so that levels and dates tie
  double spread_of_penalties;
};

void check_against_oracle(const Shape& shape, unsigned seed) {
  std::mt19937 random{seed};
  const auto below = [&](std::size_t count) { return random() % count; };
  const auto figure = [&](double low, double high) {
    const std::size_t steps = shape.is_regular ? 2 : 100'000;
    return low * std::pow(high / low, static_cast<double>(below(steps)) / static_cast<double>(steps - 1));
  };
  std::vector<double> capacities(shape.resources);
  for (std::size_t r = 0; r < shape.resources; ++r) capacities[r] = figure(1, 4) * (r < shape.hubs ? figure(1, 8) : 1);
  std::vector<plain::Flow> flows(shape.flows);
  for (plain::Flow& flow : flows) {
    flow = {figure(1, 20) - 1, figure(1, 8), figure(0.25, 4), figure(1, shape.spread_of_penalties), {}};
    if (shape.hubs > 0) flow.uses.emplace_back(below(shape.hubs), 1);
    for (std::size_t u = below(5); u > 0; --u) flow.uses.emplace_back(below(shape.resources), below(2) == 0 ? 1 : 0.05);
  }
  const std::vector<double> expected = plain::finish_times(capacities, flows);
  const std::vector<double> got = solved_times(capacities, flows);
  double worst = 0;
  for (std::size_t f = 0; f < flows.size(); ++f) worst = std::max(worst, std::abs(got[f] / expected[f] - 1));
  CAPTURE(seed);
  CAPTURE(shape.flows);
  CAPTURE(shape.resources);
  REQUIRE(worst < 1e-8);
}

/// SMPISIM_SEEDS=100 tries a hundred times as many.
unsigned seeds(unsigned usual) {
  const char* times = std::getenv("SMPISIM_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  return times == nullptr ? usual : usual * static_cast<unsigned>(std::strtoul(times, nullptr, 10));
}

TEST_CASE("two flows share a link in inverse proportion to their penalties, and the survivor takes it all") {
  const std::vector<double> times = solved_times({12}, {{0, 8, 100, 1, {{0, 1}}}, {0, 16, 100, 2, {{0, 1}}}});
  CHECK(times[0] == doctest::Approx(8.0 / 8));
  CHECK(times[1] == doctest::Approx(1 + (16.0 - 4) / 12));
}

TEST_CASE("a capped flow leaves its surplus to the others") {
  const std::vector<double> times = solved_times({10}, {{0, 2, 1, 1, {{0, 1}}}, {0, 9, 100, 1, {{0, 1}}}});
  CHECK(times[0] == doctest::Approx(2));
  CHECK(times[1] == doctest::Approx(1));
}

TEST_CASE("sparse random systems finish when the plain solver says") {
  for (unsigned seed = 0; seed < seeds(60); ++seed) {
    check_against_oracle(
        {.flows = 25, .resources = 20, .hubs = 0, .is_regular = seed % 2 == 0, .spread_of_penalties = 3}, seed);
  }
}

TEST_CASE("crowded resources, whose flows move as convoys, finish when the plain solver says") {
  for (unsigned seed = 0; seed < seeds(8); ++seed) {
    const bool is_regular = seed % 2 == 0;
    check_against_oracle({90, 60, 1, is_regular, 2}, seed);
    check_against_oracle({120, 12, 3, is_regular, 2}, seed);
    check_against_oracle({120, 5, 0, is_regular, 1}, seed);
  }
}

TEST_CASE("flows that nearly starve finish when the plain solver says") {
  for (unsigned seed = 0; seed < seeds(12); ++seed) check_against_oracle({60, 10, 2, seed % 2 == 0, 1e5}, seed);
}

}  // namespace sharing_test
