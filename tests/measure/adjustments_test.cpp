#include "smpisim/mpi/adjustments.hpp"

#include "tests/measure/support.hpp"

namespace measure_test {

double listed_speed_up(const std::string& text, bool with_folders = false) {
  return AdjustmentTable{text, "f.csv", with_folders}.speed_up({"src/a.c", 10}, {"b.c", 20});
}

TEST_CASE("an adjustment file is read however it was saved") {
  for (const char* text : {
           "\"start:stop\",\"ratio\"\n\"a.c:10:b.c:20\",4\n\"a.c:10:b.c:20\",9\n",
           "\xEF\xBB\xBFstart:stop,ratio\r\n\r\n,\r\n a.c:10:b.c:20 , \"4\" ,\r\n",
           "# tuned\nstart:stop;ratio\rother/a.c:010:b.c:20;4",
           "key\tratio\n\"x\\\"y,z\"\"c:1:C:/d.c:2\"\t3\na.c:10:b.c:20\t0.4e1\n",
       }) {
    CHECK_MESSAGE(listed_speed_up(text) == 4, text);
  }
  CHECK(listed_speed_up("key,ratio,note\na.c:10:b.c:20,4,on a GPU") == 4);
  CHECK(listed_speed_up("h\nb.c:20:a.c:10,4") == 1);
  CHECK(listed_speed_up("h\na.c:10:b.c:20,4", true) == 1);
  CHECK(listed_speed_up("h\nsrc/a.c:10:b.c:20,4", true) == 4);
}

TEST_CASE("a malformed adjustment file names its line") {
  CHECK_ERROR(listed_speed_up("a.c:10:b.c:20,4\n"), "f.csv:1: the first line must be a header");
  CHECK_ERROR(listed_speed_up("h\n\na.c:10:20,4"), "f.csv:3: expected FILE:LINE:FILE:LINE, not 'a.c:10:20'");
  CHECK_ERROR(listed_speed_up("h\na.c:-1:b.c:20,4"), "f.csv:2: expected FILE");
  CHECK_ERROR(listed_speed_up("h\na.c:10:b.c:20"), "f.csv:2: the second column");
  CHECK_ERROR(listed_speed_up("h\na.c:10:b.c:20,1,5"), "write decimals with a point");
  CHECK_ERROR(listed_speed_up("h\n\"a.c:10:b.c:20,4"), "f.csv:2: a quote is never closed");
  for (const char* ratio : {"0", "-2", "fast", "nan", "1e999", "4x"}) {
    CHECK_ERROR(listed_speed_up(std::string{"h\na.c:10:b.c:20,"} + ratio), "f.csv:2: ");
  }
}

TEST_CASE("a speed-up divides the burst between its two calls, given as lines or as addresses") {
  Config config = ideal(counted("work"));
  config.compute.adjustment_file = "tests/measure/speed_ups.csv";
  Counted sim{1, config};
  const AdjustmentTable& table = *apply_adjustment_file(sim.world());
  static constexpr std::array<char, 30> code{};
  int lookups = 0;
  sim.set_resolver([&](const void* address) {
    ++lookups;
    return Location{"app.c", static_cast<std::uint32_t>(static_cast<const char*>(address) - code.data())};
  });
  sim.launch(1, [&](Rank& self) -> Task<> {
#line 100 "folder/solver.cpp"
    co_await self.wtime();
    sim.work(8);
    co_await self.wtime();
#line 55 "tests/measure/adjustments_test.cpp"
    CHECK(self.now() == 2);
    for (int round = 0; round < 3; ++round) {
      sim.work(100);
      co_await self.wtime(Location::of_code(&code[10]));
      sim.work(1);
      co_await self.wtime(Location::of_code(&code[20]));
    }
  });
  CHECK(sim.run().makespan == 2 + 3 * (100 + 2));
  CHECK(lookups == 6);  // for four distinct pairs
  CHECK(table.rows().at("app.c:10:app.c:20").is_used);
  CHECK_FALSE(table.rows().at("app.c:11:app.c:20").is_used);
}

TEST_CASE("an adjustment file that is missing, or was never applied, is an error") {
  Config config = ideal();
  config.compute.adjustment_file = "no/such.csv";
  Simulation sim{slow_hosts(1), config};
  CHECK_ERROR(apply_adjustment_file(sim.world()), "cannot read no/such.csv");
  CHECK_ERROR(sim.run(), "needs apply_adjustment_file");
}

}  // namespace measure_test
