#include "smpisim/p2p/overheads.hpp"

#include <doctest/doctest.h>

#include "smpisim/platform/crossbar.hpp"

namespace overheads_test {

using namespace smpisim;

TEST_CASE("a host's property replaces that one table, and the global settings give the others") {
  const Platform platform = make_platform(Crossbar{.hosts = 2, .properties = {{"smpi/os", "0:1:0.5;100:7"}}});
  ProtocolConfig& global = platform.shared_extension<detail::OverheadTables>().global;
  global.send_overhead = SegmentTable{99.0};
  global.receive_overhead = SegmentTable{3.0};
  const auto& overheads = platform.host(1).extension<Overheads>();
  CHECK(overheads.send(100) == 51);
  CHECK(overheads.send(101) == 7);
  CHECK(overheads.isend(100) == 0);
  CHECK(overheads.receive(100) == 3);
}

TEST_CASE("a malformed property names its host") {
  const Platform platform = make_platform(Crossbar{.hosts = 1, .properties = {{"smpi/or", "0:slow"}}});
  CHECK_THROWS_WITH_AS(platform.host(0).extension<Overheads>(), doctest::Contains("'smpi/or' of host node-0"),
                       InputError);
}

}  // namespace overheads_test
