#include <linux/perf_event.h>
#include <sde_lib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <thread>

#include "smpisim/measure/papi_counters.hpp"
#include "smpisim/mpi/regions.hpp"
#include "tests/measure/support.hpp"

namespace measure_test {

constexpr const char* sde_work = "sde:::smpisim::work";
constexpr const char* sde_misses = "sde:::smpisim::misses";

/// Software-defined events, which the real libpapi counts exactly on any machine.
struct Defined {
  Defined() {
    const papi_handle_t library = papi_sde_init("smpisim");
    papi_sde_register_counter(library, "work", PAPI_SDE_RO | PAPI_SDE_DELTA, PAPI_SDE_long_long, &work);
    papi_sde_register_counter(library, "misses", PAPI_SDE_RO | PAPI_SDE_DELTA, PAPI_SDE_long_long, &misses);
  }
  long long work = 0;
  long long misses = 0;
};

Defined& defined() {
  static Defined events;
  return events;
}

bool kernel_counts(perf_type_id type) {
  perf_event_attr request{};
  request.type = type;
  request.size = sizeof request;
  request.exclude_kernel = 1;
  const long descriptor = syscall(SYS_perf_event_open, &request, 0, -1, -1, 0);
  return descriptor >= 0 && close(static_cast<int>(descriptor)) == 0;
}

TEST_CASE("libpapi gives exact totals and times for interleaved ranks, on whichever thread runs them") {
  Defined& events = defined();
  Simulation sim{slow_hosts(4), ideal(counted({{sde_work, 1}, {sde_misses, 10}})), PapiCounters{sde_work, sde_misses}};
  sim.launch(4, [&](Rank& self) -> Task<> {
    for (int round = 0; round < 5; ++round) {
      events.work += 100 * (self.id() + 1);
      events.misses += 1;
      co_await self.sleep(1);
    }
  });
  Report report;
  std::thread{[&] { report = sim.run(); }}.join();
  for (RankId rank = 0; rank < 4; ++rank) {
    CHECK(report.counter(rank, sde_work) == 500 * (rank + 1));
    CHECK(report.counter(rank, sde_misses) == 5);
    CHECK(report.finish_times[rank] == 500 * (rank + 1) + 50 + 5);
  }
}

TEST_CASE("kernel software events count beside those of another component" *
          doctest::skip(!kernel_counts(PERF_TYPE_SOFTWARE))) {
  Defined& events = defined();
  Simulation sim{slow_hosts(2), ideal(), PapiCounters{"perf::PAGE-FAULTS", sde_work, "perf::TASK-CLOCK"}};
  sim.launch(2, [&](Rank& self) -> Task<> {
    const auto page = static_cast<std::size_t>(getpagesize());
    for (int round = 0; round < 4 && self.id() == 1; ++round) {
      void* const memory = mmap(nullptr, 100 * page, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      for (std::size_t i = 0; i < 100; ++i) static_cast<volatile char*>(memory)[i * page] = 1;
      munmap(memory, 100 * page);
      spin(5e-3);
      co_await self.sleep(1);
    }
    events.work += 3;
    for (int round = 0; round < 8; ++round) co_await self.sleep(0.5);
  });
  const Report report = sim.run();
  CHECK(report.counter(1, "perf::PAGE-FAULTS") >= 400);
  CHECK(report.counter(0, "perf::PAGE-FAULTS") < 100);
  CHECK(report.counter(1, "perf::TASK-CLOCK") > 18'000'000);
  CHECK(report.counter(0, "perf::TASK-CLOCK") < report.counter(1, "perf::TASK-CLOCK") / 2);
  CHECK(report.counter(0, sde_work) == 3);
}

TEST_CASE("hardware events count each rank's own instructions" * doctest::skip(!kernel_counts(PERF_TYPE_HARDWARE))) {
  Simulation sim{slow_hosts(2), ideal(), PapiCounters{"PAPI_TOT_INS"}};
  sim.launch(2, [](Rank& self) -> Task<> {
    for (int round = 0; round < 4; ++round) {
      for (RankId i = 0; i < 1'000'000 * (self.id() + 1); ++i) asm volatile("");
      co_await self.sleep(1);
    }
  });
  const Report report = sim.run();
  CHECK(report.counter(0, "PAPI_TOT_INS") > 4'000'000);
  CHECK(report.counter(1, "PAPI_TOT_INS") == doctest::Approx(2 * report.counter(0, "PAPI_TOT_INS")).epsilon(0.05));
}

TEST_CASE("an unknown event is named with PAPI's reason") {
  CHECK_ERROR(PapiCounters{"PAPI_NO_SUCH"}, std::string{"cannot count PAPI_NO_SUCH: "} + PAPI_strerror(PAPI_ENOEVNT));
  CHECK_ERROR(PapiCounters::require_countable(""), "cannot count : ");
  CHECK_ERROR(PapiCounters::require_countable(std::string(5000, 'x')), "cannot count xxx");
}

TEST_CASE("a software-defined event may be registered during the run, but must be by its end") {
  defined();
  const auto run = [](const char* event) {
    Simulation sim{slow_hosts(1), ideal(), PapiCounters{event}};
    sim.launch(1, [](Rank& self) -> Task<> {
      static long long late = 0;
      co_await self.sleep(1);
      papi_sde_register_counter(papi_sde_init("smpisim"), "late", PAPI_SDE_RO | PAPI_SDE_DELTA, PAPI_SDE_long_long,
                                &late);
      late += 6;
    });
    return sim.run().counter(0, event);
  };
  CHECK(run("sde:::smpisim::late") == 6);
  CHECK_ERROR(run("sde:::smpisim::lat"), "cannot count sde:::smpisim::lat: it was never defined");
}

/// The real library, with room for one event in a set.
const PapiLibrary& with_one_counter() {
  static const PapiLibrary library = [] {
    PapiLibrary scarce = PapiLibrary::linked();
    scarce.add_event = [](int set, int code) {
      return PAPI_num_events(set) > 0 ? PAPI_ECNFLCT : PAPI_add_event(set, code);
    };
    return scarce;
  }();
  return library;
}

TEST_CASE("running out of counters is a clear error, after which the others go on") {
  Defined& events = defined();
  Simulation sim{slow_hosts(2), ideal(), PapiCounters{&with_one_counter}};
  sim.launch(2, [&](Rank& self) -> Task<> {
    Region& first = region(self, "first", {sde_work});
    for (int round = 0; round < 2; ++round) {
      co_await first.start();
      events.work += 3;
      CHECK_ERROR(region(self, "second", {sde_misses}), "leave no hardware counter");
      events.work += 4;
      co_await self.sleep(1);
      co_await first.stop();
    }
    CHECK(first.value(sde_work) == 14);
  });
  CHECK_ERROR(sim.run().counter(0, sde_misses), "is not counted");
}

TEST_CASE("what reading a counter adds to it is not credited to a rank") {
  defined();
  const auto with_costly_reads = []() -> const PapiLibrary& {
    static PapiLibrary library = PapiLibrary::linked();
    library.read = [](int set, long long* values) {
      defined().work += 250;
      return PAPI_read(set, values);
    };
    return library;
  };
  PapiCounters counters{+with_costly_reads};
  counters.add_event(sde_work);
  Simulation sim{slow_hosts(1), ideal(), std::move(counters)};
  sim.launch(1, [](Rank& self) -> Task<> {
    co_await self.sleep(1);
    defined().work += 9;
  });
  CHECK(sim.run().counter(0, sde_work) == 9);
}

}  // namespace measure_test
