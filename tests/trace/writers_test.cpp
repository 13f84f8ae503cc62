#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "smpisim/trace/paje.hpp"
#include "smpisim/trace/states.hpp"
#include "tests/mpi/harness.hpp"

namespace traced {

using namespace smpisim;
using harness::bytes;
using Lines = std::vector<std::string>;

/// Removed again when it goes.
struct TraceFile {
  ~TraceFile() { std::filesystem::remove(path); }

  /// The lines that begin with one of `prefixes`.
  [[nodiscard]] Lines lines(std::initializer_list<std::string_view> prefixes) const {
    const std::string text = detail::read_text_file(path);
    Lines found;
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view line = take_field(rest, '\n');
      for (const std::string_view prefix : prefixes) {
        if (line.starts_with(prefix)) found.emplace_back(line);
      }
    }
    return found;
  }

  std::string path = std::filesystem::temp_directory_path() / concat("smpisim-", getpid(), ".trace");
};

inline void run(const std::string& path, TracingConfig options, int ranks, const SimulationBase::Program& program) {
  options.precision = options.precision.value_or(1);
  PajeWriter writer{path, options};
  Simulation sim{harness::slow_platform(ranks), harness::round_config()};
  sim.observe(writer);
  sim.launch(ranks, program);
  sim.run();
}

TEST_CASE("a state has the colour that SimGrid gives it") {
  CHECK(state_colour(calls::isend) == "0.52 0.52 1");
  CHECK(state_colour(calls::issend) == "0 0 1");
  CHECK(state_colour(calls::ibcast) == "0 0.78 0.39");
  CHECK(state_colour(calls::iallreduce) == "1 0 1");
  CHECK(state_colour(calls::reduce_scatter) == "0 1 0");
  CHECK(state_colour(calls::start) == "0.5 0.5 0.5");
}

TEST_CASE("a message runs from its posting to the return of its receive, with sizes in bytes") {
  const TraceFile file;
  run(file.path, {.computing = true, .display_sizes = true, .call_location = true}, 2, [](Rank& self) -> Task<> {
    if (self.id() == 0) co_return co_await self.world().send(phantom<double>(25), 1, 7, {"src/a \"b\".c", 3});
    co_await self.compute(2, {"a.c", 4});
    co_await self.world().recv(phantom<double>(25), 0, 7, {"a.c", 5});
  });
  CHECK(file.lines({"15 ", "16 "}) == Lines{"15 0.0 3 0 PTP 1 1_2_7_1 200", "16 3.2 3 0 PTP 2 1_2_7_1"});
  CHECK(file.lines({"5 15 ", "12 0.0 2 1 15 "}) ==
        Lines{"5 15 2 PMPI_Send \"0 0 1\"", "12 0.0 2 1 15 200 \"a 'b'.c\" 3"});
  CHECK(file.lines({"5 17 ", "12 0.0 2 2 17", "13 2.0"}) ==
        Lines{"5 17 2 computing \"0 1 1\"", "12 0.0 2 2 17 0 \"a.c\" 4", "13 2.0 2 2"});
  CHECK(file.lines({"7 "}) == Lines{"7 0.0 1 1", "7 3.2 1 2"});
}

TEST_CASE("the messages of collectives are drawn only on request, with negative tags") {
  const TraceFile file;
  const auto program = [](Rank& self) { return self.world().bcast(bytes(0), 0); };
  run(file.path, {}, 2, program);
  CHECK(file.lines({"15 "}).empty());
  run(file.path, {.internals = true}, 2, program);
  CHECK(file.lines({"15 0.0 3 0 PTP 1 1_2_-", "16 1.0 3 0 PTP 2 1_2_-"}).size() == 2);
}

TEST_CASE("utilisation follows every change of rate") {
  const TraceFile file;
  run(file.path, {.utilisation = true}, 3, [](Rank& self) -> Task<> {
    const Buffer data = bytes(self.id() == 1 ? 1000 : 2000);
    if (self.id() != 0) co_return co_await self.world().send(data, 0);
    std::array<Request, 2> requests;
    for (Request& request : requests) request = co_await self.world().irecv(data, any_source);
    co_await self.wait_all(requests);
    co_await self.compute(2);
  });
  const auto values_of = [&](std::string_view name, std::string_view variable) {
    std::string alias;
    for (const std::string& line : file.lines({"6 "})) {
      if (line.ends_with(name)) alias = line.substr(6, line.find(' ', 6) - 6);
    }
    Lines values;
    for (const std::string& line : file.lines({"8 "})) {
      const std::string middle = concat(' ', variable, ' ', alias, ' ');
      if (line.find(middle) == 5) values.push_back(line.substr(2, 4) + line.substr(5 + middle.size()));
    }
    return values;
  };
  // The two share rank 0's link until the shorter is through.
  CHECK(values_of("2_UP\"", "11") == Lines{"0.0 0", "1.0 500", "3.0 1000", "4.0 0"});
  CHECK(values_of("0_DOWN\"", "11") == Lines{"0.0 0", "1.0 1000", "4.0 0"});
  CHECK(values_of("node-0\"", "8") == Lines{"0.0 0", "4.0 1", "6.0 0"});
}

TEST_CASE("a counter's variable holds its running total") {
  const TraceFile file;
  PajeWriter writer{file.path, {.precision = 0}};
  Simulation sim{harness::slow_platform(1), harness::round_config(), MockCounters{"PAPI_FP_OPS"}};
  sim.observe(writer);
  sim.launch(1, [&](Rank& self) -> Task<> {
    for (const int count : {5, 7}) {
      sim.counters().add("PAPI_FP_OPS", count);
      co_await self.sleep(1);
    }
  });
  sim.run();
  CHECK(file.lines({"1 ", "8 "}) ==
        Lines{"1 14 1 \"PAPI_FP_OPS\" \"1 1 1\"", "8 0 14 1 0", "8 0 14 1 5", "8 1 14 1 12", "8 2 14 1 12"});
}

TEST_CASE("a deadlock leaves a trace in which every state and message is closed") {
  const TraceFile file;
  const auto program = [](Rank& self) -> Task<> {
    co_await self.sleep(self.id());
    co_await self.world().send(bytes(5000), 1 - static_cast<int>(self.id()));
  };
  CHECK_THROWS_AS(run(file.path, {}, 2, program), Deadlock);
  CHECK(file.lines({"12 "}).size() == file.lines({"13 "}).size());
  CHECK(file.lines({"16 "}) == Lines{"16 1.0 3 0 PTP 2 1_2_0_1", "16 1.0 3 0 PTP 1 2_1_0_2"});
}

TEST_CASE("an unwritable path is refused before the run, and a full disk ends it") {
  CHECK_THROWS_AS(PajeWriter{"/no/such/folder/out.trace"}, OutputError);
  for (const int rounds : {1, 100'000}) {
    int done = 0;
    const auto program = [&](Rank& self) -> Task<> {
      const int peer = 1 - static_cast<int>(self.id());
      for (; done < rounds; ++done) co_await self.world().sendrecv(bytes(1), peer, bytes(1), peer);
    };
    CHECK_THROWS_WITH_AS(run("/dev/full", {}, 2, program), "cannot write '/dev/full': No space left on device",
                         OutputError);
    CHECK(done < 10'000);
  }
}

}  // namespace traced
