#include "runtime/process/working_set.hpp"
#include "tests/measure/support.hpp"

namespace measure_test {

/// Each reading takes 30 ns.
struct CostlyClocks {
  static std::int64_t wall() { return now += 30; }
  static std::int64_t cpu() { return now; }
  static inline std::int64_t now = 0;
};

/// Each reading counts 11 events.
struct CostlyCounter {
  static std::array<const char*, 1> names() { return {"steps"}; }
  void read(std::span<std::int64_t> totals) { totals[0] = steps += 11; }
  std::int64_t steps = 0;
};

struct Metered {
  explicit Metered(const ComputeConfig& config) : pricing{config, 1e9}, meter{{}, config, pricing, totals} {
    totals.set_rank_count(2);
  }
  void work(std::int64_t amount) {
    CostlyClocks::now += amount;
    meter.source().steps += amount;
  }
  /// In nanoseconds, if timed.
  double burst(std::int64_t amount) {
    meter.start(0);
    work(amount);
    return meter.stop(0, {}, {});
  }

  Pricing pricing;
  CounterTotals totals;
  SourceMeter<CostlyCounter, CostlyClocks> meter;
};

TEST_CASE("what measuring costs is found out and taken off, so that short bursts are worth their work") {
  for (const ComputeConfig& config : {timed(), counted("steps")}) {
    Metered metered{config};
    CHECK(metered.burst(0) == doctest::Approx(0));
    CHECK(metered.burst(5) == doctest::Approx(5));
    CHECK(metered.totals.of(0, "steps") == 5);
  }
  ComputeConfig given = timed();
  given.burst_overhead = 10e-9;
  CHECK(Metered{given}.burst(5) == doctest::Approx(5 + 30 - 10));
}

TEST_CASE("nothing is measured while the meter is held, and a caller's own way in and out is taken off too") {
  Metered metered{timed()};
  static Metered* called = nullptr;
  called = &metered;
  metered.meter.set_empty_call([] {
    called->work(4);
    called->meter.hold();
    called->meter.release();
  });
  metered.meter.start(0);
  metered.work(100 + 4);
  CHECK(metered.meter.hold() * 1e9 == doctest::Approx(100));
  metered.work(1000);
  CHECK(metered.meter.stop(0, {}, {}) == doctest::Approx(100));
  metered.meter.start(1);
  metered.work(1000);
  metered.meter.release();
  metered.work(20 + 4);
  metered.meter.hold();
  CHECK(metered.meter.stop(1, {}, {}) == doctest::Approx(20));
  CHECK(metered.totals.of(0, "steps") == 100);
  CHECK(metered.totals.of(1, "steps") == 20);
  called = nullptr;
}

TEST_CASE("a working set is the large blocks that are still held") {
  runtime::WorkingSet set;
  set.add(0x9000, 2000);
  set.add(0x1000, 5000);
  set.add(0x5000, 8);
  set.add(0x9000, 3000);
  set.remove(0x5000);
  CHECK(set.bytes() == 8000);
  set.remove(0x1000);
  REQUIRE(set.blocks().size() == 1);
  CHECK(set.blocks()[0].begin == 0x9000);
  for (std::size_t block = 0; block < runtime::WorkingSet::most_blocks; ++block) set.add(0x10000 + block * 1024, 1024);
  CHECK(set.blocks().empty());
  CHECK(set.bytes() > std::size_t{1} << 30);
}

TEST_CASE("a working set is warmed if it fits, another rank has run, and the burst is long enough to use it") {
  constexpr std::uintptr_t long_site = 0x4010;
  constexpr std::uintptr_t short_site = 0x4050;
  runtime::WarmingRule rule{1'000'000};
  for (int round = 0; round < 8; ++round) {
    rule.note_burst(0, long_site, 1e-3);
    rule.note_burst(1, short_site, 1e-7);
  }
  CHECK(rule.wants_warming(1, long_site, 1'000'000));
  CHECK(!rule.wants_warming(1, long_site, 1'000'001));
  CHECK(!rule.wants_warming(1, short_site, 1'000'000));
  CHECK(!rule.wants_warming(0, long_site, 1'000'000));
  rule.note_warming(1);
  CHECK(rule.wants_warming(0, long_site, 1'000'000));
}

}  // namespace measure_test
