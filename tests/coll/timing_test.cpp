// Collectives take the times that SimGrid 3.32 gives them. recorded/record.py makes the table from recorded/one_call.c.
#include <doctest/doctest.h>

#include <cmath>
#include <fstream>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

#include "smpisim/coll/catalog.hpp"
#include "smpisim/data/derived.hpp"
#include "smpisim/smpisim.hpp"

namespace smpisim::coll_timing_test {

struct Case {
  std::string option;
  std::string call;
  int ranks = 0;
  int per_host = 0;
  bool has_overheads = false;
  int count = 0;
  int root = 0;
  std::string operands;
};

void leave_alone(void* /*state*/, ConstBuffer /*in*/, Buffer /*inout*/) {}

Task<> overlap(Rank& self, Task<Request> start) {
  Request request = co_await std::move(start);
  co_await self.sleep(self.world().rank() % 3 * 40e-6);
  co_await request;
}

Task<> make_call(Rank& self, const Case& c, const Datatype& type, std::span<const int> counts) {
  const Comm world = self.world();
  const Op op = Op::user<leave_alone>(nullptr, c.operands == "ordered" ? Commutes::no : Commutes::yes);
  const auto elements = [&](int count) { return Buffer{nullptr, static_cast<std::size_t>(count), type}; };
  const Buffer one = elements(c.count);
  const Buffer all = elements(c.count * c.ranks);
  const Buffer own = elements(counts[world.rank()]);
  const Blocks blocks{all, counts, {}};
#define CALL(name, ...)                                \
  if (c.call == #name) return world.name(__VA_ARGS__); \
  if (c.call == "i" #name) return overlap(self, world.i##name(__VA_ARGS__))
  CALL(bcast, one, c.root);
  CALL(reduce, one, one, op, c.root);
  CALL(allreduce, one, one, op);
  CALL(scan, one, one, op);
  CALL(exscan, one, one, op);
  CALL(reduce_scatter, elements(std::reduce(counts.begin(), counts.end())), own, counts, op);
  CALL(reduce_scatter_block, all, one, op);
  CALL(gather, one, all, c.root);
  CALL(gatherv, own, blocks, c.root);
  CALL(scatter, all, one, c.root);
  CALL(scatterv, blocks, own, c.root);
  CALL(allgather, one, all);
  CALL(allgatherv, own, blocks);
  CALL(alltoall, all, all);
  CALL(alltoallv, blocks, blocks);
#undef CALL
  REQUIRE(c.call == "barrier");
  return world.barrier();
}

/// On recorded/platform.xml.
std::vector<double> finish_times(const Case& c) {
  Config config = Config::simgrid();
  config.precision = 1e-12;
  const std::size_t colon = c.option.find(':');
  set_option(config, "smpi/" + c.option.substr(0, colon), c.option.substr(colon + 1));
  if (c.has_overheads) {
    set_option(config, "smpi/os", "0:3e-6:1e-10");
    set_option(config, "smpi/ois", "0:2e-6:2e-10");
    set_option(config, "smpi/or", "0:5e-6:3e-10");
  }
  const Cluster cluster{.bandwidth = 1.25e9, .latency = 2e-6, .loopback_bandwidth = 8e9, .loopback_latency = 1e-7};
  const Flat flat{.hosts = c.ranks, .backbone_bandwidth = 10e9, .backbone_latency = 1e-6};
  Simulation sim{make_platform(flat, cluster), config};
  select_algorithms(sim.algorithms(), config.algorithms);
  std::vector<HostId> hosts(c.ranks);
  for (int rank = 0; rank < c.ranks; ++rank) hosts[rank] = rank / c.per_host;
  const SharedType type =
      c.operands == "derived" ? types::dup(datatype_of<double>()) : SharedType{datatype_of<double>()};
  std::vector<int> shares(2 * hosts.size());
  for (int k = 0; k < 2 * c.ranks; ++k) shares[k] = c.count * ((k + c.root) % 4) / 2 + c.root % 2;
  const auto program = [&](Rank& self) -> Task<> {
    const int rank = self.world().rank();
    const std::span<const int> counts{&shares[c.call.ends_with("alltoallv") ? rank : 0], hosts.size()};
    co_await self.sleep(rank * 37 % 11 * 7e-6);
    co_await make_call(self, c, type, counts);
  };
  sim.launch(c.ranks, program, hosts);
  return sim.run().finish_times;
}

TEST_CASE("selectors, named algorithms and non-blocking calls take SimGrid's times") {
  std::ifstream table{"tests/coll/recorded/times.txt"};
  int cases = 0;
  for (std::string line; std::getline(table, line);) {
    if (line.starts_with('#')) continue;
    Case c;
    double makespan = 0;
    double weighted_mean = 0;
    std::istringstream{line} >> c.option >> c.call >> c.ranks >> c.per_host >> c.has_overheads >> c.count >> c.root >>
        c.operands >> makespan >> weighted_mean;
    const std::vector<double> times = finish_times(c);
    double mean = 0;
    for (int rank = 0; rank < c.ranks; ++rank) mean += times[rank] * (rank + 1) / (c.ranks * (c.ranks + 1) / 2.0);
    const double latest = *std::max_element(times.begin(), times.end());
    CHECK_MESSAGE(std::max(std::abs(latest - makespan), std::abs(mean - weighted_mean)) < 1e-9, line, " but ", latest,
                  " ", mean);
    ++cases;
  }
  CHECK(cases > 100);
}

}  // namespace smpisim::coll_timing_test
